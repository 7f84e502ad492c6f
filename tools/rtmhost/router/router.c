/* Keeps state.protocols, and sends each protocol a new plan whenever the state changes. */
#include "rtmhost/router/router.h"

#include "rtmhost/proto/thread.h"
#include "rtmhost/routes/own_routes.h"
#include "rtmhost/routes/state.h"

static SRWLOCK control_lock = SRWLOCK_INIT;

/* Held from a change of the state until its plans are posted, and never while waiting for them. */
static SRWLOCK change_lock = SRWLOCK_INIT;

void router_lock(void)
{
    AcquireSRWLockExclusive(&control_lock);
}

void router_unlock(void)
{
    ReleaseSRWLockExclusive(&control_lock);
}

static const struct protocol_config *config_of(const struct protocol *protocol)
{
    return config_find_protocol(&state.config, protocol->family, protocol->id);
}

static void post_plan(struct protocol *protocol, bool reloaded)
{
    const struct protocol_config *config = config_of(protocol);

    if (config && protocol->phase != PHASE_STOPPED)
        driver_post_plan(protocol,
                         &(struct plan){protocol_config_copy(config),
                                        interfaces_copy(&state.interfaces),
                                        state.routing != &state.config},
                         reloaded);
}

/* Routes first: a protocol that hears of an address finds its subnet in the table. */
static void publish_and_unlock(bool reloaded)
{
    own_routes_update();
    for (size_t i = 0; i < state.protocols.count; i++)
        post_plan(state.protocols.at[i], reloaded);
    ReleaseSRWLockExclusive(&change_lock);
}

void router_set_interfaces(const struct interfaces *interfaces)
{
    AcquireSRWLockExclusive(&change_lock);
    state_set_interfaces(interfaces);
    publish_and_unlock(false);
}

struct protocol *router_find(enum family family, uint32_t id)
{
    for (size_t i = 0; i < state.protocols.count; i++) {
        struct protocol *protocol = state.protocols.at[i];

        if (protocol->family == family && protocol->id == id && protocol->phase != PHASE_STOPPED)
            return protocol;
    }
    return NULL;
}

static struct protocol *enrol(const struct protocol_config *config)
{
    struct protocol *protocol = driver_create(config);

    AcquireSRWLockExclusive(&change_lock);
    state_add_protocol(protocol);
    post_plan(protocol, false);
    ReleaseSRWLockExclusive(&change_lock);
    return protocol;
}

static void strike_off(enum family family, uint32_t id)
{
    AcquireSRWLockExclusive(&change_lock);
    state_remove_protocol(family, id);
    ReleaseSRWLockExclusive(&change_lock);
}

static bool lead_to(struct protocol *protocol, enum goal goal)
{
    driver_post_goal(protocol, goal);
    return driver_await(protocol, BLOCKED_SECONDS);
}

static void lead_all_to(enum goal goal)
{
    for (size_t i = 0; i < state.protocols.count; i++)
        lead_to(state.protocols.at[i], goal);
}

bool router_start(void)
{
    bool any_left = state.config.protocols.count == 0;

    for (size_t i = 0; i < state.config.protocols.count; i++)
        enrol(&state.config.protocols.at[i]);
    for (enum goal goal = GOAL_STARTED; goal <= GOAL_RUNNING; goal++)
        lead_all_to(goal);
    for (size_t i = 0; i < state.protocols.count; i++) {
        const struct protocol *protocol = state.protocols.at[i];

        any_left |= protocol->phase != PHASE_STOPPED || !protocol->failed;
    }
    return any_left;
}

static bool await_stop(const struct protocol *protocol)
{
    if (driver_await(protocol, STOP_SECONDS))
        return true;
    protocol_say(protocol, LOG_ERROR, "it does not return from %s; giving up",
                 watch_call(&protocol->watch).text);
    return false;
}

bool router_stop(void)
{
    bool faultless = true;

    lead_all_to(GOAL_UNBOUND);
    lead_all_to(GOAL_STOPPED);
    for (size_t i = 0; i < state.protocols.count; i++)
        faultless &= await_stop(state.protocols.at[i]) && !state.protocols.at[i]->failed;
    return faultless;
}

DWORD router_launch(const struct protocol_config *config)
{
    strike_off(config->family, config->id);

    struct protocol *protocol = enrol(config);
    if (!lead_to(protocol, GOAL_RUNNING))
        return ERROR_TIMEOUT;
    if (protocol->phase == PHASE_STOPPED)
        strike_off(config->family, config->id);
    return protocol->failed ? ERROR_CAN_NOT_COMPLETE : NO_ERROR;
}

DWORD router_retire(struct protocol *protocol)
{
    const bool had_failed = protocol->failed;

    driver_post_goal(protocol, GOAL_STOPPED);
    if (!await_stop(protocol))
        return ERROR_TIMEOUT;
    strike_off(protocol->family, protocol->id);
    return protocol->failed && !had_failed ? ERROR_CAN_NOT_COMPLETE : NO_ERROR;
}

/* Returns the first refusal. */
static DWORD await_protocols(void)
{
    DWORD refusal = NO_ERROR;

    for (size_t i = 0; i < state.protocols.count; i++) {
        const struct protocol *protocol = state.protocols.at[i];

        driver_await(protocol, BLOCKED_SECONDS);
        if (refusal == NO_ERROR)
            refusal = protocol->refusal;
    }
    return refusal;
}

static bool has_changed(const struct protocol *protocol, const struct config *other)
{
    const struct protocol_config *old = config_find_protocol(other, protocol->family, protocol->id);
    const struct protocol_config *new = config_of(protocol);

    return old && new && !protocol_config_equal(old, new);
}

/* A reload answers for the whole configuration, and an edit only for what it has changed. */
static enum verdict verdict_on(const struct protocol *protocol, const struct config *before,
                               enum change change)
{
    const bool is_stopped = protocol->phase == PHASE_STOPPED;

    if (!config_of(protocol) ||
        (change == CHANGE_EDIT && (is_stopped || !has_changed(protocol, before))))
        return VERDICT_APPLIED;
    if (!driver_is_behind(protocol))
        return protocol->incomplete && !is_stopped && change == CHANGE_RELOAD ? VERDICT_INCOMPLETE
                                                                              : VERDICT_APPLIED;
    if (is_stopped) {
        protocol_say(protocol, LOG_ERROR, "it is not running, so its new settings take a restart");
        return VERDICT_STOPPED;
    }
    protocol_say(protocol, LOG_ERROR, "its new settings wait until it returns from %s",
                 watch_call(&protocol->watch).text);
    return VERDICT_PENDING;
}

/* The protocols' data goes on trial first, so that a refusal disturbs no static route. */
struct outcome router_reconfigure(struct config *config, enum change change)
{
    struct outcome outcome = {VERDICT_APPLIED, NO_ERROR};

    AcquireSRWLockExclusive(&change_lock);
    state_swap_config(config, true);
    for (size_t i = 0; i < state.protocols.count; i++) {
        state.protocols.at[i]->refusal = NO_ERROR;
        post_plan(state.protocols.at[i], change == CHANGE_RELOAD);
    }
    ReleaseSRWLockExclusive(&change_lock);
    outcome.refusal = await_protocols();

    AcquireSRWLockExclusive(&change_lock);
    if (outcome.refusal != NO_ERROR) {
        outcome.verdict = VERDICT_REFUSED;
        state_swap_config(config, false);
    }
    state_end_trial();
    publish_and_unlock(false);
    for (size_t i = 0; i < state.protocols.count; i++) {
        struct protocol *protocol = state.protocols.at[i];

        /* One that has stopped never saw the trial, so undoing that is no change for it. */
        if (has_changed(protocol, config) &&
            (outcome.verdict != VERDICT_REFUSED || protocol->phase != PHASE_STOPPED))
            driver_note_change(protocol);
    }
    await_protocols();

    for (size_t i = 0; outcome.verdict != VERDICT_REFUSED && i < state.protocols.count; i++) {
        const enum verdict verdict = verdict_on(state.protocols.at[i], config, change);

        if (verdict > outcome.verdict)
            outcome.verdict = verdict;
    }
    config_free(config);
    return outcome;
}

/* A mistyped name looks like an interface that does not exist yet, so each is reported. */
static void report_missing_interfaces(const struct protocol *protocol,
                                      const struct protocol_config *config)
{
    if (config->interfaces.count == 0 && protocol->calls.pfnAddInterface &&
        !(protocol->calls.fSupportedFunctionality & RF_ADD_ALL_INTERFACES))
        protocol_say(protocol, LOG_WARNING,
                     "it has no interfaces: give it 'interface' lines in a --config file");
    for (size_t i = 0; i < config->interfaces.count; i++) {
        const struct interface_config *entry = &config->interfaces.at[i];

        if (entry->origin != ORIGIN_WILDCARD && !entry->withheld &&
            !interfaces_find_named(&state.interfaces, &entry->name))
            protocol_say(protocol, LOG_WARNING, "it waits for interface %s", entry->name.text);
    }
}

void router_report_waiting(void)
{
    AcquireSRWLockExclusive(&change_lock);
    own_routes_report_waiting();
    for (size_t i = 0; i < state.protocols.count; i++) {
        const struct protocol *protocol = state.protocols.at[i];
        const struct protocol_config *config = config_of(protocol);

        if (config && protocol_is_live(protocol))
            report_missing_interfaces(protocol, config);
    }
    ReleaseSRWLockExclusive(&change_lock);
}
