/* Any program of the prefix can store a route, so none is added without a line in the log. */
#include <inttypes.h>
#include <stdlib.h>

#include "ip-common/stored.h"
#include "keeper.h"
#include "lib/net/prefix_text.h"

static void warn(const char *text)
{
    report(KEEPER_WARNING "%s", text);
}

/* `obstacle` is NULL if the route was added. */
static void report_route(const struct stored_route *stored, const char *link_name,
                         const char *obstacle)
{
    const struct ip_route *route = &stored->route;
    char text[KEEPER_LINE_BYTES] = "";

    text_append(text, sizeof text, "%s the persistent route %s", obstacle ? "cannot add" : "added",
                prefix_to_text(&route->prefix).text);
    if (!prefix_is_zero(&route->gateway))
        text_append(text, sizeof text, " via %s", address_to_text(&route->gateway).text);
    if (*link_name != '\0')
        text_append(text, sizeof text, " dev %s", link_name);
    if (route->metric != UINT32_MAX)
        text_append(text, sizeof text, " metric %" PRIu32, route->metric);
    if (obstacle)
        text_append(text, sizeof text, ": %s", obstacle);
    report("%s%s", obstacle ? KEEPER_WARNING : KEEPER_NOTE, text);
}

static void add_route(const struct links *links, struct stored_route *stored)
{
    stored_locate(links, stored);

    const struct link *link = link_at(links, stored->route.interface_index);
    if (!link) {
        report_route(stored, stored->link_name,
                     stored->link_name[0] != '\0' ? "there is no such interface"
                                                  : "no interface reaches its gateway");
        return;
    }

    const DWORD status = ip_route_create(&stored->route);
    const struct narrow reason = reason_for(status);
    report_route(stored, link->name, status == NO_ERROR ? NULL : reason.text);
}

static bool start_ip_helper(struct links *links, struct problem *problem)
{
    if (!check_ip_helper(problem))
        return false;

    const DWORD status = links_read(links);
    return status == NO_ERROR ||
           fail(problem, "cannot list the interfaces: %s", error_text(status).text);
}

void add_stored_routes(void)
{
    struct stored_routes stored;
    struct links links = {0};
    struct problem problem;
    const DWORD status = stored_read(NULL, warn, &stored);

    if (status != NO_ERROR)
        report(KEEPER_WARNING "cannot read all of the persistent routes: %s",
               error_text(status).text);

    const bool started = stored.count > 0 && start_ip_helper(&links, &problem);
    for (size_t i = 0; i < stored.count; i++) {
        if (started)
            add_route(&links, &stored.at[i]);
        else
            report_route(&stored.at[i], stored.at[i].link_name, problem.text);
    }
    if (started)
        links_free(&links);
    free(stored.at);
}
