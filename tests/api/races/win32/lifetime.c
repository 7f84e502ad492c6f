/*
 * Usage: lifetime.exe unloading ROUNDS | exit-from-main | exit-from-callback | exit-at-once |
 *                     exit-during-search
 *
 * Frees the DLL, or ends the process, at the worst moments. An exit has the status EXIT_MARK, so
 * that it cannot be mistaken for a crash.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <rtm.h>

#include "api/races/win32/group_manager.h"
#include "api/races/win32/loaded.h"
#include "harness/thread_count.h"

enum {
    EXIT_MARK = 42,
    LOADERS = 8,
    EXTRA_ROUNDS = 50,
    AN_HOUR = 3600000,
    /* More searches in a row than any build needs before it lends. */
    WARM_UP = 100,
};

static uint32_t rounds;
static atomic_uint callbacks;
static atomic_bool gate_open;

static void await_unloading(void)
{
    AWAIT(!dll_is_loaded());
    AWAIT(count_threads() == 1);
}

static DWORD WINAPI count_and_block(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *first,
                                    void *second)
{
    (void)entity, (void)first, (void)second;
    if (type == RTM_CHANGE_NOTIFICATION || type == RTM_ROUTE_EXPIRED) {
        callbacks++;
        AWAIT(gate_open);
    }
    return ERROR_NOT_SUPPORTED;
}

static void use_and_free(uint32_t id)
{
    struct loaded_client client;

    client_start(&client, id, count_and_block);
    client_add_route(&client, 1, AN_HOUR);

    RTM_ROUTE_HANDLE fleeting = client_add_route(&client, 2, 0);

    if (id % 2 == 0)
        AWAIT(client_route_has_gone(&client, fleeting));
    client_deregister(&client);
    REQUIRE(FreeLibrary(client.dll));
}

static void free_after_deregistering(void)
{
    gate_open = true;
    use_and_free(0);
}

/* With no timer or callback there is no thread, so the DLL goes, and must take all this along. */
static void free_while_registered(void)
{
    struct loaded_client client;
    RTM_NOTIFY_HANDLE notify;
    RTM_ROUTE_INFO *stored;
    HANDLE made;

    client_start(&client, 1, NULL);
    REQUIRE(!CALL(&client, RtmRegisterForChangeNotification, 0, RTM_CHANGE_TYPE_ALL, 0, &notify));
    for (uint32_t number = 0; number < 300; number++)
        client_add_route(&client, number, INFINITE);
    REQUIRE(!CALL(&client, RtmLockRoute, client_add_route(&client, 0, INFINITE), 1, 1, &stored));
    REQUIRE(!CALL(&client, RtmMarkDestForChangeNotification, notify, stored->DestHandle, TRUE));
    REQUIRE(!CALL(&client, RtmGetOpaqueInformationPointer, stored->DestHandle, &made));
    REQUIRE(!CALL(&client, RtmCreateRouteEnum, stored->DestHandle, 0, 0, NULL, 0, NULL, 0, &made));
    REQUIRE(FreeLibrary(client.dll));
}

/* The DLL's threads keep it loaded, and the table lives on for whoever loads it next. */
static void free_under_a_callback_and_timers(void)
{
    struct loaded_client client;

    gate_open = false;
    callbacks = 0;
    client_start(&client, 1, count_and_block);
    client_add_route(&client, 1, AN_HOUR);
    AWAIT(callbacks == 1);

    RTM_ROUTE_HANDLE fleeting = client_add_route(&client, 2, 2);

    REQUIRE(FreeLibrary(client.dll));
    gate_open = true;
    AWAIT(callbacks >= 3);
    client.dll = LoadLibraryA("rtm.dll");
    AWAIT(client_route_has_gone(&client, fleeting));
    client_deregister(&client);
    REQUIRE(FreeLibrary(client.dll));
}

static DWORD WINAPI deregister_and_free(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *notify,
                                        void *context)
{
    const struct loaded_client *client = context;

    (void)entity, (void)notify;
    REQUIRE(type == RTM_CHANGE_NOTIFICATION);
    AWAIT(gate_open);
    client_deregister(client);
    REQUIRE(FreeLibrary(client->dll));
    return NO_ERROR;
}

static void free_from_a_callback(void)
{
    static struct loaded_client client;

    gate_open = false;
    client_start(&client, 1, deregister_and_free);
    client_add_route(&client, 1, AN_HOUR);
    gate_open = true;
}

/* A client, its routes, a count and an open enumeration all go with the DLL. */
static void free_with_rtmv1_in_use(void)
{
    const DWORD ipx = RTM_PROTOCOL_FAMILY_IPX;
    HMODULE dll = LoadLibraryA("rtm.dll");
    HANDLE client = EXPORT_OF(dll, RtmRegisterClient)(ipx, 1, NULL, 0);
    RTM_IPX_ROUTE route = {0};

    while (route.RR_Network.N_NetNumber++ < 300)
        REQUIRE(!EXPORT_OF(dll, RtmAddRoute)(client, &route, INFINITE, NULL, NULL, NULL));
    REQUIRE(EXPORT_OF(dll, RtmGetNetworkCount)(ipx) == 300);
    REQUIRE(EXPORT_OF(dll, RtmCreateEnumerationHandle)(ipx, 0, NULL) != NULL);
    route.RR_Network.N_NetNumber = 299;
    REQUIRE(!EXPORT_OF(dll, RtmDeleteRoute)(client, &route, NULL, NULL));
    REQUIRE(FreeLibrary(dll));
}

static DWORD WINAPI load_and_free_repeatedly(void *id)
{
    for (uint32_t round = 0; round < rounds; round++)
        use_and_free((uint32_t)(uintptr_t)id);
    return 0;
}

static void load_and_free_on_many_threads(void)
{
    HANDLE threads[LOADERS];

    gate_open = true;
    for (uintptr_t i = 0; i < LOADERS; i++)
        threads[i] = CreateThread(NULL, 0, load_and_free_repeatedly, (void *)i, 0, NULL);
    REQUIRE(WaitForMultipleObjects(LOADERS, threads, TRUE, INFINITE) == WAIT_OBJECT_0);
    await_unloading();
}

struct footprint {
    size_t heap_blocks;
    size_t private_bytes;
    uintptr_t next_handle;
};

static struct footprint measure_footprint(void)
{
    struct footprint footprint = {0};
    PROCESS_HEAP_ENTRY entry = {0};
    MEMORY_BASIC_INFORMATION region;
    HANDLE probe = CreateEventA(NULL, FALSE, FALSE, NULL);

    /* The lowest free handle is given out, so a leak pushes this one up. */
    footprint.next_handle = (uintptr_t)probe;
    CloseHandle(probe);
    while (HeapWalk(GetProcessHeap(), &entry))
        footprint.heap_blocks += (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
        if (region.State == MEM_COMMIT && region.Type == MEM_PRIVATE)
            footprint.private_bytes += region.RegionSize;
    return footprint;
}

/* Wine frees a thread's memory when it likes. But with a leak no two rounds ever end alike. */
static void repeat_without_growth(const char *name, void (*scenario)(void))
{
    struct footprint previous = {0};

    for (uint32_t round = 1;; round++) {
        scenario();
        await_unloading();

        const struct footprint now = measure_footprint();

        if (round >= rounds && memcmp(&now, &previous, sizeof now) == 0)
            return;
        require(round < rounds + EXTRA_ROUNDS, name, __LINE__);
        previous = now;
    }
}

static int unload_in_every_way(void)
{
    REQUIRE(!dll_is_loaded());
    repeat_without_growth("no leak after deregistering", free_after_deregistering);
    repeat_without_growth("no leak while registered", free_while_registered);
    repeat_without_growth("no leak under a callback and timers", free_under_a_callback_and_timers);
    repeat_without_growth("no leak from a callback", free_from_a_callback);
    repeat_without_growth("no leak with RTMv1 in use", free_with_rtmv1_in_use);
    repeat_without_growth("no leak from the group manager", free_with_the_group_manager_in_use);
    load_and_free_on_many_threads();
    puts("unloaded");
    return EXIT_SUCCESS;
}

static struct loaded_client blocked, busy, silent;
static atomic_uint churned;
static bool exit_in_callback;

static DWORD WINAPI block_for_ever(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *first,
                                   void *second)
{
    count_and_block(entity, type, first, second);
    if (type == RTM_CHANGE_NOTIFICATION)
        Sleep(INFINITE);
    return NO_ERROR;
}

static DWORD WINAPI keep_busy(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *first,
                              void *second)
{
    count_and_block(entity, type, first, second);
    if (exit_in_callback && churned > 1000)
        ExitProcess(EXIT_MARK);
    if (type == RTM_CHANGE_NOTIFICATION)
        client_add_route(&busy, callbacks % 1000, 1);
    return ERROR_NOT_SUPPORTED;
}

static DWORD WINAPI churn(void *unused)
{
    (void)unused;
    for (;;)
        client_add_route(&silent, churned++ % 1000, 1);
    return 0;
}

/*
 * 32-bit Wine 8 can crash if any thread starts just as the process exits. An expiry while both
 * callbacks are blocked shows that the DLL's last thread has started.
 */
static int exit_in_the_thick_of_it(void)
{
    client_start(&silent, 1, NULL);
    client_start(&blocked, 2, block_for_ever);
    client_start(&busy, 3, keep_busy);
    client_add_route(&silent, 0, AN_HOUR);
    AWAIT(callbacks == 2);

    RTM_ROUTE_HANDLE fleeting = client_add_route(&silent, 1, 0);

    AWAIT(client_route_has_gone(&silent, fleeting));
    gate_open = true;

    HANDLE churner = CreateThread(NULL, 0, churn, NULL, 0, NULL);

    REQUIRE(CloseHandle(churner));
    AWAIT(!exit_in_callback && churned > 1000 && callbacks > 10);
    return EXIT_MARK;
}

static atomic_uint threads_begun;

static void NTAPI count_thread(void *module, DWORD reason, void *unused)
{
    (void)module, (void)unused;
    threads_begun += reason == DLL_THREAD_ATTACH;
}

__attribute__((used, section(".CRT$XLF"))) static const PIMAGE_TLS_CALLBACK hook = count_thread;

/* The DLL stops waiting for its thread after a tenth of a second, which a busy machine may pass. */
static int exit_once_a_thread_is_made(void)
{
    const DWORD start = GetTickCount();

    client_start(&silent, 1, NULL);
    client_add_route(&silent, 0, AN_HOUR);
    REQUIRE(threads_begun == 1 || GetTickCount() - start >= 90);
    return EXIT_MARK;
}

static atomic_bool search_is_stuck;

static LONG WINAPI stay_at_fault(EXCEPTION_POINTERS *fault)
{
    (void)fault;
    search_is_stuck = true;
    Sleep(INFINITE);
    return EXCEPTION_CONTINUE_SEARCH;
}

static DWORD search(RTM_DEST_INFO *found)
{
    RTM_NET_ADDRESS address = {AF_INET, 32, {10}};

    return CALL(&silent, RtmGetMostSpecificDestination, &address, RTM_BEST_PROTOCOL,
                RTM_VIEW_MASK_UCAST, found);
}

/* The last search takes no lock, and stops for good as it writes its result. */
static DWORD WINAPI get_stuck_in_a_search(void *unwritable)
{
    RTM_DEST_INFO found;

    for (uint32_t i = 0; i < WARM_UP; i++)
        REQUIRE(!search(&found) && !CALL(&silent, RtmReleaseDestInfo, &found));
    REQUIRE(AddVectoredExceptionHandler(TRUE, stay_at_fault) != NULL);
    return search(unwritable);
}

/* As a fiber slot's destructor it runs when a DllMain would: after other threads were killed. */
static void WINAPI use_table_at_exit(void *client)
{
    client_add_route(client, 1, INFINITE);
    client_deregister(client);
    TerminateProcess(GetCurrentProcess(), EXIT_MARK);
}

static int exit_during_a_search(void)
{
    void *unwritable = VirtualAlloc(NULL, sizeof(RTM_DEST_INFO), MEM_RESERVE, PAGE_NOACCESS);

    client_start(&silent, 1, NULL);
    client_add_route(&silent, 0, INFINITE);
    REQUIRE(CloseHandle(CreateThread(NULL, 0, get_stuck_in_a_search, unwritable, 0, NULL)));
    AWAIT(search_is_stuck);
    REQUIRE(FlsSetValue(FlsAlloc(use_table_at_exit), &silent));
    return EXIT_FAILURE; /* unless use_table_at_exit comes to its end */
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 2);
    if (argc == 3 && strcmp(argv[1], "unloading") == 0) {
        rounds = strtoul(argv[2], NULL, 10);
        return unload_in_every_way();
    }
    if (strcmp(argv[1], "exit-at-once") == 0)
        return exit_once_a_thread_is_made();
    if (strcmp(argv[1], "exit-during-search") == 0)
        return exit_during_a_search();
    exit_in_callback = strcmp(argv[1], "exit-from-callback") == 0;
    REQUIRE(exit_in_callback || strcmp(argv[1], "exit-from-main") == 0);
    return exit_in_the_thick_of_it();
}
