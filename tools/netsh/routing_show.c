/* The lists of `routing ip`. Their layout is our own. */
#include <inttypes.h>

#include <rtmpref.h>

#include "commands.h"
#include "common/output.h"
#include "routing_store.h"

#define ROUTE_FORMAT(number) "%-18s  %-10s  %10" number "  %-15s  %s"

struct protocol_text {
    char text[sizeof "autostatic"];
};

static struct protocol_text protocol_text(uint32_t protocol)
{
    const char *name = netsh_protocol_name(protocol);
    struct protocol_text result = {""};

    if (name)
        text_append(result.text, sizeof result.text, "%s", name);
    else
        text_append(result.text, sizeof result.text, "%" PRIu32, protocol);
    return result;
}

static void print_heading(void)
{
    output_line("");
    output_format(ROUTE_FORMAT("s"), "Prefix", "Protocol", "Metric", "Gateway", "Interface");
    output_format("------------------  ----------  ----------  ---------------  ---------");
}

static void print_row(const MIB_IPFORWARDROW *row, const char *link_name)
{
    const struct prefix gateway = ipv4_address(row->dwForwardNextHop);
    const struct prefix_text text = address_to_text(&gateway);
    struct prefix prefix;

    ipv4_network(row->dwForwardDest, row->dwForwardMask, &prefix); /* a bad one is shown too */
    output_format(ROUTE_FORMAT("lu"), prefix_to_text(&prefix).text,
                  protocol_text(row->dwForwardProto).text, row->dwForwardMetric1,
                  row->dwForwardType == MIB_IPROUTE_TYPE_DIRECT ? "On-link" : text.text, link_name);
}

static DWORD print_stored(const char *link_name)
{
    struct forward_rows routes = {0};
    const DWORD status = router_read_routes(ROUTER_STORED, link_name, &routes);

    for (size_t i = 0; status == NO_ERROR && i < routes.count; i++)
        print_row(&routes.at[i], link_name);
    ARRAY_CLEAR(&routes);
    return status;
}

DWORD show_persistent_routes(const struct job *job)
{
    if (job->link_name && !job->link)
        return refuse_unknown_link(job);
    print_heading();

    const DWORD status =
        job->link_name ? print_stored(job->link_name) : router_visit_stored_links(print_stored);
    output_line("");
    return status;
}

/* A destination's rows come together. */
DWORD show_rtm_table(const struct job *job)
{
    const bool once_each = job->command->verb == NETSH_SHOW_RTM_DESTINATIONS;
    struct forward_rows routes = {0};

    if (!router_runs())
        return refuse(ERROR_SERVICE_NOT_ACTIVE, job->hint, HINT_NO_ROUTER);

    const DWORD status = router_read_table(&routes);
    if (status == NO_ERROR) {
        print_heading();
        for (size_t i = 0; i < routes.count; i++) {
            const MIB_IPFORWARDROW *row = &routes.at[i];
            const struct link *link = link_at(job->links, row->dwForwardIfIndex);

            if (!once_each || i == 0 || row->dwForwardDest != row[-1].dwForwardDest ||
                row->dwForwardMask != row[-1].dwForwardMask)
                print_row(row, link ? link->name : "");
        }
        output_line("");
    }
    ARRAY_CLEAR(&routes);
    return status;
}

static void print_preference(uint32_t protocol, uint32_t level, const char *source)
{
    output_format("%-10s  %10" PRIu32 "  %s", protocol_text(protocol).text, level, source);
}

DWORD show_preferences(const struct job *job)
{
    static const struct {
        const char *name;
        uint32_t id;
    } usual[] = {KNOWN_PROTOCOLS("nondod")};
    struct preferences stored = {0};
    const DWORD status = router_read_preferences(ROUTER_STORED, &stored);

    (void)job;
    if (status == NO_ERROR) {
        output_line("");
        output_format("Protocol    Preference  Source");
        output_format("----------  ----------  -------");
        for (size_t i = 0; i < stored.count; i++)
            print_preference(stored.at[i].protocol, stored.at[i].value, "stored");
        for (size_t i = 0; i < COUNT_OF(usual); i++) {
            bool is_stored = false;

            for (size_t j = 0; j < stored.count; j++)
                is_stored |= stored.at[j].protocol == usual[i].id;
            if (!is_stored)
                print_preference(usual[i].id, RtmDefaultPreference(usual[i].id), "default");
        }
        output_line("");
    }
    ARRAY_CLEAR(&stored);
    return status;
}
