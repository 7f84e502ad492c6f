/* Observes the links and the RIB. rows.c tells of the run's rows itself. */

#include "rtm-run/base/loop.h"
#include "rtm-run/iphelper/helper.h"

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

static void take_route(struct rib_observer *observer, enum control_event event,
                       const struct dest *dest, const struct route *route)
{
    struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);
    struct helper_route item;

    if (!route || !is_foreign(route))
        return;
    rows_follow_others(&helper->rows, dest);
    if (LIST_EMPTY(&helper->subscribers) || route->kernel_table != RT_TABLE_MAIN || route->hidden)
        return;
    for (uint32_t i = 0; i < route->nexthops->count; i++) {
        if (view_describe_nexthop(&helper->kernel->links, &dest->prefix, &route->nexthops->at[i],
                                  route->metric, route->kernel_protocol, &item))
            rows_tell_of_key(&helper->rows, &item,
                             event == CONTROL_OFFERED ? HELPER_ADDED : HELPER_DELETED);
    }
}

/* Tells of each next hop that `nexthops` shows and `other` does not. */
static void tell_difference(const struct helper *helper, const struct dest *dest,
                            const struct nexthops *nexthops, const struct nexthops *other,
                            enum helper_change change)
{
    const struct kernel *kernel = helper->kernel;
    const struct krt_params *params = &kernel->owner.params;
    struct helper_route item;

    for (uint32_t i = 0; view_shows_installed(kernel, dest, nexthops) && i < nexthops->count; i++) {
        if (!(view_shows_installed(kernel, dest, other) &&
              nexthops_include(other, &nexthops->at[i])) &&
            view_describe_nexthop(&kernel->links, &dest->prefix, &nexthops->at[i],
                                  metric_of(params, &dest->prefix, nexthops), params->protocol,
                                  &item))
            rows_tell_of_key(&helper->rows, &item, change);
    }
}

static void take_installed(struct rib_observer *observer, const struct dest *dest,
                           const struct nexthops *before)
{
    const struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);

    if (LIST_EMPTY(&helper->subscribers))
        return;
    tell_difference(helper, dest, before, dest->installed, HELPER_DELETED);
    tell_difference(helper, dest, dest->installed, before, HELPER_ADDED);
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
    helper->rib_observer = (struct rib_observer){.notice = take_route, .installed = take_installed};
    LIST_INSERT_HEAD(&helper->kernel->rib->observers, &helper->rib_observer, link);
    helper->observes_rib = true;
}
