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
