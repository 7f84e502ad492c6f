/* The MTU and forwarding are the kernel's. The metric and the rest last for the run. */
#include "rtm-run/iphelper/helper.h"

#include <string.h>

/* Linux forwards IPv6 on all links or on none. */
static struct setting_key forwarding_of(const struct link *link, enum family family)
{
    return family == FAMILY_IPV4 ? (struct setting_key){SETTING_IPV4_FORWARDING, link->index}
                                 : (struct setting_key){SETTING_IPV6_FORWARDING, ALL_LINKS};
}

struct helper_interface interface_describe(const struct helper *helper, const struct link *link,
                                           enum family family)
{
    static const struct interface untouched;
    const struct interface_family *kept =
        &(link->interface ? link->interface : &untouched)->families[family];
    const uint32_t mtu =
        settings_read(&helper->settings, (struct setting_key){SETTING_MTU, link->index});
    struct helper_interface result = {
        .index = link->index,
        .family = (uint8_t)family,
        .connected = link_is_connected(link),
        .forwarding = settings_read(&helper->settings, forwarding_of(link, family)) != 0,
        .automatic_metric = !kept->has_metric,
        .metric = kept->metric,
        .mtu = mtu != 0 ? mtu : link->mtu,
    };

    memcpy(result.stored, kept->stored, sizeof result.stored);
    return result;
}

static enum helper_status set_in_kernel(struct settings *settings, const struct link *link,
                                        const struct helper_interface *wanted)
{
    const struct setting_key forwarding = forwarding_of(link, wanted->family);
    const struct setting_key mtu = {SETTING_MTU, link->index};
    const uint32_t mtu_before = settings_read(settings, mtu);
    enum helper_status status = settings_check(settings, forwarding, wanted->forwarding != 0);

    if (status == HELPER_DONE && wanted->mtu != 0)
        status = settings_change(settings, mtu, wanted->mtu);
    if (status != HELPER_DONE)
        return status;
    status = settings_change(settings, forwarding, wanted->forwarding != 0);
    if (status != HELPER_DONE)
        settings_change(settings, mtu, mtu_before);
    return status;
}

enum helper_status interface_set(struct helper *helper, struct link *link,
                                 const struct helper_interface *wanted)
{
    const enum family family = wanted->family;
    const struct helper_interface before = interface_describe(helper, link, family);
    const enum helper_status status = set_in_kernel(&helper->settings, link, wanted);

    if (status != HELPER_DONE)
        return status;

    struct interface_family *kept = &interface_of(link)->families[family];

    kept->has_metric = !wanted->automatic_metric;
    kept->metric = kept->has_metric ? helper_complete_metric(0, wanted->metric) : 0;
    memcpy(kept->stored, wanted->stored, sizeof kept->stored);
    if (kept->metric != before.metric)
        rows_follow_link(&helper->rows, link);

    const struct helper_interface after = interface_describe(helper, link, family);

    if (memcmp(&before, &after, sizeof after) != 0)
        subscribers_tell(&helper->subscribers, HELPER_INTERFACE, HELPER_ALTERED, &after);
    return HELPER_DONE;
}
