/* Change notification: what subscribers cost the writer, and how soon they hear. */
#define _POSIX_C_SOURCE 200809L
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "bench/loads/loads.h"

enum {
    BATCH = 64,
    MOST_SUBSCRIBERS = 8,
    CHANGES = 1000000,
    MARKED = 100,
    /* One prefix in this many is timed, since reading the clock costs as much as a change. */
    TIMED_ONE_IN = 64,
    STAMPS = 1 << 18,
    MOST_DELAYS = CHANGES / TIMED_ONE_IN * 2,
};

struct subscriber {
    struct client client;
    RTM_NOTIFY_HANDLE subscription;
    atomic_uint heard;
    uint32_t delay_count;
    double delays[MOST_DELAYS];
};

static struct subscriber subscribers[MOST_SUBSCRIBERS];
/* When each timed prefix last changed; 0 while nothing is timed. */
static _Atomic double stamps[STAMPS];

/* NULL for a prefix that is not timed. */
static _Atomic double *stamp_for(const uint8_t *address, uint32_t length)
{
    uint32_t word;

    memcpy(&word, address, sizeof word);

    const uint64_t hash = ((uint64_t)length << 32 | word) * UINT64_C(0x9e3779b97f4a7c15) >> 32;

    return hash / STAMPS % TIMED_ONE_IN == 0 ? &stamps[hash % STAMPS] : NULL;
}

static void note_delay(struct subscriber *subscriber, const RTM_NET_ADDRESS *address)
{
    const _Atomic double *stamp = stamp_for(address->AddrBits, address->NumBits);
    const double changed = stamp ? *stamp : 0;

    if (changed > 0 && subscriber->delay_count < MOST_DELAYS)
        subscriber->delays[subscriber->delay_count++] = seconds_now() - changed;
}

static DWORD WINAPI drain(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID first, PVOID second)
{
    struct subscriber *subscriber = second;
    RTM_DEST_INFO batch[BATCH];
    UINT count = BATCH;

    if (type != RTM_CHANGE_NOTIFICATION)
        return ERROR_NOT_SUPPORTED;
    while (count == BATCH) {
        RtmGetChangedDests(entity, first, &count, batch);
        for (UINT i = 0; i < count; i++)
            note_delay(subscriber, &batch[i].DestAddress);
        RtmReleaseChangedDests(entity, first, count, batch);
        atomic_fetch_add(&subscriber->heard, count);
    }
    return NO_ERROR;
}

static void subscribe(uint32_t count, RTM_NOTIFY_FLAGS flags, RTM_EVENT_CALLBACK callback)
{
    for (uint32_t i = 0; i < count; i++) {
        struct subscriber *subscriber = &subscribers[i];

        subscriber->client = client_of(100 + i, callback);
        subscriber->heard = 0;
        subscriber->delay_count = 0;
        must_succeed(RtmRegisterForChangeNotification(
                         subscriber->client.entity, RTM_VIEW_MASK_UCAST,
                         RTM_CHANGE_TYPE_ALL | flags, subscriber, &subscriber->subscription),
                     "RtmRegisterForChangeNotification");
    }
}

static void await_heard(const struct subscriber *subscriber, uint32_t count)
{
    const double deadline = seconds_now() + 60;

    while (subscriber->heard < count) {
        must_hold(seconds_now() < deadline, "a change was lost");
        sched_yield();
    }
}

static RTM_DEST_HANDLE dest_of(const struct client *client, const struct network *network)
{
    RTM_NET_ADDRESS address = client_address(client, network);
    RTM_DEST_INFO found;

    must_succeed(RtmGetExactMatchDestination(client->entity, &address, RTM_BEST_PROTOCOL,
                                             RTM_VIEW_MASK_UCAST, &found),
                 "RtmGetExactMatchDestination");
    return found.DestHandle;
}

static void mark(const struct subscriber *subscriber, RTM_DEST_HANDLE dest)
{
    must_succeed(RtmMarkDestForChangeNotification(subscriber->client.entity,
                                                  subscriber->subscription, dest, TRUE),
                 "RtmMarkDestForChangeNotification");
}

static void measure_adds(const struct work *work, const char *row, uint32_t count, bool only_marked)
{
    const struct client writer = client_of(1, NULL);
    uint32_t marked = 0;

    subscribe(count, only_marked ? RTM_NOTIFY_ONLY_MARKED_DESTS : 0, drain);
    for (; only_marked && marked < MARKED && marked < work->count; marked++) {
        const struct network *network = &work->deletions[marked].network;

        add_route(&writer, network, (struct route_options){20, 2, INFINITE}, NULL);
        mark(&subscribers[0], dest_of(&writer, network));
    }

    double start = seconds_now();

    add_all(&writer, work, INFINITE);
    for (uint32_t i = 0; i < count; i++)
        await_heard(&subscribers[i], only_marked ? marked : work->count);
    print_figure(row, "add ns", lap(&start, work->count));
    for (uint32_t i = 0; i < count; i++)
        leave(&subscribers[i].client);
    leave(&writer);
}

void load_subscribers(struct work *work)
{
    measure_adds(work, "no subscriber", 0, false);
    measure_adds(work, "one, draining", 1, false);
    measure_adds(work, "one, to 100 marked", 1, true);
}

static int compare_delays(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report_delays(const char *row, uint32_t subscriber_count)
{
    double *delays = must_allocate((size_t)MOST_SUBSCRIBERS * MOST_DELAYS, sizeof *delays);
    size_t count = 0;

    for (uint32_t i = 0; i < subscriber_count; i++) {
        memcpy(&delays[count], subscribers[i].delays, subscribers[i].delay_count * sizeof *delays);
        count += subscribers[i].delay_count;
    }
    qsort(delays, count, sizeof *delays, compare_delays);
    if (count > 0) {
        print_figure(row, "median delay us", delays[count / 2] * 1e6);
        print_figure(row, "99th percentile us", delays[count * 99 / 100] * 1e6);
    }
    free(delays);
}

struct flapper {
    struct client client;
    ULONG preference;
    RTM_ROUTE_HANDLE *routes; /* NULL where withdrawn */
};

static void flap(const struct flapper *flapper, const struct work *work, uint32_t index)
{
    RTM_ROUTE_HANDLE *route = &flapper->routes[index];

    if (!*route) {
        add_route(&flapper->client, &work->adds[index],
                  (struct route_options){flapper->preference, 1, INFINITE}, route);
        return;
    }
    must_succeed(RtmDeleteRouteToDest(flapper->client.entity, *route, NULL),
                 "RtmDeleteRouteToDest");
    *route = NULL;
}

/* A last change that no other can be merged with: whoever has heard of it has heard of all. */
static void await_drained(const struct flapper *flapper, uint32_t count)
{
    const struct network last = {{255, 255, 255, 255}, 32};

    add_route(&flapper->client, &last, (struct route_options){1, 1, INFINITE}, NULL);

    RTM_DEST_HANDLE dest = dest_of(&flapper->client, &last);

    for (uint32_t i = 0; i < count; i++) {
        for (BOOL pending = TRUE; pending; sched_yield())
            must_succeed(RtmGetChangeStatus(subscribers[i].client.entity,
                                            subscribers[i].subscription, dest, &pending),
                         "RtmGetChangeStatus");
    }
}

static void measure_churn(const struct work *work, const char *row, uint32_t count)
{
    struct flapper flappers[2];
    struct random random = {3};

    for (uint32_t i = 0; i < 2; i++) {
        flappers[i] = (struct flapper){client_of(1 + i, NULL), 20 + i,
                                       must_allocate(work->count, sizeof(RTM_ROUTE_HANDLE))};
        for (uint32_t index = 0; index < work->count; index++)
            flap(&flappers[i], work, index);
    }
    subscribe(count, 0, drain);

    double start = seconds_now();

    for (uint32_t change = 0; change < CHANGES; change++) {
        const uint32_t index = random_below(&random, work->count);
        _Atomic double *stamp = stamp_for(work->adds[index].bytes, work->adds[index].length);

        if (stamp)
            *stamp = seconds_now();
        flap(&flappers[random_below(&random, 2)], work, index);
    }
    await_drained(&flappers[0], count);
    print_figure(row, "changes a ms", 1e6 / lap(&start, CHANGES));
    for (uint32_t i = 0; i < count; i++)
        leave(&subscribers[i].client);
    report_delays(row, count);
    for (uint32_t i = 0; i < 2; i++) {
        leave(&flappers[i].client);
        free(flappers[i].routes);
    }
}

void load_churn(struct work *work)
{
    measure_churn(work, "no subscriber", 0);
    measure_churn(work, "1 subscriber", 1);
    measure_churn(work, "8 subscribers", MOST_SUBSCRIBERS);
}

/* The same thousand destinations are used each time, so the cache favours neither row. */
static void measure_marks(const struct work *work, const char *row, uint32_t backlog)
{
    const struct subscriber *subscriber = &subscribers[0];
    const struct client writer = client_of(1, NULL);
    RTM_DEST_HANDLE dests[1000];
    const uint32_t used = backlog < 1000 ? backlog : 1000;
    BOOL pending = FALSE;

    subscribe(1, 0, NULL);
    for (uint32_t i = 0; i < backlog; i++) {
        add_route(&writer, &work->adds[i], (struct route_options){20, 1, INFINITE}, NULL);
        if (i >= used)
            mark(subscriber, dest_of(&writer, &work->adds[i]));
    }
    for (uint32_t i = 0; i < used; i++)
        dests[i] = dest_of(&writer, &work->adds[i]);

    double start = seconds_now();

    for (uint32_t i = 0; i < used; i++)
        mark(subscriber, dests[i]);
    print_figure(row, "mark ns", lap(&start, used));
    start = seconds_now();
    for (uint32_t i = 0; i < used; i++) {
        RtmGetChangeStatus(subscriber->client.entity, subscriber->subscription, dests[i], &pending);
        must_hold(pending, "a status");
    }
    print_figure(row, "status ns", lap(&start, used));
    start = seconds_now();
    for (uint32_t i = used; i-- > 0;)
        must_succeed(RtmIgnoreChangedDests(subscriber->client.entity, subscriber->subscription, 1,
                                           &dests[i]),
                     "RtmIgnoreChangedDests");
    print_figure(row, "ignore ns", lap(&start, used));
    leave(&subscriber->client);
    leave(&writer);
}

void load_marks(struct work *work)
{
    measure_marks(work, "1,000 marked and pending", work->count < 1000 ? work->count : 1000);
    measure_marks(work, "all marked and pending", work->count);
}
