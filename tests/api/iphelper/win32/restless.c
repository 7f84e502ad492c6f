/*
 * iph-restless.exe: listens while it holds the loader's lock, as from a DllMain, where no
 * thread can start. Then it has several threads begin and cancel notifications while rows come and
 * go. It ends when the file "stop" appears. Any fault ends it with a message and status 1.
 */
#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

/* In ntdll, but in none of MinGW's headers. */
LONG NTAPI LdrLockLoaderLock(ULONG flags, ULONG *result, ULONG_PTR *cookie);
LONG NTAPI LdrUnlockLoaderLock(ULONG flags, ULONG_PTR cookie);

enum {
    THREADS = 4
};

static atomic_uint callbacks_running;
static atomic_uint heard;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    printf("wrong: %s\n", what);
    fflush(stdout);
    TerminateProcess(GetCurrentProcess(), 1);
}

/* cppcheck-suppress constParameter ; the type of the callback is given */
static void WINAPI hear(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    const atomic_bool *is_cancelled = context;

    require(row && type != MibInitialNotification, "a callback has a row");
    require(callbacks_running++ == 0, "callbacks come one at a time");
    SwitchToThread();
    require(!is_cancelled || !*is_cancelled, "no callback runs after its cancel");
    callbacks_running--;
    heard++;
}

static void listen_under_the_loaders_lock(void)
{
    HANDLE listeners[2];
    ULONG_PTR cookie;

    require(LdrLockLoaderLock(0, NULL, &cookie) == 0, "the loader's lock is taken");
    for (size_t i = 0; i < ARRAYSIZE(listeners); i++)
        require(NotifyRouteChange2(AF_INET, hear, NULL, FALSE, &listeners[i]) == NO_ERROR,
                "DllMain can listen");
    for (size_t i = 0; i < ARRAYSIZE(listeners); i++)
        require(CancelMibChangeNotify2(listeners[i]) == NO_ERROR, "DllMain can cancel");
    LdrUnlockLoaderLock(0, cookie);
}

static void do_round(MIB_IPFORWARD_ROW2 *row)
{
    atomic_bool is_cancelled = false;
    OVERLAPPED overlapped = {0};
    HANDLE listener;
    HANDLE request;
    DWORD bytes;

    require(NotifyRouteChange2(AF_UNSPEC, hear, &is_cancelled, FALSE, &listener) == NO_ERROR,
            "a thread can listen");
    require(NotifyRouteChange(&request, &overlapped) == ERROR_IO_PENDING, "a request is pending");

    const DWORD created = CreateIpForwardEntry2(row);
    const DWORD deleted = DeleteIpForwardEntry2(row);
    const bool was_pending = CancelIPChangeNotify(&overlapped);

    require(created == NO_ERROR || created == ERROR_ACCESS_DENIED, "a row is made or denied");
    require(deleted == NO_ERROR || deleted == ERROR_ACCESS_DENIED || deleted == ERROR_NOT_FOUND,
            "a row is deleted, or went with its run");
    require(GetOverlappedResult(request, &overlapped, &bytes, FALSE)
                ? !was_pending
                : was_pending && GetLastError() == ERROR_OPERATION_ABORTED,
            "a request has ended in one way");
    require(CancelMibChangeNotify2(listener) == NO_ERROR, "a thread can cancel");
    is_cancelled = true;
}

static DWORD WINAPI do_rounds(void *number)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.InterfaceIndex = 1;
    row.DestinationPrefix.Prefix.Ipv4 =
        (SOCKADDR_IN){AF_INET, .sin_addr.S_un.S_un_b = {192, 0, 2, (UCHAR)(uintptr_t)number}};
    row.DestinationPrefix.PrefixLength = 32;
    while (GetFileAttributesA("stop") == INVALID_FILE_ATTRIBUTES) {
        do_round(&row);
        /* The test waits for these lines. */
        if (!number && atomic_exchange(&heard, 0) > 0) {
            puts("heard");
            fflush(stdout);
        }
    }
    return 0;
}

int main(void)
{
    HANDLE threads[THREADS];

    listen_under_the_loaders_lock();
    for (uintptr_t i = 0; i < THREADS; i++)
        threads[i] = CreateThread(NULL, 0, do_rounds, (void *)i, 0, NULL);
    require(WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE) == WAIT_OBJECT_0,
            "the threads end");
    TerminateProcess(GetCurrentProcess(), 0);
}
