#include "rtm-run/iphelper/link_settings.h"

#include <errno.h>

static enum helper_status refuse(const struct settings *settings, struct setting_key key,
                                 uint32_t value, const char *reason)
{
    if (rate_limit_admit(&settings->kernel->rate_limit))
        say("a program may not set %s to %u: %s", setting_name(key).chars, value, reason);
    return HELPER_NOT_ALLOWED;
}

enum helper_status settings_check(const struct settings *settings, struct setting_key key,
                                  uint32_t value)
{
    if (value == settings_read(settings, key))
        return HELPER_DONE;
    if (key.setting == SETTING_FORCED_FORWARDING)
        return refuse(settings, key, value, "the administrator has forced that link to forward");
    if (key.setting == SETTING_MTU && (value < LEAST_IPV6_MTU || value > MAX_ORIGINAL))
        return HELPER_BAD_MTU;
    if (key.setting == SETTING_MTU && !settings->kernel->rib->options->allows_mtu)
        return refuse(settings, key, value, "that takes --allow mtu");
    if (is_forwarding(key.setting) && !settings->kernel->rib->options->allows_forwarding)
        return refuse(settings, key, value, "that takes --allow forwarding");
    if (is_forwarding(key.setting) && value == 0 && settings_original(settings, key) != 0)
        return refuse(settings, key, value, "it was on before, and others may depend on it");
    if (is_forwarding(key.setting) && value == 0 && settings_other_run_holds(settings, key))
        return refuse(settings, key, value, "another rtm-run holds it on");
    if (settings_original(settings, key) > MAX_ORIGINAL)
        return refuse(settings, key, value, "its value now is too large to be written down");
    return HELPER_DONE;
}

enum helper_status settings_change(struct settings *settings, struct setting_key key,
                                   uint32_t value)
{
    const enum helper_status status = settings_check(settings, key, value);
    /* Forwarding that is on already may be another run's, and must not end with that. */
    const bool is_to_be_held = is_forwarding(key.setting) && value != 0 &&
                               settings->kernel->rib->options->allows_forwarding;

    if (status != HELPER_DONE || (value == settings_read(settings, key) && !is_to_be_held))
        return status;
    if (settings_alter(settings, key, value))
        return HELPER_DONE;
    return key.setting == SETTING_MTU && (errno == EINVAL || errno == ERANGE)
               ? HELPER_BAD_MTU
               : refuse(settings, key, value, last_error());
}
