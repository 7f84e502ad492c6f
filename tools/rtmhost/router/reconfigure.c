/*
 * A new configuration goes on trial first: the protocols get their data while the old routes stay.
 * So a refusal, which brings the old configuration back, disturbs no static route.
 */

#include "rtmhost/config/sources.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/proto/thread.h"
#include "rtmhost/router/router.h"

/* From the best to the worst. With all but the last, the new configuration is in force. */
enum verdict {
    VERDICT_APPLIED,
    VERDICT_INCOMPLETE, /* a protocol goes without an interface */
    VERDICT_STOPPED,    /* there are new settings for a protocol that has stopped */
    VERDICT_PENDING,    /* a protocol is blocked, and has yet to hear of its new settings */
    VERDICT_REFUSED,
};

/* Returns the first refusal. */
static DWORD await_protocols(void)
{
    DWORD refusal = NO_ERROR;

    for (const struct protocol *protocol = protocols; protocol; protocol = protocol->next) {
        thread_await(protocol, BLOCKED_SECONDS);
        if (refusal == NO_ERROR)
            refusal = protocol->refusal;
    }
    return refusal;
}

static bool has_changed(const struct protocol *protocol, const struct config *before,
                        const struct config *after)
{
    const struct protocol_config *old =
        config_find_protocol(before, protocol->family, protocol->id);
    const struct protocol_config *new = config_find_protocol(after, protocol->family, protocol->id);

    return old && new && !protocol_config_equal(old, new);
}

/* A reload answers for the whole configuration, and an edit only for what it has changed. */
static enum verdict verdict_on(const struct protocol *protocol, const struct config *before,
                               const struct config *after, bool is_reload)
{
    const bool is_stopped = protocol->phase == PHASE_STOPPED;

    if (!config_find_protocol(after, protocol->family, protocol->id) ||
        (!is_reload && (is_stopped || !has_changed(protocol, before, after))))
        return VERDICT_APPLIED;
    if (!thread_is_behind(protocol))
        return protocol->incomplete && !is_stopped && is_reload ? VERDICT_INCOMPLETE
                                                                : VERDICT_APPLIED;
    if (is_stopped) {
        protocol_say(protocol, LOG_ERROR, "it is not running, so its new settings take a restart");
        return VERDICT_STOPPED;
    }
    protocol_say(protocol, LOG_ERROR, "its new settings wait until it returns from %s",
                 watch_call(&protocol->watch).text);
    return VERDICT_PENDING;
}

static enum verdict try_config(struct config *config, bool is_reload, DWORD *refusal)
{
    for (struct protocol *protocol = protocols; protocol; protocol = protocol->next)
        protocol->refusal = NO_ERROR;
    router_set_config(config, true, is_reload);

    struct state trial = state_hold();
    struct config *before = trial.routing;

    *refusal = await_protocols();
    router_set_config(*refusal == NO_ERROR ? config : before, false, false);
    for (struct protocol *protocol = protocols; protocol; protocol = protocol->next) {
        /* A protocol that has stopped never saw the trial, so undoing that is no change for it. */
        if (has_changed(protocol, before, config) &&
            (*refusal == NO_ERROR || protocol->phase != PHASE_STOPPED))
            thread_note_change(protocol);
    }
    await_protocols();

    enum verdict worst = *refusal == NO_ERROR ? VERDICT_APPLIED : VERDICT_REFUSED;
    for (const struct protocol *each = protocols; each && *refusal == NO_ERROR; each = each->next) {
        const enum verdict verdict = verdict_on(each, before, config, is_reload);

        if (verdict > worst)
            worst = verdict;
    }
    state_release(&trial);
    return worst;
}

DWORD reconfigure_edit(struct config *config)
{
    DWORD refusal = NO_ERROR;

    return try_config(config, false, &refusal) == VERDICT_PENDING ? ERROR_TIMEOUT : refusal;
}

static bool needs_restart(const struct config *config)
{
    const struct config *running = state_config();
    size_t count = 0;

    for (size_t i = 0; i < running->protocols.count; i++) {
        const struct protocol_config *before = &running->protocols.at[i];
        const struct protocol_config *after =
            config_find_protocol(config, before->family, before->id);

        if (before->is_retired)
            continue;
        count++;
        if (!after || wcscmp(before->dll, after->dll) != 0)
            return true;
    }
    return config->protocols.count != count || config->router_id != running->router_id;
}

/* Nothing changes until the whole new configuration has been read and checked. */
bool reconfigure_reload(void)
{
    static const char *const shortfalls[] = {
        [VERDICT_INCOMPLETE] = "a protocol still refuses some of its data",
        [VERDICT_STOPPED] = "a protocol is not running",
        [VERDICT_PENDING] = "a protocol is blocked",
    };
    struct config *config = config_load(state_config()->sources);
    const bool takes_restart = config && needs_restart(config);
    DWORD refusal = NO_ERROR;

    if (!config || takes_restart || !validate_config(config, PURPOSE_RUN)) {
        log_error("not reloaded: %s", takes_restart
                                          ? "other protocols, DLLs or router id take a restart"
                                          : "the configuration stays as it was");
        if (config)
            config_free(config);
        return false;
    }

    const enum verdict verdict = try_config(config, true, &refusal);
    if (verdict == VERDICT_REFUSED) {
        log_error("not reloaded: a protocol refused its part, so the old configuration is back");
        return false;
    }
    router_report_waiting();
    if (verdict == VERDICT_APPLIED)
        log_info("reloaded");
    else
        log_error("only partly reloaded: %s", shortfalls[verdict]);
    return verdict == VERDICT_APPLIED;
}
