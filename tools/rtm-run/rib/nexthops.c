/* Shares equal sets of next hops through a search tree, compares them, and prints routes. */
#include "rtm-run/rib/nexthops.h"

#include <net/if.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "lib/net/prefix_text.h"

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
    if (a->mtu != b->mtu)
        return a->mtu < b->mtu ? -1 : 1;
    if (a->more != b->more)
        return (uintptr_t)a->more < (uintptr_t)b->more ? -1 : 1;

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
    nexthops_keep(nexthops->more);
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
    while (nexthops && --nexthops->references == 0) {
        struct nexthops *more = nexthops->more;

        tdelete(nexthops, &nexthop_sets, compare);
        free(nexthops);
        nexthops = more;
    }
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
        if (nexthop_equal(&nexthops->at[i], nexthop))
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
        if (nexthop_equal(&present->at[i], &sought))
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

#define APPEND(text, ...) text_append((text)->chars, sizeof(text)->chars, __VA_ARGS__)

static void print_nexthop(struct route_text *text, enum family family,
                          const struct nexthops *nexthops, uint32_t place)
{
    const struct nexthop *nexthop = &nexthops->at[place];
    const char *other_family = family == FAMILY_IPV4 ? "inet6 " : "inet ";
    char name[IF_NAMESIZE];

    if (nexthops->count > 1)
        APPEND(text, " nexthop");
    if (nexthop_has_gateway(nexthop))
        APPEND(text, " via %s%s", nexthop->gateway.family == family ? "" : other_family,
               address_to_text(&nexthop->gateway).text);
    if (nexthop->interface_index == 0 || has_bit(nexthops->unpinned, place))
        return;
    if (if_indextoname(nexthop->interface_index, name))
        APPEND(text, " dev %s", name);
    else
        APPEND(text, " dev if%u", nexthop->interface_index);
    if (has_bit(nexthops->onlink, place))
        APPEND(text, " onlink");
}

struct route_text route_text(const struct prefix *prefix, const struct nexthops *nexthops)
{
    struct route_text text = {""};

    if (nexthops && nexthops->type != ROUTE_UNICAST)
        APPEND(&text, "%s ", nexthops->type == ROUTE_BLACKHOLE ? "blackhole" : "unreachable");
    APPEND(&text, "%s", prefix_to_text(prefix).text);
    for (uint32_t i = 0; nexthops && i < nexthops->count; i++)
        print_nexthop(&text, prefix->family, nexthops, i);
    if (nexthops && nexthops->has_metric)
        APPEND(&text, " metric %u", nexthops->metric);
    return text;
}
