/* Observes the links and the RIB. rows.c tells of the run's rows itself. */
#include "rtm-run/iphelper/notify.h"

#include <linux/rtnetlink.h>

#include "rtm-run/base/loop.h"
#include "rtm-run/iphelper/interfaces.h"

static void take_link(struct links_observer *observer, struct link *link, enum helper_change change)
{
    struct helper *helper = OWNER_OF(observer, struct helper, links_observer);

    if (change == HELPER_DELETED)
        rows_forget_link(&helper->rows, link);
    else
        rows_follow_link(&helper->rows, link);
    for (enum family family = 0; family <= last_family(helper) && !LIST_EMPTY(&helper->subscribers);
         family++) {
        const struct helper_interface interface = interface_describe(helper, link, family);

        subscribers_tell(&helper->subscribers, HELPER_INTERFACE, change, &interface);
    }
}

static void take_address(struct links_observer *observer, const struct link *link,
                         const struct link_address *address, enum helper_change change)
{
    struct helper *helper = OWNER_OF(observer, struct helper, links_observer);
    const struct helper_address item = {address->own, address->subnet.length, address->tentative,
                                        link->index};

    subscribers_tell(&helper->subscribers, HELPER_ADDRESS, change, &item);
    if (change == HELPER_ADDED)
        rows_follow_address(&helper->rows, link, &address->own);
}

static void take_candidate(struct rib_observer *observer, enum control_event event,
                           const struct entry *entry, const struct candidate *candidate)
{
    struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);
    struct helper_route route;

    if (!candidate || !is_foreign(candidate))
        return;
    rows_follow_others(&helper->rows, entry);
    if (LIST_EMPTY(&helper->subscribers) || candidate->kernel_table != RT_TABLE_MAIN ||
        candidate->hidden)
        return;
    for (uint32_t i = 0; i < candidate->action->path_count; i++) {
        if (view_describe_path(&helper->kernel->links, &entry->prefix, &candidate->action->paths[i],
                               candidate->metric, candidate->kernel_protocol, &route))
            rows_tell_of_key(&helper->rows, &route,
                             event == CONTROL_OFFERED ? HELPER_ADDED : HELPER_DELETED);
    }
}

/* Tells of the paths that the first action shows and the second does not. */
static void tell_difference(const struct helper *helper, const struct entry *entry,
                            const struct action *action, const struct action *other,
                            enum helper_change change)
{
    const struct kernel *kernel = helper->kernel;
    const struct placement *placement = &kernel->tenure.placement;
    struct helper_route route;

    for (uint32_t i = 0; view_shows_installed(kernel, entry, action) && i < action->path_count;
         i++) {
        if (!(view_shows_installed(kernel, entry, other) &&
              action_has_path(other, &action->paths[i])) &&
            view_describe_path(&kernel->links, &entry->prefix, &action->paths[i],
                               metric_of(placement, &entry->prefix, action), placement->protocol,
                               &route))
            rows_tell_of_key(&helper->rows, &route, change);
    }
}

static void take_installed(struct rib_observer *observer, const struct entry *entry,
                           const struct action *before)
{
    const struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);

    if (LIST_EMPTY(&helper->subscribers))
        return;
    tell_difference(helper, entry, before, entry->installed, HELPER_DELETED);
    tell_difference(helper, entry, entry->installed, before, HELPER_ADDED);
}

void notify_follow_links(struct helper *helper)
{
    helper->links_observer = (struct links_observer){take_link, take_address};
    helper->kernel->links.observer = &helper->links_observer;
}

void notify_follow_routes(struct helper *helper)
{
    if (helper->observes_rib)
        return;
    helper->rib_observer =
        (struct rib_observer){.notice = take_candidate, .installed = take_installed};
    LIST_INSERT_HEAD(&helper->kernel->rib->observers, &helper->rib_observer, link);
    helper->observes_rib = true;
}
