/* Callbacks that block, call back in, or end their own entity, over and over on eight threads. */
#include <stdlib.h>

#include "api/races/races.h"

/* What a client frees as soon as the library has promised to call it no more. */
struct client_state {
    uint32_t plain_calls; /* no atomic: callbacks of one entity are ordered */
    atomic_uint calls;
    atomic_uint deregistrations;
    atomic_bool over;
    bool dawdles;
    void (*react)(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE notify, struct client_state *state);
};

static DWORD WINAPI on_change(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *notify,
                              void *context)
{
    struct client_state *state = context;

    if (type == RTM_CHANGE_NOTIFICATION)
        state->react(entity, notify, state);
    return ERROR_NOT_SUPPORTED;
}

static RTM_ENTITY_HANDLE enrol(uint32_t number, uint32_t instance, RTM_EVENT_CALLBACK callback)
{
    RTM_ENTITY_INFO identity = {.RtmInstanceId = (USHORT)instance, .AddressFamily = family};
    RTM_ENTITY_HANDLE entity = NULL;
    RTM_REGN_PROFILE limits;

    identity.EntityId.EntityInstanceId = number;
    OK(RtmRegisterEntity(&identity, NULL, callback, FALSE, &limits, &entity));
    return entity;
}

static RTM_NOTIFY_HANDLE watch(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_FLAGS flags, void *context)
{
    RTM_NOTIFY_HANDLE notify = NULL;

    OK(RtmRegisterForChangeNotification(entity, UCAST, flags, context, &notify));
    return notify;
}

static DWORD announce(RTM_ENTITY_HANDLE entity, uint32_t dest, ULONG metric, ULONG lifetime)
{
    RTM_ROUTE_INFO route = {.PrefInfo.Metric = metric, .BelongsToViews = UCAST};

    return RtmAddRouteToDest(entity, NULL, NET(numbered_prefix(dest).chars), &route, lifetime, NULL,
                             0, NULL, NULL);
}

static void deregister_once(RTM_ENTITY_HANDLE entity, struct client_state *state)
{
    const DWORD result = RtmDeregisterEntity(entity);

    EXPECT(result == NO_ERROR || result == ERROR_INVALID_HANDLE);
    state->deregistrations += result == NO_ERROR;
}

static void deregister_in_callback(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE notify,
                                   struct client_state *state)
{
    (void)notify;
    state->calls++;
    /* Gives the other thread a chance to be first, and to be waiting for this one. */
    if (state->dawdles)
        sleep_ms(2);
    deregister_once(entity, state);
    state->over = true;
}

/* Pairs of threads share a table, so that some deregistrations end it and some do not. */
static void race_the_callback_to_deregister(uint32_t number)
{
    for (uint32_t round = rounds(20); round > 0; round--) {
        struct client_state state = {.react = deregister_in_callback, .dawdles = round % 4 == 0};
        RTM_ENTITY_HANDLE entity = enrol(number, 1 + number / 2, on_change);

        watch(entity, RTM_CHANGE_TYPE_ALL, &state);
        /* The partner's change may have been the end of it already. */
        const DWORD added = announce(entity, number, 1, round % 3);
        EXPECT(added == NO_ERROR || state.calls > 0);
        if (round % 2 == 0)
            AWAIT(state.calls > 0);
        deregister_once(entity, &state);
        AWAIT(state.calls == 0 || state.over);
        EXPECT_EQ(state.deregistrations, 1);
        EXPECT(state.calls <= 1);
    }
}

INFERRED_IPV4(of_a_callback_and_a_thread_that_deregister_its_entity_one_succeeds)
{
    run_threads(race_the_callback_to_deregister);
    expect_no_thread_left();
}

static void dawdle_and_cause_more(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE notify,
                                  struct client_state *state)
{
    (void)notify;
    state->calls++;
    if (state->plain_calls++ % 2 == 0)
        sleep_ms(1);
    OK(announce(entity, 0, state->plain_calls, 1));
    EXPECT(!state->over);
}

static void end_subscriptions_under_their_callbacks(uint32_t number)
{
    for (uint32_t round = rounds(20); round > 0; round--) {
        struct client_state *state = calloc(1, sizeof *state);
        RTM_ENTITY_HANDLE entity = enrol(number, 0, on_change);

        if (!state)
            abort();
        state->react = dawdle_and_cause_more;

        RTM_NOTIFY_HANDLE notify = watch(entity, RTM_CHANGE_TYPE_ALL, state);

        OK(announce(entity, 1, 1, INFINITE));
        AWAIT(state->calls >= round % 3);
        if (round % 2 == 0)
            OK(RtmDeregisterFromChangeNotification(entity, notify));
        else
            OK(RtmDeregisterEntity(entity));
        state->over = true;
        EXPECT_EQ(state->plain_calls, state->calls);
        if (round % 2 == 0)
            OK(RtmDeregisterEntity(entity));
        free(state);
    }
}

INFERRED_IPV4(a_context_may_be_freed_as_soon_as_its_subscription_or_entity_has_ended)
{
    run_threads(end_subscriptions_under_their_callbacks);
    expect_no_thread_left();
}

/* One baton goes round the entities, by change and by expiry in turn. Nothing else wakes them. */
static struct {
    RTM_ENTITY_HANDLE runners[RACERS];
    uint32_t legs_run;
    uint32_t legs_wanted;
    atomic_bool finished;
} relay;

static void pass_baton(void)
{
    const uint32_t leg = ++relay.legs_run;
    const uint32_t next = leg % RACERS;

    if (leg == relay.legs_wanted)
        relay.finished = true;
    else if (leg % 5 == 0)
        OK(announce(relay.runners[next], RACERS + leg, 1, 0));
    else
        OK(announce(relay.runners[next], next, leg, INFINITE));
}

static DWORD WINAPI take_baton(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, void *notify,
                               void *context)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    (void)context;
    if (type == RTM_CHANGE_NOTIFICATION) {
        OK(RtmGetChangedDests(entity, notify, &count, &record));
        OK(RtmReleaseChangedDests(entity, notify, count, &record));
    }
    if (type == RTM_CHANGE_NOTIFICATION || type == RTM_ROUTE_EXPIRED) {
        EXPECT(entity == relay.runners[relay.legs_run % RACERS]);
        pass_baton();
    }
    return ERROR_NOT_SUPPORTED;
}

INFERRED_IPV4(a_relay_of_callbacks_that_each_cause_the_next_never_stalls)
{
    memset(&relay, 0, sizeof relay);
    relay.legs_wanted = rounds(400);
    for (uint32_t i = 0; i < RACERS; i++) {
        RTM_ENTITY_HANDLE runner = relay.runners[i] = enrol(i, 0, take_baton);

        OK(RtmMarkDestForChangeNotification(runner,
                                            watch(runner, RTM_NOTIFY_ONLY_MARKED_DESTS, NULL),
                                            dest_of(ADD(numbered_prefix(i).chars)), TRUE));
    }
    pass_baton();
    AWAIT(relay.finished);
    for (size_t i = 0; i < RACERS; i++)
        OK(RtmDeregisterEntity(relay.runners[i]));
    expect_no_thread_left();
}

static void block_until_all_have_come(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE notify,
                                      struct client_state *state)
{
    (void)entity, (void)notify, (void)state;
    wait_at_gate();
}

/* Each round has a new table, whose threads must multiply as fast as the callbacks take them. */
INFERRED_IPV4(callbacks_that_all_block_at_once_stall_neither_each_other_nor_the_timers)
{
    struct client_state state = {.react = block_until_all_have_come};
    RTM_ENTITY_HANDLE entities[RACERS];

    for (uint32_t round = rounds(8); round > 0; round--) {
        fixture_teardown();
        reset_stage();
        self = JOIN(SELF_PROTOCOL, .no_callback = true);
        for (uint32_t i = 0; i < RACERS; i++)
            watch(entities[i] = enrol(i, 0, on_change), RTM_CHANGE_TYPE_ALL, &state);
        ADD(HERE);
        AWAIT(stage.arrived == RACERS);

        RTM_ROUTE_HANDLE fleeting = ADD(THERE, .lifetime = 1);

        AWAIT(is_deleted(fleeting));
        open_gate();
        for (size_t i = 0; i < RACERS; i++)
            OK(RtmDeregisterEntity(entities[i]));
    }
    expect_no_thread_left();
}

/* Tables end and begin under calls that still use the handles of their predecessors. */
static _Atomic(RTM_ENTITY_HANDLE) latest[RACERS];

static void use_what_others_are_ending(uint32_t number)
{
    for (uint32_t round = rounds(40); round > 0; round--) {
        RTM_ENTITY_HANDLE entity = enrol(number, 1 + round % 3, NULL);

        latest[number] = entity;
        for (uint32_t i = 0; i < RACERS; i++) {
            const DWORD result = announce(latest[i], i, round, i == round % 32 ? 0 : INFINITE);

            EXPECT(result == NO_ERROR || (result == ERROR_INVALID_HANDLE && i != number));
        }
        OK(RtmDeregisterEntity(entity));
    }
}

INFERRED(a_call_that_races_the_end_of_its_entity_or_table_succeeds_or_is_refused)
{
    run_threads(use_what_others_are_ending);
    expect_no_thread_left();
}
