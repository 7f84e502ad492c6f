/* The MTU and forwarding are the kernel's. The metric and the rest last for the run. */
#include "rtm-run/iphelper/helper.h"

#include <string.h>

static bool is_forced_to_forward(const struct link *link, enum family family)
{
    return family == FAMILY_IPV6 &&
           setting_read((struct setting_key){SETTING_FORCED_FORWARDING, link->index}) != 0;
}

/* Unless the administrator forces a link, Linux forwards IPv6 on all links or on none. */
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
        .forwarding = settings_read(&helper->settings, forwarding_of(link, family)) != 0 ||
                      is_forced_to_forward(link, family),
        .ignores_default_routes = kept->ignores_defaults,
        .automatic_metric = !kept->has_metric,
        .metric = kept->metric,
        .mtu = mtu != 0 ? mtu : link->mtu,
    };

    memcpy(result.stored, kept->stored, sizeof result.stored);
    memcpy(result.linux_name, link->name, strnlen(link->name, sizeof result.linux_name));
    return result;
}

/* An own link goes with the run, so its MTU needs neither permission nor a way back. */
static enum helper_status set_mtu(struct helper *helper, const struct link *link,
                                  enum family family, uint32_t mtu)
{
    return is_own_link(link) ? iface_set_mtu(helper->table.ifaces, link, family, mtu)
                             : settings_change(&helper->settings,
                                               (struct setting_key){SETTING_MTU, link->index}, mtu);
}

static enum helper_status set_in_kernel(struct helper *helper, const struct link *link,
                                        const struct helper_interface *wanted)
{
    const struct setting_key forwarding =
        is_forced_to_forward(link, wanted->family)
            ? (struct setting_key){SETTING_FORCED_FORWARDING, link->index}
            : forwarding_of(link, wanted->family);
    struct settings *settings = &helper->settings;
    const uint32_t mtu_before =
        settings_read(settings, (struct setting_key){SETTING_MTU, link->index});
    enum helper_status status = settings_check(settings, forwarding, wanted->forwarding != 0);

    if (status == HELPER_DONE && wanted->mtu != 0)
        status = set_mtu(helper, link, wanted->family, wanted->mtu);
    if (status != HELPER_DONE)
        return status;
    status = settings_change(settings, forwarding, wanted->forwarding != 0);
    if (status != HELPER_DONE)
        set_mtu(helper, link, FAMILY_IPV4, mtu_before);
    return status;
}

/* The contests are only made due here, so the caller can still put the old metric back. */
static bool try_metric(struct helper *helper, struct interface_family *kept,
                       const struct helper_interface *wanted)
{
    const uint32_t before = kept->metric;

    kept->metric = wanted->automatic_metric ? 0 : helper_complete_metric(0, wanted->metric);
    return kept->metric == before || contests_note_metric(&helper->table.contests, wanted->family);
}

static void keep(struct helper *helper, struct link *link, const struct helper_interface *wanted)
{
    struct interface_family *kept = &link->interface->families[wanted->family];
    const bool did_ignore = kept->ignores_defaults;
    struct ledger_entry entry = {.frame = ledger_frame(HELPER_SET_INTERFACE, HELPER_INTERFACE)};

    kept->has_metric = !wanted->automatic_metric;
    kept->ignores_defaults = wanted->ignores_default_routes != 0;
    memcpy(kept->stored, wanted->stored, sizeof kept->stored);
    entry.interface = *wanted;
    ledger_write(&helper->table.ledger, &kept->slot, entry);
    rows_follow_link(&helper->rows, link);
    if (kept->ignores_defaults != did_ignore)
        defaults_follow_link(&helper->table, link, wanted->family);
}

enum helper_status interface_set(struct helper *helper, struct link *link,
                                 const struct helper_interface *wanted)
{
    const enum family family = wanted->family;
    const struct helper_interface before = interface_describe(helper, link, family);
    struct interface_family *kept = &interface_of(link)->families[family];

    if (wanted->ignores_default_routes && !kept->ignores_defaults &&
        !defaults_may_be_ignored(&helper->table, link, family))
        return HELPER_NOT_ALLOWED;

    const enum helper_status status =
        try_metric(helper, kept, wanted) ? set_in_kernel(helper, link, wanted) : HELPER_NOT_ALLOWED;

    if (status != HELPER_DONE) {
        kept->metric = before.metric;
        return status;
    }
    keep(helper, link, wanted);

    const struct helper_interface after = interface_describe(helper, link, family);

    if (memcmp(&before, &after, sizeof after) != 0)
        subscribers_tell(&helper->table.subscribers, HELPER_INTERFACE, HELPER_ALTERED, &after);
    return HELPER_DONE;
}

bool interface_take_over(struct helper *helper, const struct ledger_entry *entry)
{
    const struct helper_interface *wanted = &entry->interface;
    struct link *link = links_find(&helper->table.kernel->links, wanted->index);
    struct interface_family *kept = link ? &interface_of(link)->families[wanted->family] : NULL;

    if (!kept || kept->slot != 0)
        return false;
    kept->slot = entry->slot;
    if (!try_metric(helper, kept, wanted))
        kept->metric = 0;
    keep(helper, link, wanted);
    return true;
}

void interface_forget(struct helper *helper, struct link *link)
{
    rows_forget_link(&helper->rows, link);
    defaults_forget_link(&helper->table, link);
    for (enum family family = 0; link->interface && family < FAMILY_COUNT; family++) {
        ledger_erase(&helper->table.ledger, &link->interface->families[family].slot);
        ARRAY_CLEAR(&link->interface->families[family].unimplied);
    }
    free(link->interface);
    link->interface = NULL;
}
