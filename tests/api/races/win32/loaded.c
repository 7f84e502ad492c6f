#include "api/races/win32/loaded.h"

#include <stdio.h>

enum {
    AWAIT_DEADLINE_MS = 60000
};

void require(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    printf("line %d: not so: %s\n", line, condition);
    (void)fflush(stdout);
    TerminateProcess(GetCurrentProcess(), 1);
}

void keep_waiting(ULONGLONG began, const char *condition, int line)
{
    require(GetTickCount64() - began < AWAIT_DEADLINE_MS, condition, line);
    Sleep(1);
}

void (*find_export(HMODULE dll, const char *name))(void)
{
    FARPROC export = GetProcAddress(dll, name);

    require(export != NULL, name, __LINE__);
    return (void (*)(void)) export;
}

bool dll_is_loaded(void)
{
    return GetModuleHandleA("rtm.dll") != NULL;
}

void client_start(struct loaded_client *client, uint32_t id, RTM_EVENT_CALLBACK callback)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = id};
    RTM_ENTITY_EXPORT_METHODS methods = {.NumMethods = 1};
    RTM_REGN_PROFILE profile;
    RTM_NOTIFY_HANDLE notify;

    client->dll = LoadLibraryA("rtm.dll");
    REQUIRE(client->dll != NULL);
    REQUIRE(EXPORT_OF(client->dll, RtmRegisterEntity)(&identity, &methods, callback, TRUE, &profile,
                                                      &client->entity) == 0);
    if (callback)
        REQUIRE(CALL(client, RtmRegisterForChangeNotification, 0, RTM_CHANGE_TYPE_ALL, client,
                     &notify) == 0);
}

void client_deregister(const struct loaded_client *client)
{
    REQUIRE(EXPORT_OF(client->dll, RtmDeregisterEntity)(client->entity) == 0);
}

RTM_ROUTE_HANDLE client_add_route(const struct loaded_client *client, uint32_t number,
                                  ULONG lifetime)
{
    RTM_NET_ADDRESS address = {AF_INET, 24, {10, (UCHAR)(number >> 8), (UCHAR)number}};
    RTM_ROUTE_INFO info = {.PrefInfo.Metric = number, .BelongsToViews = RTM_VIEW_MASK_UCAST};
    RTM_ROUTE_HANDLE route = NULL;

    REQUIRE(CALL(client, RtmAddRouteToDest, &route, &address, &info, lifetime, NULL, 0, NULL,
                 NULL) == 0);
    return route;
}

bool client_route_has_gone(const struct loaded_client *client, RTM_ROUTE_HANDLE route)
{
    RTM_ROUTE_INFO info;

    REQUIRE(CALL(client, RtmGetRouteInfo, route, &info, NULL) == 0);
    return info.State == RTM_ROUTE_STATE_DELETED;
}
