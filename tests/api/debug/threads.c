/* Scenarios in which time passes. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/debug/scenario.h"
#include "harness/platform.h"
#include "harness/thread_count.h"

enum {
    DEADLINE_MS = 60000,
    POLL_MS = 20,
    /* Several times the least pause between snapshots. */
    QUIET_MS = 1500,
    BUSY_ROUTES = 20000,
    OWN_BLOCK_SIZE = 1234,
    /* More searches in a row than any build needs before it lends. */
    WARM_UP = 100,
};

/* Under Windows a file cannot be opened while it is being renamed. That is not a missing file. */
static FILE *open_when_at_rest(const char *name)
{
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;
    FILE *file;

    while ((file = fopen(name, "r")) == NULL && errno == EACCES) {
        HOLD(monotonic_ms() < deadline);
        sleep_ms(POLL_MS);
    }
    return file;
}

static bool file_has(const char *name, const char *text)
{
    FILE *file = name ? open_when_at_rest(name) : NULL;
    bool found = false;
    char line[1024];

    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, text) != NULL;
    if (file)
        fclose(file);
    return found;
}

static void await_file(const char *name, const char *text, bool present)
{
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;

    while (file_has(name, text) != present) {
        HOLD(monotonic_ms() < deadline);
        sleep_ms(POLL_MS);
    }
}

static void await_snapshot(const char *text, bool present)
{
    await_file(getenv("RTM_DUMP"), text, present);
}

static DWORD WINAPI never_return(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID subject,
                                 PVOID context)
{
    (void)entity, (void)subject, (void)context;
    if (type != RTM_CHANGE_NOTIFICATION)
        return NO_ERROR;
    for (;;)
        sleep_ms(DEADLINE_MS);
}

static void wait_for_lock(void *argument)
{
    const struct world *w = argument;

    REFUSED(ERROR_NOT_LOCKED, RtmLockDestination(w->stranger, w->dest, TRUE, FALSE),
            "* is locked by thread *, not by this one");
    OK(RtmLockDestination(w->stranger, w->dest, TRUE, TRUE));
    OK(RtmLockDestination(w->stranger, w->dest, TRUE, FALSE));
}

/* Reads its own standard error, which must be the file "log". */
void blocking(void)
{
    struct world w = world_begin();
    RTM_ENTITY_HANDLE sleeper = enter(0, AF_INET6, 30, never_return);
    RTM_NOTIFY_HANDLE subscription;

    OK(RtmRegisterForChangeNotification(sleeper, 1, RTM_CHANGE_TYPE_ALL, NULL, &subscription));
    add_route(sleeper, "2001:db8::/32", NULL);
    await_file("log", "callback of", true);
    EXPECT("EventCallback the RTM_CHANGE_NOTIFICATION callback of 0x*<entity 30:1> has blocked for "
           "* seconds so far");

    OK(RtmLockDestination(w.me, w.dest, TRUE, TRUE));

    struct thread *waiter = thread_start(wait_for_lock, &w);

    await_file("log", "the wait for", true);
    OK(RtmLockDestination(w.me, w.dest, TRUE, FALSE));
    thread_join(waiter);
    EXPECT("RtmLockDestination the wait for the lock on destination 10.0.0.0/8 that thread * took "
           "as entity 10:1 has blocked for *");
    world_end(&w);
}

static void add_same_hop(void *argument)
{
    const struct world *w = argument;
    RTM_NEXTHOP_INFO info = {.NextHopAddress = *net("192.0.2.1/32"), .InterfaceIndex = 3};

    OK(RtmAddNextHop(w->me, &info, NULL, NULL));
}

static void delete_same_hop(void *argument)
{
    const struct world *w = argument;
    RTM_NEXTHOP_INFO info = {.NextHopAddress = *net("192.0.2.1/32"), .InterfaceIndex = 3};

    OK(RtmDeleteNextHop(w->me, NULL, &info));
}

static void leave(void *argument)
{
    const struct world *w = argument;

    OK(RtmDeregisterEntity(w->me));
}

static void wait_behind_hop(struct world *w, void (*call)(void *), const char *warning)
{
    OK(RtmLockNextHop(w->me, w->hop, TRUE, TRUE, NULL));

    struct thread *waiter = thread_start(call, w);

    await_file("log", warning, true);
    OK(RtmLockNextHop(w->me, w->hop, TRUE, FALSE, NULL));
    thread_join(waiter);
}

/* Calls that wait for an object whose handle they were not given. Reads "log", as above. */
void indirect_waits(void)
{
    struct world w = world_begin();

    wait_behind_hop(&w, add_same_hop, "RtmAddNextHop the wait for the lock on next hop 192.0.2.1");
    wait_behind_hop(&w, delete_same_hop, "RtmDeleteNextHop the wait for the lock on next hop");
    OK(RtmLockDestination(w.stranger, w.dest, TRUE, TRUE));

    struct thread *waiter = thread_start(leave, &w);

    await_file("log", "RtmDeregisterEntity the wait for the lock on destination 10.0.0.0/8", true);
    OK(RtmLockDestination(w.stranger, w.dest, TRUE, FALSE));
    thread_join(waiter);
}

static struct world *departing_world;
static atomic_bool callback_began;

/* The deregistration drops its entity's lock, and then waits for this callback. */
static DWORD WINAPI err_during_departure(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type,
                                         PVOID subject, PVOID context)
{
    const struct world *w = departing_world;
    RTM_VIEW_SET views;

    (void)subject, (void)context;
    if (type != RTM_CHANGE_NOTIFICATION)
        return NO_ERROR;
    callback_began = true;
    OK(RtmLockDestination(w->stranger, w->dest, TRUE, TRUE));
    OK(RtmLockDestination(w->stranger, w->dest, TRUE, FALSE));
    fputs("forget\n", stderr);
    fflush(stderr);
    REFUSED(ERROR_INVALID_HANDLE, RtmIsBestRoute(entity, w->hop, &views),
            "RtmIsBestRoute RouteHandle * is a next hop, not a route");
    REFUSED(ERROR_INVALID_HANDLE, RtmDeregisterEntity(entity),
            "RtmDeregisterEntity RtmRegHandle 0x*<entity 30:1> was already deregistered");
    return NO_ERROR;
}

/* An entity's callback may go on calling while the entity deregisters. */
void departure(void)
{
    struct world w = world_begin();
    RTM_ENTITY_HANDLE leaver = enter(0, AF_INET, 30, err_during_departure);
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;
    RTM_NOTIFY_HANDLE subscription;

    departing_world = &w;
    OK(RtmRegisterForChangeNotification(leaver, 1, RTM_CHANGE_TYPE_ALL, NULL, &subscription));
    OK(RtmLockDestination(leaver, w.dest, TRUE, TRUE));
    OK(RtmDeleteRouteToDest(w.me, add_route(w.me, "11.0.0.0/8", NULL), NULL));
    while (!callback_began) {
        HOLD(monotonic_ms() < deadline);
        sleep_ms(POLL_MS);
    }
    OK(RtmDeregisterEntity(leaver));
    world_end(&w);
}

static void WINAPI idle_method(RTM_ENTITY_HANDLE caller, RTM_ENTITY_HANDLE callee,
                               RTM_ENTITY_METHOD_INPUT *input, RTM_ENTITY_METHOD_OUTPUT *output)
{
    (void)caller, (void)callee, (void)input, (void)output;
}

static RTM_ENTITY_HANDLE server;

static void invoke_server(void *argument)
{
    const struct world *w = argument;
    RTM_ENTITY_METHOD_INPUT input = {.MethodType = 1};
    RTM_ENTITY_METHOD_OUTPUT output;
    UINT size = sizeof output;

    OK(RtmInvokeMethod(w->me, server, &input, &size, &output));
}

static void lock_hop_then_dest(void *argument)
{
    const struct world *w = argument;

    OK(RtmLockNextHop(w->me, w->hop, TRUE, TRUE, NULL));
    OK(RtmLockDestination(w->me, w->dest, TRUE, TRUE));
    OK(RtmLockDestination(w->me, w->dest, TRUE, FALSE));
    OK(RtmLockNextHop(w->me, w->hop, TRUE, FALSE, NULL));
}

/* A wait for blocked methods, and one that would deadlock. Reads "log", as above. */
void standstills(void)
{
    struct world w = world_begin();
    RTM_ENTITY_INFO info = entity_info(0, AF_INET, 30);
    RTM_ENTITY_EXPORT_METHODS methods = {1, {idle_method}};
    RTM_REGN_PROFILE profile;

    OK(RtmRegisterEntity(&info, &methods, NULL, FALSE, &profile, &server));
    OK(RtmBlockMethods(server, NULL, 0, RTM_BLOCK_METHODS));

    struct thread *waiter = thread_start(invoke_server, &w);

    await_file("log", "to resume", true);
    EXPECT("RtmInvokeMethod the wait for entity 30:1 to resume its methods has blocked for *");
    OK(RtmBlockMethods(server, NULL, 0, RTM_RESUME_METHODS));
    thread_join(waiter);
    OK(RtmDeregisterEntity(server));

    OK(RtmLockDestination(w.me, w.dest, TRUE, TRUE));
    waiter = thread_start(lock_hop_then_dest, &w);
    await_file("log", "the wait for the lock", true);
    EXPECT("RtmLockDestination the wait for the lock on destination 10.0.0.0/8 *");
    REFUSED(ERROR_POSSIBLE_DEADLOCK, RtmLockNextHop(w.me, w.hop, TRUE, TRUE, NULL),
            "RtmLockNextHop waiting for the lock on next hop 192.0.2.1 if 3 that thread * took as "
            "entity 10:1 would deadlock*");
    OK(RtmLockDestination(w.me, w.dest, TRUE, FALSE));
    thread_join(waiter);
    world_end(&w);
}

static DWORD WINAPI do_nothing(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID subject,
                               PVOID context)
{
    (void)entity, (void)type, (void)subject, (void)context;
    return NO_ERROR;
}

/* The channel's own thread starts for a callback, and ends with the last table. */
void short_life(void)
{
    const uint32_t threads = count_threads();
    RTM_ENTITY_HANDLE listener = enter(0, AF_INET, 10, do_nothing);
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;

    SetLastError(12345);
    OK(RtmDeregisterEntity(enter(0, AF_INET, 20, NULL)));
    OK(RtmDeregisterEntity(listener));
    HOLD(GetLastError() == 12345);
    while (count_threads() > threads) {
        HOLD(monotonic_ms() < deadline);
        sleep_ms(POLL_MS);
    }
}

/* The program of docs/troubleshooting.md, which loses a route in each of several ways. */
void missing_routes(void)
{
    RTM_ENTITY_HANDLE me = enter(0, AF_INET, 10, NULL);
    RTM_ENTITY_HANDLE rival = enter(0, AF_INET, 20, NULL);
    RTM_NEXTHOP_HANDLE hop = add_hop(me, "192.0.2.1/32", 3);
    RTM_ROUTE_INFO info = route_via(hop);
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;
    union dest_buffer found;

    try_route(rival, "10.1.0.0/16", &info);
    try_route(me, "10.2.3.0/16", &info);
    info.BelongsToViews = RTM_VIEW_MASK_MCAST;
    try_route(me, "10.3.0.0/16", &info);
    RtmGetMostSpecificDestination(me, net("10.3.0.1/32"), 0, RTM_VIEW_MASK_UCAST, &found.info);
    info = route_via(NULL);
    try_route(rival, "10.4.0.0/16", &info);
    info = route_via(hop);
    info.PrefInfo.Preference = 120;
    try_route(me, "10.4.0.0/16", &info);
    RtmAddRouteToDest(me, NULL, net("10.5.0.0/16"), &info, 0, NULL, 0, NULL, NULL);
    while (RtmGetExactMatchDestination(me, net("10.5.0.0/16"), 0, 1, &found.info) == NO_ERROR) {
        RtmReleaseDestInfo(me, &found.info);
        HOLD(monotonic_ms() < deadline);
        sleep_ms(POLL_MS);
    }
    RtmDeregisterEntity(rival);
    RtmDeregisterEntity(me);
}

void exit_registered(void)
{
    add_route(enter(0, AF_INET, 10, NULL), "10.0.0.0/8", NULL);
}

static void exit_on_signal(int number)
{
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): the exit's handlers are under test. */
    exit(EXIT_SUCCESS);
}

/* A fault stands for any signal that comes in the middle of a search which took no lock. */
void exit_in_search(void)
{
    static const union dest_buffer read_only = {.info.NumberOfViews = 1};
    RTM_ENTITY_HANDLE me = enter(0, AF_INET, 10, NULL);
    RTM_NET_ADDRESS address = *net("10.0.0.1/32");
    union dest_buffer found;

    add_route(me, "10.0.0.0/8", NULL);
    await_snapshot("10.0.0.0/8", true);
    /* The watchdog pauses now, so this change is left for the exit to write. */
    add_route(me, "11.0.0.0/8", NULL);
    for (uint32_t i = 0; i < WARM_UP; i++) {
        OK(RtmGetMostSpecificDestination(me, &address, 0, RTM_VIEW_MASK_UCAST, &found.info));
        OK(RtmReleaseDestInfo(me, &found.info));
    }
    HOLD(signal(SIGSEGV, exit_on_signal) != SIG_ERR);
    RtmGetMostSpecificDestination(me, &address, 0, RTM_VIEW_MASK_UCAST,
                                  (RTM_DEST_INFO *)(uintptr_t)&read_only);
    HOLD(false);
}

static void keep_block_in_table(void *argument)
{
    RTM_ENTITY_HANDLE me = enter(0, AF_INET, 10, NULL);
    RTM_ROUTE_INFO info = route_via(NULL);

    info.EntitySpecificInfo = malloc(OWN_BLOCK_SIZE);
    OK(try_route(me, "10.0.0.0/8", &info));
    *(RTM_ENTITY_HANDLE *)argument = me;
}

/* Only the table points to the block. Made on another thread, it leaves no trace on this stack. */
static RTM_ENTITY_HANDLE enter_with_block(void)
{
    RTM_ENTITY_HANDLE me;

    thread_join(thread_start(keep_block_in_table, &me));
    return me;
}

void exit_with_block(void)
{
    enter_with_block();
}

void lose_block(void)
{
    OK(RtmDeregisterEntity(enter_with_block()));
}

void changing_table(void)
{
    struct world w = world_begin();
    const char *snapshot = getenv("RTM_DUMP");
    RTM_ROUTE_INFO info = route_via(w.hop);

    await_snapshot("10.0.0.0/8 via 192.0.2.1 if 3 metric 1 ", true);
    /* If that snapshot began before the route was added, one more is due. */
    sleep_ms(QUIET_MS);
    HOLD(snapshot && remove(snapshot) == 0);
    OK(try_route(w.me, "10.0.0.0/8", &info));
    sleep_ms(QUIET_MS);
    HOLD(!file_has(snapshot, "Routes"));
    info.PrefInfo.Metric = 7;
    OK(try_route(w.me, "10.0.0.0/8", &info));
    await_snapshot("metric 7", true);
    OK(RtmDeregisterEntity(w.me));
    await_snapshot("10.0.0.0/8", false);
    OK(RtmDeregisterEntity(w.stranger));
}

/* Changes routes without a pause, and meanwhile never finds a snapshot that lacks its end. */
void busy_table(void)
{
    RTM_ENTITY_HANDLE me = enter(0, AF_INET, 10, NULL);
    const char *snapshot = getenv("RTM_DUMP");
    const uint64_t deadline = monotonic_ms() + DEADLINE_MS;
    RTM_ROUTE_INFO info = route_via(NULL);
    char prefix[32];

    add_route(me, "255.255.255.255/32", NULL);
    await_snapshot("255.255.255.255/32", true);
    while (!file_has(snapshot, "78.31.0.0/16")) {
        for (uint32_t i = 0; i < BUSY_ROUTES; i++) {
            snprintf(prefix, sizeof prefix, "%u.%u.0.0/16", i / 256, i % 256);
            OK(try_route(me, prefix, &info));
        }
        info.PrefInfo.Metric++;
        HOLD(file_has(snapshot, "255.255.255.255/32"));
        HOLD(monotonic_ms() < deadline);
    }
    OK(RtmDeregisterEntity(me));
}
