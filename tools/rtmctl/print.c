#include "print.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/text/printable.h"

const char program_name[] = "rtmctl";

/* After exit, the sanitizer would report what the callers still hold as leaked. */
void exit_in_failure(void)
{
    _Exit(EXIT_FAILURE);
}

void output_check(void)
{
    if (!ferror(stdout))
        return;
    if (errno == EPIPE)
        output_abandon();
    die("cannot write the output: %s", last_error());
}

void output_flush(void)
{
    fflush(stdout);
    output_check();
}

void output_abandon(void)
{
    kill(getpid(), SIGPIPE); /* returns if the signal is ignored */
    _Exit(128 + SIGPIPE);
}

struct named_number {
    uint32_t number;
    const char *name;
};

/* The PROTO_IP_ numbers of nldef.h, and routprot.h's MS_IP_BGP, as rtmhost names them. */
static const struct named_number protocols[] = {
    {1, "other"},
    {2, "local"},
    {3, "netmgmt"},
    {4, "icmp"},
    {5, "egp"},
    {6, "ggp"},
    {7, "hello"},
    {8, "rip"},
    {9, "is-is"},
    {10, "es-is"},
    {11, "cisco"},
    {12, "bbn"},
    {13, "ospf"},
    {14, "bgp"},
    {0x137000E, "bgp"},
    {10002, "autostatic"},
    {10006, "static"},
    {10007, "static-non-dod"},
    {0},
};

static const struct named_number kernel_tables[] = {
    {RT_TABLE_MAIN, "main"}, {RT_TABLE_LOCAL, "local"}, {RT_TABLE_DEFAULT, "default"}, {0}};

static const struct named_number kernel_protocols[] = {
    {RTPROT_REDIRECT, "redirect"},
    {RTPROT_KERNEL, "kernel"},
    {RTPROT_BOOT, "boot"},
    {RTPROT_STATIC, "static"},
    {RTPROT_RA, "ra"},
    {RTPROT_ZEBRA, "zebra"},
    {RTPROT_BIRD, "bird"},
    {RTPROT_DHCP, "dhcp"},
    {RTPROT_BABEL, "babel"},
    {RTPROT_BGP, "bgp"},
    {RTPROT_ISIS, "isis"},
    {RTPROT_OSPF, "ospf"},
    {RTPROT_RIP, "rip"},
    {0},
};

static const char *name_among(const struct named_number *names, uint32_t number)
{
    while (names->name && names->number != number)
        names++;
    return names->name;
}

static struct name name_or_number(const struct named_number *names, uint32_t number)
{
    const char *known = name_among(names, number);
    struct name name = {""};

    if (known)
        snprintf(name.text, sizeof name.text, "%s", known);
    else
        snprintf(name.text, sizeof name.text, "%u", number);
    return name;
}

const char *protocol_name(uint32_t protocol)
{
    return name_among(protocols, protocol);
}

struct name kernel_table_name(uint32_t table)
{
    return name_or_number(kernel_tables, table);
}

struct name escaped(const char *text)
{
    struct name name = {""};

    printable_copy(name.text, sizeof name.text, text);
    return name;
}

struct name source_name(const struct control_source *source)
{
    switch (source->origin) {
    case CONTROL_FROM_KERNEL:
        return escaped("the kernel");
    case CONTROL_FROM_EARLIER_RUN:
        return escaped("an earlier run");
    case CONTROL_FROM_IP_HELPER:
        return escaped("IP Helper");
    default:
        return escaped(*source->name ? source->name : "a program");
    }
}

static void print_path(const struct control_route *route, const struct control_nexthop *path)
{
    const struct prefix *gateway = &path->nexthop.gateway;

    if (route->nexthop_count > 1)
        fputs(" nexthop", stdout);
    if (gateway->length > 0) {
        fputs(" via ", stdout);
        if (gateway->family != route->prefix.family)
            fputs(gateway->family == FAMILY_IPV4 ? "inet " : "inet6 ", stdout);
        fputs(address_to_text(gateway).text, stdout);
    }
    if (*path->link)
        printf(" dev %s", escaped(path->link).text);
    else if (path->nexthop.interface_index != 0)
        printf(" dev if%u", path->nexthop.interface_index);
    if (path->left_out)
        fputs(" (left out)", stdout);
}

void print_source(const struct control_source *source)
{
    fputs(source_name(source).text, stdout);
    if (source->pid != 0 && source->origin <= CONTROL_FROM_ENDED_PROCESS)
        printf("[%u]", source->pid);
    if (source->origin == CONTROL_FROM_ENDED_PROCESS)
        fputs(" (ended)", stdout);
}

static void print_rank(const struct control_route *route)
{
    const char *name = protocol_name(route->protocol);

    if (name)
        printf(" proto %s", name);
    else if (route->protocol > UINT16_MAX) /* the upper half is a vendor's number */
        printf(" proto %#x", route->protocol);
    else
        printf(" proto %u", route->protocol);
    printf(" preference %u metric %u", route->preference, route->metric);
}

void print_route(const struct control_route *route)
{
    if (route->type != ROUTE_UNICAST)
        fputs(route->type == ROUTE_BLACKHOLE ? "blackhole " : "unreachable ", stdout);
    fputs(prefix_to_text(&route->prefix).text, stdout);
    for (uint32_t i = 0; i < route->nexthop_count; i++)
        print_path(route, &route->nexthops[i]);
    fputs(" from ", stdout);
    print_source(&route->source);
    if (has_rank(route))
        print_rank(route);
}

void print_placement(uint32_t table, uint32_t protocol, uint32_t metric)
{
    printf("table %s proto %s metric %u", kernel_table_name(table).text,
           name_or_number(kernel_protocols, protocol).text, metric);
}

void print_state(const struct control_route *route)
{
    switch ((enum control_state)route->state) {
    case CONTROL_INSTALLED:
        fputs(is_only_pretended(route) ? "would be installed" : "installed", stdout);
        break;
    case CONTROL_PENDING:
        fputs("pending", stdout);
        break;
    case CONTROL_BEATEN:
        fputs("beaten by ", stdout);
        print_source(&route->winner);
        break;
    case CONTROL_REFUSED:
        fputs("refused", stdout);
        break;
    case CONTROL_OVERRULED:
        fputs("overruled", stdout);
        break;
    case CONTROL_FOREIGN:
        fputs("foreign, in ", stdout);
        print_placement(route->kernel_table, route->kernel_protocol, route->kernel_metric);
        break;
    }
    if (*route->reason)
        printf(" (%s)", escaped(route->reason).text);
}
