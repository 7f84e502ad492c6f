/* Observes the links and the RIB. rows.c tells of the run's rows itself. */

#include "rtm-run/iphelper/helper.h"
#include "rtm-run/iphelper/own_rows.h"

static void tell_of_implied_by_link(const struct helper *helper, const struct link *link,
                                    enum family family, enum helper_change change)
{
    struct helper_route rows[MAX_IMPLIED_ROWS];

    /* A link that is being deleted is still in the view. */
    for (uint32_t i = rows_implied_by_link(link->index, family, rows); i-- > 0;) {
        if (change == HELPER_DELETED)
            subscribers_tell(&helper->table.subscribers, HELPER_ROUTE, change, &rows[i]);
        else
            table_tell_of_key(&helper->table, &rows[i], change);
    }
}

static void take_link(struct links_observer *observer, struct link *link, enum helper_change change)
{
    struct helper *helper = OWNER_OF(observer, struct helper, links_observer);
    const struct subscribers *subscribers = &helper->table.subscribers;

    if (change == HELPER_DELETED)
        interface_forget(helper, link);
    else
        rows_follow_link(&helper->rows, link);
    for (enum family family = 0; family <= last_family(helper) && !LIST_EMPTY(subscribers);
         family++) {
        const struct helper_interface interface = interface_describe(helper, link, family);

        subscribers_tell(subscribers, HELPER_INTERFACE, change, &interface);
        if (change != HELPER_ALTERED)
            tell_of_implied_by_link(helper, link, family, change);
    }
    if (change == HELPER_DELETED) {
        dns_forget_link(helper->table.ifaces, link);
        helper->table.ifaces->note_deletion(helper->table.ifaces, link->index);
        iface_forget(link);
    }
}

static void take_address(struct links_observer *observer, const struct link *link,
                         const struct link_address *address, enum helper_change change)
{
    struct helper *helper = OWNER_OF(observer, struct helper, links_observer);
    struct helper_address item = address_describe(link, address);
    struct helper_route rows[MAX_IMPLIED_ROWS];

    subscribers_tell(&helper->table.subscribers, HELPER_ADDRESS, change, &item);
    if (change == HELPER_ADDED)
        rows_follow_address(&helper->rows, link, &address->own);
    if (change == HELPER_DELETED)
        address_forget(helper->table.ifaces, link, address);
    else
        rows_follow_link(&helper->rows, link);
    /* An address that has become tentative again has lost its rows. */
    item.tentative = item.tentative && change != HELPER_ALTERED;
    for (uint32_t i = rows_implied_by_address(&item, rows); i-- > 0;) {
        own_rows_imply(link, &rows[i].prefix);
        table_tell_of_key(&helper->table, &rows[i],
                          change == HELPER_DELETED ? HELPER_DELETED : HELPER_ADDED);
    }
}

/* Tells of each path of the machine's route that `other` lacks. `other` may be NULL. */
static void tell_of_paths(const struct helper *helper, struct walk route,
                          const struct nexthops *other, enum helper_change change)
{
    while (walk_next_path(&route)) {
        const struct helper_route row = walk_describe(&route);

        if (!(other && nexthops_include(other, &route.part->at[route.place])) &&
            !view_is_out_of_use(route.kernel, &row))
            table_tell_of_key(&helper->table, &row, change);
    }
}

static void take_route(struct rib_observer *observer, enum control_event event,
                       const struct dest *dest, const struct route *route)
{
    struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);

    contests_note(&helper->table.contests, dest, route);
    if (!route || !is_foreign(route))
        return;
    rows_follow_others(&helper->rows, dest);
    if (!LIST_EMPTY(&helper->table.subscribers) && route->kernel_table == RT_TABLE_MAIN)
        tell_of_paths(helper,
                      (struct walk){route->nexthops, route->metric, route->kernel_protocol,
                                    .kernel = helper->table.kernel, .dest = dest},
                      NULL, event == CONTROL_OFFERED ? HELPER_ADDED : HELPER_DELETED);
}

static void tell_difference(const struct helper *helper, const struct dest *dest,
                            const struct nexthops *nexthops, const struct nexthops *other,
                            enum helper_change change)
{
    const struct kernel *kernel = helper->table.kernel;
    const struct krt_params *params = &kernel->owner.params;

    if (view_shows_installed(kernel, dest, nexthops))
        tell_of_paths(helper,
                      (struct walk){nexthops, metric_of(params, &dest->prefix, nexthops),
                                    params->protocol, .kernel = kernel, .dest = dest},
                      view_shows_installed(kernel, dest, other) ? other : NULL, change);
}

static void take_installed(struct rib_observer *observer, const struct dest *dest,
                           const struct nexthops *before)
{
    struct helper *helper = OWNER_OF(observer, struct helper, rib_observer);

    contests_note(&helper->table.contests, dest, NULL);
    if (LIST_EMPTY(&helper->table.subscribers))
        return;
    tell_difference(helper, dest, before, dest->installed, HELPER_DELETED);
    tell_difference(helper, dest, dest->installed, before, HELPER_ADDED);
}

void notify_follow_links(struct helper *helper)
{
    helper->links_observer = (struct links_observer){take_link, take_address};
    helper->table.kernel->links.observer = &helper->links_observer;
}

void notify_follow_routes(struct helper *helper)
{
    if (helper->observes_rib)
        return;
    helper->rib_observer = (struct rib_observer){.notice = take_route, .installed = take_installed};
    LIST_INSERT_HEAD(&helper->table.kernel->rib->observers, &helper->rib_observer, link);
    helper->observes_rib = true;
}
