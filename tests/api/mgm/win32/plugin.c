/*
 * A multicast protocol in a DLL that leaves in its DllMain, while another thread is in its
 * callback. With STUCK_INSIDE set, that thread is stopped inside the group manager instead.
 */
#include <mgm.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static HANDLE protocol;
static atomic_bool arrived;
static DWORD pause_time;

static DWORD WINAPI arrive(DWORD index, DWORD next_hop)
{
    (void)index, (void)next_hop;
    arrived = TRUE;
    Sleep(pause_time);
    return NO_ERROR;
}

static LONG WINAPI stay_in_the_fault(EXCEPTION_POINTERS *fault)
{
    (void)fault;
    return (LONG)arrive(0, 0);
}

static DWORD WINAPI work(void *other)
{
    if (!getenv("STUCK_INSIDE"))
        return MgmTakeInterfaceOwnership(other, 1, 0);

    DWORD *unwritable = VirtualAlloc(NULL, 1, MEM_COMMIT, PAGE_NOACCESS);

    AddVectoredExceptionHandler(TRUE, stay_in_the_fault);
    return MgmGetProtocolOnInterface(1, 0, unwritable, unwritable);
}

/* Returns once the other thread has arrived, or has ended if it stays for no time. */
__declspec(dllexport) BOOL WINAPI start(DWORD milliseconds)
{
    ROUTING_PROTOCOL_CONFIG config = {.pfnDisableIgmpCallback = arrive};
    HANDLE other;

    pause_time = milliseconds;
    if (MgmRegisterMProtocol(&config, 10, 0, &protocol) ||
        MgmRegisterMProtocol(&config, 11, 0, &other) || MgmTakeInterfaceOwnership(protocol, 1, 0))
        return FALSE;

    HANDLE thread = CreateThread(NULL, 0, work, other, 0, NULL);

    while (!arrived)
        Sleep(1);
    return milliseconds > 0 || WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0;
}

// cppcheck-suppress constParameter ; the signature is the loader's
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved)
{
    (void)instance, (void)reserved;
    if (reason == DLL_PROCESS_DETACH) {
        printf("released: %lu\n", MgmReleaseInterfaceOwnership(protocol, 1, 0));
        printf("deregistered: %lu\n", MgmDeRegisterMProtocol(protocol));
        fflush(stdout);
    }
    return TRUE;
}
