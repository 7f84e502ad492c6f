/* Threads that look addresses up: beside each other, and beside work on the whole table. */
#define _POSIX_C_SOURCE 200809L
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "bench/loads/loads.h"

enum {
    /* Longer than it takes to add a table, so that all the routes can be made to expire together.
     */
    EXPIRY_AFTER_MS = 4000,
    CACHED_PREFIXES = 1000,
    RESULTS_HELD = 1000,
    CROWD = 1000,
    CROWDS_LOOKUPS = 20 * LOOKUPS,
};

struct reader {
    struct client client;
    const struct lookup *lookups;
    uint32_t count;
    atomic_bool started;
    atomic_bool stop;
    double longest_wait;
};

/* The length of the longest match, or -1. */
static int32_t look_up(const struct client *client, const struct network *network)
{
    RTM_NET_ADDRESS address = client_address(client, network);
    RTM_DEST_INFO found;

    if (RtmGetMostSpecificDestination(client->entity, &address, RTM_BEST_PROTOCOL,
                                      RTM_VIEW_MASK_UCAST, &found) != NO_ERROR)
        return -1;
    must_succeed(RtmReleaseDestInfo(client->entity, &found), "RtmReleaseDestInfo");
    return found.DestAddress.NumBits;
}

static void *read_share(void *argument)
{
    const struct reader *reader = argument;

    for (uint32_t i = 0; i < reader->count; i++)
        must_hold(look_up(&reader->client, &reader->lookups[i].address) ==
                      reader->lookups[i].answer,
                  "a lookup");
    return NULL;
}

static void measure_throughput(const struct work *work, const char *row, uint32_t threads)
{
    struct reader readers[2];
    pthread_t started[2];

    for (uint32_t i = 0; i < threads; i++)
        readers[i] = (struct reader){.client = client_of(10 + i, NULL),
                                     .lookups = &work->lookups[(size_t)i * (LOOKUPS / threads)],
                                     .count = LOOKUPS / threads};

    double start = seconds_now();

    for (uint32_t i = 0; i < threads; i++)
        started[i] = start_thread(read_share, &readers[i]);
    for (uint32_t i = 0; i < threads; i++)
        pthread_join(started[i], NULL);
    print_figure(row, "lookups a ms", 1e6 / lap(&start, LOOKUPS));
    for (uint32_t i = 0; i < threads; i++)
        leave(&readers[i].client);
}

void load_readers(struct work *work)
{
    const struct client owner = client_of(1, NULL);

    work_plan_lookups(work);
    add_all(&owner, work, INFINITE);
    measure_throughput(work, "one thread", 1);
    measure_throughput(work, "two threads", 2);
    leave(&owner);
}

static void *read_until_stopped(void *argument)
{
    struct reader *reader = argument;

    atomic_store(&reader->started, true);
    for (uint32_t i = 0; !atomic_load(&reader->stop); i = (i + 1) % reader->count) {
        const double start = seconds_now();

        look_up(&reader->client, &reader->lookups[i].address);

        const double wait = seconds_now() - start;

        reader->longest_wait = wait > reader->longest_wait ? wait : reader->longest_wait;
    }
    return NULL;
}

static double ns_for_a_lookup(const struct client *client, const struct work *work)
{
    double start = seconds_now();

    read_share(&(struct reader){.client = *client, .lookups = work->lookups, .count = LOOKUPS});
    return lap(&start, LOOKUPS);
}

static double ns_for_an_exact_match(const struct client *client, const struct work *work)
{
    double start = seconds_now();

    for (uint32_t i = 0; i < LOOKUPS; i++) {
        RTM_NET_ADDRESS address = client_address(client, &work->adds[i % work->count]);
        RTM_DEST_INFO found;

        must_succeed(RtmGetExactMatchDestination(client->entity, &address, RTM_BEST_PROTOCOL,
                                                 RTM_VIEW_MASK_UCAST, &found),
                     "RtmGetExactMatchDestination");
        must_succeed(RtmReleaseDestInfo(client->entity, &found), "RtmReleaseDestInfo");
    }
    return lap(&start, LOOKUPS);
}

static double ns_for_a_held_result(const struct client *client, const struct work *work)
{
    static RTM_DEST_INFO held[RESULTS_HELD];
    double start = seconds_now();

    for (uint32_t first = 0; first < LOOKUPS; first += RESULTS_HELD) {
        for (uint32_t i = 0; i < RESULTS_HELD; i++) {
            RTM_NET_ADDRESS address = client_address(client, &work->lookups[first + i].address);

            must_succeed(RtmGetMostSpecificDestination(client->entity, &address, RTM_BEST_PROTOCOL,
                                                       RTM_VIEW_MASK_UCAST, &held[i]),
                         "RtmGetMostSpecificDestination");
        }
        for (uint32_t i = 0; i < RESULTS_HELD; i++)
            must_succeed(RtmReleaseDestInfo(client->entity, &held[i]), "RtmReleaseDestInfo");
    }
    return lap(&start, LOOKUPS);
}

static pthread_barrier_t crowd_barrier;

/* The barrier keeps the threads' start and end, which are slow under Wine, out of the time. */
static void *read_in_the_crowd(void *argument)
{
    pthread_barrier_wait(&crowd_barrier);
    pthread_barrier_wait(&crowd_barrier);
    read_share(argument);
    pthread_barrier_wait(&crowd_barrier);
    return NULL;
}

static double ns_in_a_crowd(const struct client *client, const struct work *work)
{
    static pthread_t threads[CROWD];
    struct reader reader = {
        .client = *client, .lookups = work->lookups, .count = CROWDS_LOOKUPS / CROWD};

    pthread_barrier_init(&crowd_barrier, NULL, CROWD + 1);
    for (uint32_t i = 0; i < CROWD; i++)
        threads[i] = start_thread(read_in_the_crowd, &reader);
    pthread_barrier_wait(&crowd_barrier);

    double start = seconds_now();

    pthread_barrier_wait(&crowd_barrier);
    pthread_barrier_wait(&crowd_barrier);

    const double ns = lap(&start, CROWDS_LOOKUPS);

    for (uint32_t i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&crowd_barrier);
    return ns;
}

static void *read_without_pause(void *argument)
{
    struct reader *reader = argument;

    atomic_store(&reader->started, true);
    for (uint32_t i = 0; !atomic_load(&reader->stop); i = (i + 1) % reader->count)
        look_up(&reader->client, &reader->lookups[i].address);
    return NULL;
}

/* Gives each destination a second, worse route. */
static double ns_for_a_change_beside_a_reader(const struct client *client, const struct work *work)
{
    struct reader reader = {.client = *client, .lookups = work->lookups, .count = LOOKUPS};
    const struct client writer = client_of(2, NULL);
    const pthread_t thread = start_thread(read_without_pause, &reader);

    while (!atomic_load(&reader.started))
        sched_yield();

    double start = seconds_now();

    for (uint32_t i = 0; i < LOOKUPS; i++)
        add_route(&writer, &work->adds[i % work->count],
                  (struct route_options){30, i + 1, INFINITE}, NULL);

    const double ns = lap(&start, LOOKUPS);

    atomic_store(&reader.stop, true);
    pthread_join(thread, NULL);
    return ns;
}

void load_searches(struct work *work)
{
    const char *row = "rtm.dll, x64";
    const struct client owner = client_of(1, NULL);

    work_plan_lookups(work);
    add_all(&owner, work, INFINITE);
    print_figure(row, "lookup ns", ns_for_a_lookup(&owner, work));
    print_figure(row, "exact match ns", ns_for_an_exact_match(&owner, work));
    print_figure(row, "1,000 held ns", ns_for_a_held_result(&owner, work));
    print_figure(row, "1,000 threads ns", ns_in_a_crowd(&owner, work));
    print_figure(row, "change beside ns", ns_for_a_change_beside_a_reader(&owner, work));
    print_figure(row, "of two routes ns", ns_for_a_lookup(&owner, work));
}

/* Every so many of the networks, which stay sorted. */
void load_cached_searches(struct work *work)
{
    const uint32_t step = work->count > CACHED_PREFIXES ? work->count / CACHED_PREFIXES : 1;

    work->networks.count = work->count /= step;
    for (uint32_t i = 0; i < work->count; i++)
        work->adds[i] = work->networks.items[i] = work->networks.items[(size_t)i * step];
    load_searches(work);
}

static void sleep_until(double time)
{
    while (seconds_now() < time)
        nanosleep(&(struct timespec){0, 10000000}, NULL);
}

static bool has_routes(const struct client *client)
{
    RTM_ENUM_HANDLE cursor;
    RTM_DEST_INFO found;
    UINT count = 1;

    must_succeed(RtmCreateDestEnum(client->entity, RTM_VIEW_MASK_UCAST, RTM_ENUM_START, NULL,
                                   RTM_BEST_PROTOCOL, &cursor),
                 "RtmCreateDestEnum");
    RtmGetEnumDests(client->entity, cursor, &count, &found);
    must_succeed(RtmReleaseDests(client->entity, count, &found), "RtmReleaseDests");
    must_succeed(RtmDeleteEnumHandle(client->entity, cursor), "RtmDeleteEnumHandle");
    return count > 0;
}

static void measure_stall(const struct work *work, const char *row, bool by_expiry)
{
    struct reader reader = {
        .client = client_of(10, NULL), .lookups = work->lookups, .count = LOOKUPS};
    const struct client owner = client_of(1, NULL);
    const double due = seconds_now() + EXPIRY_AFTER_MS / 1e3;

    for (uint32_t i = 0; i < work->count; i++) {
        const double left = due - seconds_now();
        const ULONG lifetime_ms = left > 0 ? (ULONG)(left * 1e3) : 0;

        add_route(&owner, &work->adds[i],
                  (struct route_options){20, 1, by_expiry ? lifetime_ms : INFINITE}, NULL);
    }
    sleep_until(by_expiry ? due - 0.2 : 0);

    double start = seconds_now();
    const pthread_t thread = start_thread(read_until_stopped, &reader);

    while (by_expiry && has_routes(&owner))
        sleep_until(seconds_now() + 0.02);
    leave(&owner);
    atomic_store(&reader.stop, true);
    pthread_join(thread, NULL);
    print_figure(row, "longest lookup ms", reader.longest_wait * 1e3);
    print_figure(row, "whole removal ms", (seconds_now() - (by_expiry ? due : start)) * 1e3);
    leave(&reader.client);
}

void load_stalls(struct work *work)
{
    work_plan_lookups(work);
    measure_stall(work, "deregistration", false);
    measure_stall(work, "expiry", true);
}

void load_list_deletion(const char *row, uint32_t count)
{
    const struct lookup lookup = {.address = network_numbered(0)};
    struct reader reader = {.client = client_of(10, NULL), .lookups = &lookup, .count = 1};
    const struct client owner = client_of(1, NULL);
    RTM_ROUTE_HANDLE *routes = must_allocate(count, sizeof *routes);
    RTM_ROUTE_LIST_HANDLE list;

    add_numbered(&owner, count, routes);
    must_succeed(RtmCreateRouteList(owner.entity, &list), "RtmCreateRouteList");
    must_succeed(RtmInsertInRouteList(owner.entity, list, count, routes), "RtmInsertInRouteList");
    must_succeed(RtmReleaseRoutes(owner.entity, count, routes), "RtmReleaseRoutes");

    const pthread_t thread = start_thread(read_until_stopped, &reader);

    while (!atomic_load(&reader.started))
        sched_yield();

    double start = seconds_now();

    must_succeed(RtmDeleteRouteList(owner.entity, list), "RtmDeleteRouteList");

    const double call_ns = lap(&start, 1);

    atomic_store(&reader.stop, true);
    pthread_join(thread, NULL);
    print_figure(row, "longest lookup ms", reader.longest_wait * 1e3);
    print_figure(row, "whole call ms", call_ns / 1e6);
    for (uint32_t i = 0; i < count; i++) {
        const struct network network = network_numbered(i);

        must_hold(look_up(&owner, &network) == network.length, "a route of the deleted list");
    }
    leave(&owner);
    leave(&reader.client);
    free(routes);
}
