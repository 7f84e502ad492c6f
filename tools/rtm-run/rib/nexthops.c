/* Shares equal sets of next hops through a search tree, compares them, and prints routes. */
#include "rtm-run/rib/nexthops.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *nexthop_sets;

static uint64_t summary_of(const struct nexthops *nexthops)
{
    return (uint64_t)nexthops->metric << 32 | (uint32_t)nexthops->has_metric << 29 |
           (uint32_t)nexthops->adopted << 28 | (uint32_t)nexthops->type << 24 |
           (uint32_t)nexthops->count << 16 | (uint32_t)nexthops->onlink << 8 | nexthops->unpinned;
}

static int compare(const void *first, const void *second)
{
    const struct nexthops *a = first;
    const struct nexthops *b = second;

    if (summary_of(a) != summary_of(b))
        return summary_of(a) < summary_of(b) ? -1 : 1;

    const int order = memcmp(a->at, b->at, a->count * sizeof *a->at);

    return order != 0 ? order : memcmp(&a->source, &b->source, sizeof a->source);
}

struct nexthops *nexthops_intern(const struct nexthops *pattern)
{
    struct nexthops *const *found = tfind(pattern, &nexthop_sets, compare);

    if (found)
        return nexthops_keep(*found);

    struct nexthops *nexthops = allocate(sizeof *nexthops);

    *nexthops = *pattern;
    nexthops->references = 1;
    memset(nexthops->groups, 0, sizeof nexthops->groups);
    if (!tsearch(nexthops, &nexthop_sets, compare))
        die("out of memory");
    return nexthops;
}

struct nexthops *nexthops_keep(struct nexthops *nexthops)
{
    if (nexthops)
        nexthops->references++;
    return nexthops;
}

void nexthops_release(struct nexthops *nexthops)
{
    if (!nexthops || --nexthops->references > 0)
        return;
    tdelete(nexthops, &nexthop_sets, compare);
    free(nexthops);
}

void nexthops_add(struct nexthops *nexthops, const struct nexthops *from, uint32_t place)
{
    nexthops->onlink |= (uint8_t)(has_bit(from->onlink, place) << nexthops->count);
    nexthops->unpinned |= (uint8_t)(has_bit(from->unpinned, place) << nexthops->count);
    nexthops->at[nexthops->count++] = from->at[place];
}

bool nexthops_include(const struct nexthops *nexthops, const struct nexthop *nexthop)
{
    for (uint32_t i = 0; i < nexthops->count; i++) {
        if (memcmp(&nexthops->at[i], nexthop, sizeof *nexthop) == 0)
            return true;
    }
    return false;
}

bool nexthops_have_gateway(const struct nexthops *nexthops)
{
    for (uint32_t i = 0; i < nexthops->count; i++) {
        if (nexthop_has_gateway(&nexthops->at[i]))
            return true;
    }
    return false;
}

bool nexthops_are_on_link(const struct nexthops *nexthops)
{
    return nexthops->type == ROUTE_UNICAST && !nexthops_have_gateway(nexthops);
}

static bool fulfils_nexthop(const struct nexthops *present, const struct nexthops *wanted,
                            uint32_t place)
{
    for (uint32_t i = 0; i < present->count; i++) {
        struct nexthop sought = wanted->at[place];

        if (sought.interface_index == 0)
            sought.interface_index = present->at[i].interface_index;
        if (memcmp(&present->at[i], &sought, sizeof sought) == 0)
            return has_bit(present->onlink, i) == has_bit(wanted->onlink, place);
    }
    return false;
}

bool nexthops_fulfil(const struct nexthops *present, const struct nexthops *wanted)
{
    if (present == wanted)
        return true;
    if (present->type != wanted->type || present->count != wanted->count)
        return false;
    for (uint32_t i = 0; i < wanted->count; i++) {
        if (!fulfils_nexthop(present, wanted, i))
            return false;
    }
    return true;
}

static void print_address(FILE *text, const uint8_t *address, enum family family)
{
    char written[INET6_ADDRSTRLEN];

    fputs(inet_ntop(socket_family(family), address, written, sizeof written), text);
}

static void print_nexthop(FILE *text, const struct prefix *prefix, const struct nexthops *nexthops,
                          uint32_t place)
{
    const struct nexthop *nexthop = &nexthops->at[place];
    char name[IF_NAMESIZE];

    if (nexthop_has_gateway(nexthop)) {
        fputs(" via ", text);
        if (nexthop->gateway.family != prefix->family)
            fputs(nexthop->gateway.family == FAMILY_IPV4 ? "inet " : "inet6 ", text);
        print_address(text, nexthop->gateway.bytes, nexthop->gateway.family);
    }
    if (nexthop->interface_index == 0 || has_bit(nexthops->unpinned, place))
        return;
    if (if_indextoname(nexthop->interface_index, name))
        fprintf(text, " dev %s", name);
    else
        fprintf(text, " dev if%u", nexthop->interface_index);
    if (has_bit(nexthops->onlink, place))
        fputs(" onlink", text);
}

struct route_text route_text(const struct prefix *prefix, const struct nexthops *nexthops)
{
    struct route_text result = {""};
    FILE *text = fmemopen(result.chars, sizeof result.chars, "w");

    if (!text)
        die("out of memory");
    if (nexthops && nexthops->type != ROUTE_UNICAST)
        fputs(nexthops->type == ROUTE_BLACKHOLE ? "blackhole " : "unreachable ", text);
    print_address(text, prefix->bytes, prefix->family);
    fprintf(text, "/%u", prefix->length);
    for (uint32_t i = 0; nexthops && i < nexthops->count; i++) {
        if (nexthops->count > 1)
            fputs(" nexthop", text);
        print_nexthop(text, prefix, nexthops, i);
    }
    if (nexthops && nexthops->has_metric)
        fprintf(text, " metric %u", nexthops->metric);
    fclose(text);
    return result;
}
