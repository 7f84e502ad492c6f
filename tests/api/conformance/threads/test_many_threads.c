/* Seeded random work on many threads, whose outcome is the same however they interleave. */
#include "harness/suite.h"

enum {
    WORKERS = 6,
    DESTS = 16,
    STEPS = 1500
};

struct worker {
    RTM_ENTITY_HANDLE entity;
    RTM_NOTIFY_HANDLE notify;
    RTM_ROUTE_HANDLE routes[DESTS];
    ULONG metrics[DESTS];
    struct random random;
    unsigned increments;
};

static struct worker workers[WORKERS];
/* The best metric of each destination, as the change callback of `self` last saw it. */
static atomic_uint mirrored[DESTS];
/* Guarded by the lock on the staged destination alone. */
static unsigned counter;

static DWORD mirror_changes(const struct event *event)
{
    RTM_DEST_INFO records[4];
    UINT count = COUNT_OF(records);

    /* One batch only: the manager must call again for the rest. */
    RtmGetChangedDests(self, event->context1, &count, records);
    for (size_t i = 0; i < count; i++)
        mirrored[number_of_prefix(&records[i].DestAddress)] =
            metric_of(view_in(&records[i], 0).route);
    OK(RtmReleaseChangedDests(self, event->context1, count, records));
    return NO_ERROR;
}

static void enrol_worker(struct worker *worker)
{
    memset(worker->routes, 0, sizeof worker->routes);
    memset(worker->metrics, 0, sizeof worker->metrics);
    worker->entity = JOIN(THIRD_PROTOCOL, .protocol_instance = (ULONG)(worker - workers));
    OK(RtmRegisterForChangeNotification(worker->entity, UCAST,
                                        RTM_CHANGE_TYPE_ALL | RTM_NOTIFY_ONLY_MARKED_DESTS, NULL,
                                        &worker->notify));
}

static void add_or_delete(struct worker *worker, unsigned dest)
{
    if (worker->routes[dest]) {
        delete_route(worker->entity, worker->routes[dest]);
        worker->routes[dest] = NULL;
        worker->metrics[dest] = 0;
    } else {
        worker->metrics[dest] = 1 + random_below(&worker->random, 1000);
        worker->routes[dest] = ADD(numbered_prefix(dest).chars, .owner = worker->entity,
                                   .metric = worker->metrics[dest], .lifetime = AN_HOUR);
    }
}

/* Under the lock no other thread can change the destination, so the status is certain. */
static void edit_mark_and_ignore(struct worker *worker, unsigned dest)
{
    RTM_ENTITY_HANDLE entity = worker->entity;
    RTM_ROUTE_INFO *stored = NULL;
    BOOL marked = (BOOL)random_below(&worker->random, 2);
    BOOL pending = FALSE;

    OK(RtmLockRoute(entity, worker->routes[dest], TRUE, TRUE, &stored));
    RTM_DEST_HANDLE handle = stored->DestHandle;
    OK(RtmLockDestination(entity, handle, TRUE, TRUE));
    OK(RtmMarkDestForChangeNotification(entity, worker->notify, handle, marked));
    OK(RtmIgnoreChangedDests(entity, worker->notify, 1, &handle));
    stored->PrefInfo.Metric = ++worker->metrics[dest];
    OK(RtmUpdateAndUnlockRoute(entity, worker->routes[dest], INFINITE, NULL, 0, NULL, NULL));
    OK(RtmGetChangeStatus(entity, worker->notify, handle, &pending));
    EXPECT_EQ(pending, marked);
    OK(RtmLockDestination(entity, handle, TRUE, FALSE));
}

static void increment_under_lock(struct worker *worker)
{
    OK(RtmLockDestination(worker->entity, stage.dest, TRUE, TRUE));
    unsigned value = counter;
    longest_match("100.0.1.1/32", UCAST);
    counter = value + 1;
    OK(RtmLockDestination(worker->entity, stage.dest, TRUE, FALSE));
    worker->increments++;
}

static DWORD work(void)
{
    struct worker *worker = &workers[stage.arrived++];

    enrol_worker(worker);
    AWAIT(stage.arrived == WORKERS);
    for (unsigned step = 0; step < STEPS; step++) {
        unsigned dest = random_below(&worker->random, DESTS);
        unsigned action = random_below(&worker->random, 100);

        if (action < 45 || !worker->routes[dest]) {
            add_or_delete(worker, dest);
        } else if (action < 70) {
            edit_mark_and_ignore(worker, dest);
        } else if (action < 90) {
            increment_under_lock(worker);
        } else if (action < 99) {
            EXPECT(
                strstr(list_dests(UCAST, RTM_ENUM_START, NULL).chars, numbered_prefix(dest).chars));
        } else {
            OK(leave(worker->entity));
            enrol_worker(worker);
        }
    }
    return NO_ERROR;
}

static ULONG lowest_metric(unsigned dest)
{
    ULONG lowest = 0;

    for (size_t i = 0; i < WORKERS; i++) {
        ULONG metric = workers[i].metrics[dest];
        if (metric != 0 && (lowest == 0 || metric < lowest))
            lowest = metric;
    }
    return lowest;
}

INFERRED(a_watcher_ends_up_with_the_best_routes_that_many_threads_left)
{
    struct task *tasks[WORKERS];
    unsigned increments = 0;

    counter = 0;
    for (size_t dest = 0; dest < DESTS; dest++)
        mirrored[dest] = 0;
    for (uint32_t i = 0; i < WORKERS; i++)
        workers[i] = (struct worker){.random = {i}};
    stage.dest = dest_of(ADD(HERE));
    react(self, RTM_CHANGE_NOTIFICATION, mirror_changes);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);

    for (size_t i = 0; i < WORKERS; i++)
        tasks[i] = start_task(work);
    for (size_t i = 0; i < WORKERS; i++)
        EXPECT_EQ(finish_task(tasks[i]), NO_ERROR);
    for (size_t i = 0; i < WORKERS; i++)
        increments += workers[i].increments;
    EXPECT_EQ(counter, increments);
    for (unsigned dest = 0; dest < DESTS; dest++)
        AWAIT(mirrored[dest] == lowest_metric(dest));
    OK(RtmDeregisterFromChangeNotification(self, notify));
}

static DWORD come_and_go(void)
{
    ULONG number = stage.arrived++;

    for (unsigned round = 0; round < 300; round++) {
        RTM_ENTITY_HANDLE entity = JOIN(THIRD_PROTOCOL, .protocol_instance = number, .instance = 9);
        RTM_NOTIFY_HANDLE notify = NULL;

        OK(RtmRegisterForChangeNotification(entity, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &notify));
        ADD(HERE, .owner = entity, .lifetime = 1);
        OK(leave(entity));
        FAILS(RtmDeregisterFromChangeNotification(entity, notify), ERROR_INVALID_HANDLE);
    }
    return NO_ERROR;
}

INFERRED(a_table_may_come_and_go_under_several_threads)
{
    struct task *tasks[] = {start_task(come_and_go), start_task(come_and_go),
                            start_task(come_and_go)};

    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        EXPECT_EQ(finish_task(tasks[i]), NO_ERROR);
    OK(leave(self));
    self = JOIN(SELF_PROTOCOL, .instance = 9);
    EXPECT_TEXT(all_routes(), "");
}
