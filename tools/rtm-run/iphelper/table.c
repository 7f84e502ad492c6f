#include "rtm-run/iphelper/table.h"

/* The kernel can have several routes of one key, and a row of the run hides them all. */
void table_tell_of_key(const struct table *table, const struct helper_route *route,
                       enum helper_change change)
{
    struct shown_row shown;

    if (LIST_EMPTY(&table->subscribers))
        return;
    if (!view_find(table->kernel, route, &shown))
        subscribers_tell(&table->subscribers, HELPER_ROUTE, HELPER_DELETED, route);
    else if (!shown.row)
        subscribers_tell(&table->subscribers, HELPER_ROUTE,
                         change == HELPER_ADDED ? HELPER_ADDED : HELPER_ALTERED, &shown.route);
}

void table_refuse(const struct table *table, const char *deed, const struct helper_route *route,
                  const char *reason)
{
    const struct nexthops path = {.type = ROUTE_UNICAST, .count = 1, .at = {route->nexthop}};

    if (rate_limit_admit(&table->kernel->rate_limit))
        say("a program may not %s %s: %s", deed, route_text(&route->prefix, &path).chars, reason);
}
