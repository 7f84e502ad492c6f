/* Nothing changes until the whole new configuration has been read and checked. */
#include "rtmhost/router/reconfigure.h"

#include <wchar.h>

#include "rtmhost/config/validate.h"
#include "rtmhost/router/router.h"
#include "rtmhost/routes/state.h"

static bool needs_restart(const struct config *config)
{
    size_t count = 0;

    for (size_t i = 0; i < state.config.protocols.count; i++) {
        const struct protocol_config *before = &state.config.protocols.at[i];
        const struct protocol_config *after =
            config_find_protocol(config, before->family, before->id);

        if (before->is_retired)
            continue;
        count++;
        if (!after || wcscmp(before->dll, after->dll) != 0)
            return true;
    }
    return config->protocols.count != count || config->router_id != state.config.router_id;
}

/* Returns why the configuration cannot be used, or NULL. */
static const char *prepare(const struct config_sources *sources, struct config *config)
{
    static const char unchanged[] = "the configuration stays as it was";

    if (!config_load(sources, config))
        return unchanged;
    if (needs_restart(config))
        return "other protocols, DLLs or router id take a restart";
    return settings_settle(config, PURPOSE_RUN) ? NULL : unchanged;
}

bool reload(const struct config_sources *sources)
{
    static const char *const shortfalls[] = {
        [VERDICT_INCOMPLETE] = "a protocol still refuses some of its data",
        [VERDICT_STOPPED] = "a protocol is not running",
        [VERDICT_PENDING] = "a protocol is blocked",
    };
    struct config config;
    const char *obstacle = prepare(sources, &config);

    if (obstacle) {
        log_error("not reloaded: %s", obstacle);
        config_free(&config);
        return false;
    }

    const enum verdict verdict = router_reconfigure(&config, CHANGE_RELOAD).verdict;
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
