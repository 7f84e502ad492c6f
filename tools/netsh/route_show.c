/* `show route`, in Windows' layout, which programs parse. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "common/output.h"
#include "ip-common/stored.h"

static void print_route_heading(void)
{
    output_line("");
    output_format("Publish  Type      Met  Prefix                    Idx  Gateway/Interface Name");
    output_format(
        "-------  --------  ---  ------------------------  ---  ------------------------");
}

static void print_route(const struct ip_route *route, const char *link_name)
{
    const struct prefix_text gateway = address_to_text(&route->gateway);

    output_format("%-7s  %-8s  %-3" PRIu32 "  %-24s  %3" PRIu32 "  %s",
                  route->publish ? "Yes" : "No", route->is_local ? "System" : "Manual",
                  route->metric, prefix_to_text(&route->prefix).text, route->interface_index,
                  prefix_is_zero(&route->gateway) ? link_name : gateway.text);
}

static DWORD show_stored_routes(const struct job *job)
{
    struct stored_routes routes;
    const DWORD status = stored_read(NULL, NULL, &routes);

    if (status == NO_ERROR) {
        sort_routes(NULL, routes.at, routes.count, sizeof *routes.at);
        print_route_heading();
        for (size_t i = 0; i < routes.count; i++) {
            if (routes.at[i].route.prefix.family != job->command->family)
                continue;
            stored_locate(job->links, &routes.at[i]);
            print_route(&routes.at[i].route, routes.at[i].link_name);
        }
        output_line("");
    }
    free(routes.at);
    return status;
}

DWORD show_routes(const struct job *job)
{
    struct ip_routes routes;

    if (job->command->given[NETSH_STORE] && job->command->value[NETSH_STORE] == NETSH_PERSISTENT)
        return show_stored_routes(job);

    const DWORD status = ip_routes_read(job->command->family, NULL, &routes);
    if (status != NO_ERROR)
        return status;
    sort_routes(job->links, routes.at, routes.count, sizeof *routes.at);
    print_route_heading();
    for (size_t i = 0; i < routes.count; i++) {
        const struct link *link = link_at(job->links, routes.at[i].interface_index);

        print_route(&routes.at[i], link ? link->name : "");
    }
    output_line("");
    free(routes.at);
    return NO_ERROR;
}
