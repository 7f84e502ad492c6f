/* A client DLL that deregisters in its DllMain, as a C++ destructor of a static object would. */
#include <rtmv2.h>

#include <stdatomic.h>
#include <stdio.h>

static RTM_ENTITY_HANDLE entity;
static atomic_bool called_back;
static DWORD callback_time;

static DWORD WINAPI on_event(RTM_ENTITY_HANDLE self, RTM_EVENT_TYPE type, PVOID first, PVOID second)
{
    (void)self, (void)type, (void)first, (void)second;
    called_back = TRUE;
    Sleep(callback_time);
    return NO_ERROR;
}

/* Returns once the change callback has begun, which then lasts for `milliseconds`. */
__declspec(dllexport) BOOL WINAPI start(DWORD milliseconds)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET};
    RTM_NET_ADDRESS everything = {.AddressFamily = AF_INET};
    RTM_ROUTE_INFO route = {.BelongsToViews = RTM_VIEW_MASK_UCAST};
    RTM_REGN_PROFILE profile;
    RTM_NOTIFY_HANDLE notify;

    callback_time = milliseconds;
    if (RtmRegisterEntity(&identity, NULL, on_event, FALSE, &profile, &entity) ||
        RtmRegisterForChangeNotification(entity, 0, RTM_CHANGE_TYPE_ALL, NULL, &notify) ||
        RtmAddRouteToDest(entity, NULL, &everything, &route, INFINITE, NULL, 0, NULL, NULL))
        return FALSE;
    while (!called_back)
        Sleep(1);
    return TRUE;
}

// cppcheck-suppress constParameter ; the signature is the loader's
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved)
{
    (void)instance, (void)reserved;
    if (reason == DLL_PROCESS_DETACH) {
        printf("deregistered: %lu\n", RtmDeregisterEntity(entity));
        fflush(stdout);
    }
    return TRUE;
}
