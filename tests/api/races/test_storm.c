/*
 * Eight threads, each with an entity, do everything at once to a few destinations.
 *
 * The storm comes in gusts. After each, every entity's change callback must have brought its copy
 * of the best routes up to date: a lost notification or expiry leaves a copy wrong for good.
 */
#include "api/races/races.h"

enum {
    DESTS = 24,
    STEPS_IN_A_GUST = 60,
    /* Routes about to expire beat all others, and those of `self`, which stay, lose to all. */
    FLEETING_METRIC = 1,
    ANCHOR_METRIC = 10000,
    UNKNOWN_METRIC = 0,
};

struct racer {
    struct random random;
    RTM_ENTITY_HANDLE entity;
    RTM_NEXTHOP_HANDLE hop;
    RTM_ROUTE_LIST_HANDLE list;
    RTM_NOTIFY_HANDLE notify;
    RTM_ROUTE_HANDLE routes[DESTS];
    ULONG metrics[DESTS];
    uint32_t increments;
    _Atomic ULONG best_seen[DESTS];
    _Atomic(RTM_ENTITY_HANDLE) departed;
};

static struct racer racers[RACERS];
static RTM_NET_ADDRESS addresses[DESTS];
static RTM_DEST_HANDLE dests[DESTS];
static atomic_uint expiries;
/* Each is guarded by the client's lock on its destination, and by nothing else. */
static uint32_t counters[DESTS];

static void expect_not_departed(const void *entity)
{
    for (size_t i = 0; i < RACERS; i++)
        EXPECT(atomic_load_explicit(&racers[i].departed, memory_order_relaxed) != entity);
}

static void copy_changes(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE notify, struct racer *racer)
{
    RTM_DEST_INFO records[4];
    UINT count = COUNT_OF(records);

    /* One batch only: the library must call again for the rest. */
    RtmGetChangedDests(entity, notify, &count, records);
    for (size_t i = 0; i < count; i++)
        racer->best_seen[number_of_prefix(&records[i].DestAddress)] =
            metric_of(records[i].ViewInfo[0].Route);
    OK(RtmReleaseChangedDests(entity, notify, count, records));
}

static DWORD handle_expiry(RTM_ENTITY_HANDLE entity, RTM_ROUTE_HANDLE route)
{
    const uint32_t number = atomic_fetch_add_explicit(&expiries, 1, memory_order_relaxed);

    if (number % 16 == 0)
        sleep_ms(1);
    if (number % 2 == 0)
        return ERROR_NOT_SUPPORTED;
    delete_route(entity, route);
    return NO_ERROR;
}

static DWORD WINAPI on_event(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *first,
                             void *second)
{
    DWORD result = NO_ERROR;

    if (type == RTM_CHANGE_NOTIFICATION)
        copy_changes(entity, first, second);
    else if (type == RTM_ROUTE_EXPIRED)
        result = handle_expiry(entity, first);
    else
        EXPECT_EQ(protocol_of(first), THIRD_PROTOCOL);
    expect_not_departed(entity);
    return result;
}

static void WINAPI method(RTM_ENTITY_HANDLE caller, RTM_ENTITY_HANDLE callee,
                          RTM_ENTITY_METHOD_INPUT *input, RTM_ENTITY_METHOD_OUTPUT *output)
{
    (void)input;
    output->MethodStatus = protocol_of(caller);
    output->OutputSize = 0;
    expect_not_departed(callee);
}

/* As a real client would: subscribe first, then read whatever no callback has reported yet. */
static void start_watching(struct racer *racer)
{
    for (size_t dest = 0; dest < DESTS; dest++)
        racer->best_seen[dest] = UNKNOWN_METRIC;
    OK(RtmRegisterForChangeNotification(racer->entity, UCAST, RTM_CHANGE_TYPE_BEST, racer,
                                        &racer->notify));
    for (size_t dest = 0; dest < DESTS; dest++) {
        RTM_DEST_INFO record;
        ULONG unknown = UNKNOWN_METRIC;

        OK(RtmGetMostSpecificDestination(racer->entity, &addresses[dest], RTM_BEST_PROTOCOL, UCAST,
                                         &record));
        atomic_compare_exchange_strong(&racer->best_seen[dest], &unknown,
                                       metric_of(record.ViewInfo[0].Route));
        OK(RtmReleaseDestInfo(racer->entity, &record));
    }
}

static void enrol(struct racer *racer)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = family};
    RTM_ENTITY_EXPORT_METHODS methods = {1, {method}};
    RTM_REGN_PROFILE limits;

    identity.EntityId.EntityProtocolId = THIRD_PROTOCOL;
    identity.EntityId.EntityInstanceId = (ULONG)(racer - racers);
    memset(racer->routes, 0, sizeof racer->routes);
    memset(racer->metrics, 0, sizeof racer->metrics);
    OK(RtmRegisterEntity(&identity, &methods, on_event, TRUE, &limits, &racer->entity));
    racer->hop = add_hop(racer->entity, 1);
    racer->list = create_list(racer->entity);
    start_watching(racer);
}

static ULONG new_metric(struct racer *racer, uint32_t dest)
{
    return racer->metrics[dest] = FLEETING_METRIC + 1 + random_below(&racer->random, 1000);
}

static void add_or_delete(struct racer *racer, uint32_t dest)
{
    if (racer->routes[dest]) {
        delete_route(racer->entity, racer->routes[dest]);
        racer->routes[dest] = NULL;
        racer->metrics[dest] = 0;
    } else {
        racer->routes[dest] = ADD_ANOTHER(numbered_prefix(dest).chars, .owner = racer->entity,
                                          .hops = {racer->hop}, .metric = new_metric(racer, dest),
                                          .lifetime = AN_HOUR, .list = racer->list);
    }
}

static void add_fleeting_route(struct racer *racer, uint32_t dest)
{
    RTM_ROUTE_INFO route = {.PrefInfo = {FLEETING_METRIC, DEFAULT_PREFERENCE},
                            .BelongsToViews = UCAST,
                            .NextHopsList = {1, {racer->hop}}};
    RTM_ROUTE_CHANGE_FLAGS change = RTM_ROUTE_CHANGE_NEW;

    OK(RtmHoldDestination(racer->entity, dests[dest], UCAST, 1));
    OK(RtmAddRouteToDest(racer->entity, NULL, &addresses[dest], &route,
                         random_below(&racer->random, 3), NULL, 0, NULL, &change));
}

static void edit_in_place(struct racer *racer, uint32_t dest)
{
    RTM_ROUTE_INFO *stored = NULL;

    if (!racer->routes[dest])
        return;
    OK(RtmLockRoute(racer->entity, racer->routes[dest], TRUE, TRUE, &stored));
    stored->PrefInfo.Metric = new_metric(racer, dest);
    OK(RtmUpdateAndUnlockRoute(racer->entity, racer->routes[dest], AN_HOUR, NULL, 0, NULL, NULL));
}

static void increment_under_lock(struct racer *racer, uint32_t dest)
{
    void *slot = NULL;

    OK(RtmLockDestination(racer->entity, dests[dest], TRUE, TRUE));
    const uint32_t value = counters[dest];
    OK(RtmGetOpaqueInformationPointer(racer->entity, dests[dest], &slot));
    *(void **)slot = racer;
    counters[dest] = value + 1;
    OK(RtmLockDestination(racer->entity, dests[dest], TRUE, FALSE));
    racer->increments++;
}

static void read_under_lock(struct racer *racer, uint32_t dest)
{
    OK(RtmLockDestination(racer->entity, dests[dest], FALSE, TRUE));
    const uint32_t value = counters[dest];
    const ULONG best = best_metric(dests[dest], RTM_BEST_PROTOCOL, UCAST);
    EXPECT_EQ(best_metric(dests[dest], RTM_BEST_PROTOCOL, UCAST), best);
    EXPECT_EQ(counters[dest], value);
    OK(RtmLockDestination(racer->entity, dests[dest], FALSE, FALSE));
}

/* Whatever comes and goes around them, each route that stays is met once, and in order. */
static void enumerate(struct racer *racer, uint32_t first)
{
    RTM_ENUM_HANDLE cursor = NULL;
    RTM_ROUTE_HANDLE routes[5];
    uint32_t next_anchor = first;

    OK(RtmCreateRouteEnum(racer->entity, NULL, UCAST, RTM_ENUM_NEXT, &addresses[first], 0, NULL, 0,
                          &cursor));
    for (UINT count = COUNT_OF(routes);
         RtmGetEnumRoutes(racer->entity, cursor, &count, routes) == NO_ERROR;) {
        for (size_t i = 0; i < count; i++) {
            const ULONG metric = metric_of(routes[i]);

            if (metric >= ANCHOR_METRIC)
                EXPECT_EQ(metric - ANCHOR_METRIC, next_anchor++);
        }
        OK(RtmReleaseRoutes(racer->entity, count, routes));
    }
    EXPECT_EQ(next_anchor, DESTS);
    OK(RtmDeleteEnumHandle(racer->entity, cursor));
}

static void invoke_a_rival(struct racer *racer, uint32_t choice)
{
    RTM_ENTITY_HANDLE entities[RACERS + 2];
    RTM_ENTITY_METHOD_INPUT input = {.MethodType = 1};
    RTM_ENTITY_METHOD_OUTPUT output;
    UINT count = COUNT_OF(entities);
    UINT size = sizeof output;

    OK(RtmBlockMethods(racer->entity, NULL, 0, RTM_BLOCK_METHODS));
    OK(RtmGetRegisteredEntities(racer->entity, &count, entities, NULL));
    OK(RtmBlockMethods(racer->entity, NULL, 0, RTM_RESUME_METHODS));

    /* The first two are the fixture's, which have no methods. The rival may have left by now. */
    const DWORD result =
        RtmInvokeMethod(racer->entity, entities[2 + choice % (count - 2)], &input, &size, &output);

    EXPECT(result == NO_ERROR ? output.MethodStatus == THIRD_PROTOCOL
                              : result == ERROR_INVALID_HANDLE);
    OK(RtmReleaseEntities(racer->entity, count, entities));
}

static void subscribe_anew(struct racer *racer, uint32_t dest)
{
    OK(RtmMarkDestForChangeNotification(racer->entity, racer->notify, dests[dest], TRUE));
    OK(RtmDeregisterFromChangeNotification(racer->entity, racer->notify));
    start_watching(racer);
}

/* It leaves a lock behind, for which others may be waiting. */
static void register_anew(struct racer *racer, uint32_t dest)
{
    OK(RtmLockDestination(racer->entity, dests[dest], TRUE, TRUE));
    OK(RtmDeregisterEntity(racer->entity));
    racer->departed = racer->entity;
    enrol(racer);
}

static void blow(uint32_t number)
{
    static const struct {
        uint32_t percent;
        void (*act)(struct racer *racer, uint32_t dest);
    } actions[] = {
        {30, add_or_delete},        {18, add_fleeting_route}, {15, edit_in_place},
        {15, increment_under_lock}, {8, read_under_lock},     {5, enumerate},
        {5, invoke_a_rival},        {2, subscribe_anew},      {2, register_anew},
    };
    struct racer *racer = &racers[number];

    for (uint32_t step = 0; step < STEPS_IN_A_GUST; step++) {
        uint32_t draw = random_below(&racer->random, 100);
        size_t chosen = 0;

        while (draw >= actions[chosen].percent)
            draw -= actions[chosen++].percent;
        actions[chosen].act(racer, random_below(&racer->random, DESTS));
    }
}

static ULONG lowest_lasting_metric(uint32_t dest)
{
    ULONG lowest = ANCHOR_METRIC + dest;

    for (size_t i = 0; i < RACERS; i++)
        if (racers[i].routes[dest] && racers[i].metrics[dest] < lowest)
            lowest = racers[i].metrics[dest];
    return lowest;
}

static void await_calm(void)
{
    uint32_t lost_increments = 0;

    for (uint32_t dest = 0; dest < DESTS; dest++) {
        AWAIT(best_metric(dests[dest], RTM_BEST_PROTOCOL, UCAST) == lowest_lasting_metric(dest));
        for (size_t i = 0; i < RACERS; i++)
            AWAIT(racers[i].best_seen[dest] == lowest_lasting_metric(dest));
        lost_increments -= counters[dest];
    }
    for (size_t i = 0; i < RACERS; i++)
        lost_increments += racers[i].increments;
    EXPECT_EQ(lost_increments, 0);
}

INFERRED(eight_threads_that_do_everything_at_once_lose_no_change_expiry_or_reference)
{
    for (uint32_t dest = 0; dest < DESTS; dest++) {
        addresses[dest] = parse_prefix(numbered_prefix(dest).chars);
        dests[dest] = dest_of(ADD(numbered_prefix(dest).chars, .metric = ANCHOR_METRIC + dest));
        counters[dest] = 0;
    }
    for (size_t i = 0; i < RACERS; i++) {
        racers[i] = (struct racer){.random = {i + family * RACERS}};
        enrol(&racers[i]);
    }
    expiries = 0;
    for (uint32_t gust = rounds(20); gust > 0; gust--) {
        run_threads(blow);
        await_calm();
    }
    EXPECT(expiries > 0);

    for (size_t i = 0; i < RACERS; i++)
        OK(RtmDeregisterEntity(racers[i].entity));
    for (size_t dest = 0; dest < DESTS; dest++)
        EXPECT_EQ(count_references(dests[dest]), 1);
    expect_no_thread_left();
}
