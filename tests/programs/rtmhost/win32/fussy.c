/*
 * A protocol with the habits of real ones: it traces from DllMain, takes one id only, rejects every
 * NULL, asks for friendly names, chooses its own preference, leaves its routes behind, and goes on
 * running after it says that it has stopped. It also imports functions that nobody implements.
 */
#include "stock.h"

#include <rtutils.h>

static DWORD trace_id;
static HANDLE event;
static BYTE support[512];
static RTM_ENTITY_HANDLE registration;
static volatile LONG stopped;

__declspec(dllimport) int neighbour_answer(void);

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, const void *reserved)
{
    (void)instance, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        trace_id = TraceRegisterExA("Fussy", 0);
    if (reason == DLL_PROCESS_DETACH) {
        /* Once it has run, it waits here for a thread that never ends. */
        if (event)
            Sleep(INFINITE);
        TraceDeregisterA(trace_id);
    }
    return trace_id != INVALID_TRACEID && !GetEnvironmentVariableA("REFUSE_TO_LOAD", NULL, 0);
}

static DWORD WINAPI start(HANDLE notification, SUPPORT_FUNCTIONS *functions, void *info,
                          ULONG version, ULONG size, ULONG count)
{
    if (!notification || !functions || !info || *(DWORD *)info != 0)
        return ERROR_INVALID_PARAMETER;
    if (version + size + count == 0) {
        MprInfoCreate(1, NULL);
        MprSetupProtocolFree(NULL);
    }
    event = notification;
    memcpy(support, functions, sizeof support);
    registration = join_table(AF_INET, 7, 0);
    TracePrintfExA(trace_id, TRACE_USE_MASK | 0x10000, "the answer is %d", neighbour_answer());
    return NO_ERROR;
}

static DWORD WINAPI add_interface(LPWSTR name, ULONG index, NET_INTERFACE_TYPE type, DWORD media,
                                  WORD access, WORD connection, void *info, ULONG version,
                                  ULONG size, ULONG count)
{
    HANDLE configuration = NULL;
    wchar_t friendly[256] = L"";

    (void)type, (void)media, (void)access, (void)connection, (void)info, (void)version, (void)size,
        (void)count;
    MprConfigServerConnect(NULL, &configuration);
    MprConfigGetFriendlyName(configuration, name, friendly, sizeof friendly);
    MprConfigServerDisconnect(configuration);
    record("interface %lu is %ls", index, friendly);
    return NO_ERROR;
}

static DWORD WINAPI interface_status(ULONG index, BOOL active, DWORD type, void *info)
{
    const IP_ADAPTER_BINDING_INFO *binding = info;

    if (type == RIS_INTERFACE_ADDRESS_CHANGE && binding->AddressCount > 0 && active &&
        binding->Address[0].Address == inet_addr("10.0.1.1"))
        add_route(registration, "10.7.0.0", "10.0.1.2", index, 1);
    return NO_ERROR;
}

static DWORD WINAPI linger(void *unused)
{
    (void)unused;
    stopped = 1;
    SetEvent(event);
    while (trace_id != INVALID_TRACEID)
        TracePutsExA(trace_id, TRACE_USE_MASK, "this matches no mask");
    return 0;
}

static DWORD WINAPI stop(void)
{
    CloseHandle(CreateThread(NULL, 0, linger, NULL, 0, NULL));
    return ERROR_PROTOCOL_STOP_PENDING;
}

/* cppcheck-suppress constParameter */
static DWORD WINAPI get_event_message(ROUTING_PROTOCOL_EVENTS *kind, MESSAGE *body)
{
    if (!kind || !body)
        return ERROR_INVALID_PARAMETER;
    *kind = ROUTER_STOPPED;
    return InterlockedExchange(&stopped, 0) ? NO_ERROR : ERROR_NO_MORE_ITEMS;
}

DWORD WINAPI RegisterProtocol(MPR_ROUTING_CHARACTERISTICS *routing,
                              MPR_SERVICE_CHARACTERISTICS *service)
{
    const DWORD needed = RF_ROUTING | RF_ADD_ALL_INTERFACES;

    if (routing->dwProtocolId != 7 || (routing->fSupportedFunctionality & needed) != needed)
        return ERROR_NOT_SUPPORTED;
    routing->fSupportedFunctionality = needed;
    ((DWORD *)service)[2] = 0;
    routing->pfnStartProtocol = start;
    routing->pfnStopProtocol = stop;
    routing->pfnGetEventMessage = get_event_message;
    routing->pfnAddInterface = add_interface;
    routing->pfnInterfaceStatus = interface_status;
    return NO_ERROR;
}
