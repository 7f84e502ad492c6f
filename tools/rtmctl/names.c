/* RTMv2's protocols have the names that rtmhost's configuration gives them. */
#include "names.h"

#include <linux/rtnetlink.h>
#include <stdio.h>
#include <string.h>

#include "lib/text/printable.h"

struct named_number {
    uint32_t number;
    const char *name;
};

/* The PROTO_IP_ numbers of nldef.h, and routprot.h's MS_IP_BGP. */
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

struct name kernel_protocol_name(uint32_t protocol)
{
    return name_or_number(kernel_protocols, protocol);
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
