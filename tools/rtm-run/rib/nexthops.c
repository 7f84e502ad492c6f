/* Shares equal actions through a search tree, compares them, and prints routes. */
#include "rtm-run/rib/nexthops.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *actions;

static uint64_t summary_of(const struct action *action)
{
    return (uint64_t)action->metric << 32 | (uint32_t)action->has_metric << 29 |
           (uint32_t)action->adopted << 28 | (uint32_t)action->type << 24 |
           (uint32_t)action->path_count << 16 | (uint32_t)action->onlink << 8 | action->unpinned;
}

static int order_actions(const void *first, const void *second)
{
    const struct action *a = first;
    const struct action *b = second;

    if (summary_of(a) != summary_of(b))
        return summary_of(a) < summary_of(b) ? -1 : 1;

    const int order = memcmp(a->paths, b->paths, a->path_count * sizeof *a->paths);

    return order != 0 ? order : memcmp(&a->source, &b->source, sizeof a->source);
}

struct action *action_intern(const struct action *pattern)
{
    struct action *const *found = tfind(pattern, &actions, order_actions);

    if (found)
        return action_keep(*found);

    struct action *action = allocate(sizeof *action);

    *action = *pattern;
    action->references = 1;
    memset(action->plans, 0, sizeof action->plans);
    if (!tsearch(action, &actions, order_actions))
        die("out of memory");
    return action;
}

struct action *action_keep(struct action *action)
{
    if (action)
        action->references++;
    return action;
}

void action_release(struct action *action)
{
    if (!action || --action->references > 0)
        return;
    tdelete(action, &actions, order_actions);
    free(action);
}

void action_add_path(struct action *action, const struct action *from, uint32_t path)
{
    action->onlink |= (uint8_t)(has_bit(from->onlink, path) << action->path_count);
    action->unpinned |= (uint8_t)(has_bit(from->unpinned, path) << action->path_count);
    action->paths[action->path_count++] = from->paths[path];
}

bool action_has_path(const struct action *action, const struct nexthop *path)
{
    for (uint32_t i = 0; i < action->path_count; i++) {
        if (memcmp(&action->paths[i], path, sizeof *path) == 0)
            return true;
    }
    return false;
}

bool action_has_gateway(const struct action *action)
{
    for (uint32_t i = 0; i < action->path_count; i++) {
        if (nexthop_has_gateway(&action->paths[i]))
            return true;
    }
    return false;
}

bool action_is_on_link(const struct action *action)
{
    return action->type == ROUTE_UNICAST && !action_has_gateway(action);
}

static bool fulfils_path(const struct action *present, const struct action *wanted, uint32_t path)
{
    for (uint32_t i = 0; i < present->path_count; i++) {
        struct nexthop sought = wanted->paths[path];

        if (sought.interface_index == 0)
            sought.interface_index = present->paths[i].interface_index;
        if (memcmp(&present->paths[i], &sought, sizeof sought) == 0)
            return has_bit(present->onlink, i) == has_bit(wanted->onlink, path);
    }
    return false;
}

bool action_fulfils(const struct action *present, const struct action *wanted)
{
    if (present == wanted)
        return true;
    if (present->type != wanted->type || present->path_count != wanted->path_count)
        return false;
    for (uint32_t i = 0; i < wanted->path_count; i++) {
        if (!fulfils_path(present, wanted, i))
            return false;
    }
    return true;
}

static void print_address(FILE *text, const uint8_t *address, enum family family)
{
    char written[INET6_ADDRSTRLEN];

    fputs(inet_ntop(socket_family(family), address, written, sizeof written), text);
}

static void print_path(FILE *text, const struct prefix *prefix, const struct action *action,
                       uint32_t place)
{
    const struct nexthop *path = &action->paths[place];
    char name[IF_NAMESIZE];

    if (nexthop_has_gateway(path)) {
        fputs(" via ", text);
        if (path->gateway.family != prefix->family)
            fputs(path->gateway.family == FAMILY_IPV4 ? "inet " : "inet6 ", text);
        print_address(text, path->gateway.bytes, path->gateway.family);
    }
    if (path->interface_index == 0 || has_bit(action->unpinned, place))
        return;
    if (if_indextoname(path->interface_index, name))
        fprintf(text, " dev %s", name);
    else
        fprintf(text, " dev if%u", path->interface_index);
    if (has_bit(action->onlink, place))
        fputs(" onlink", text);
}

struct route_text route_text(const struct prefix *prefix, const struct action *action)
{
    struct route_text result = {""};
    FILE *text = fmemopen(result.chars, sizeof result.chars, "w");

    if (!text)
        die("out of memory");
    if (action && action->type != ROUTE_UNICAST)
        fputs(action->type == ROUTE_BLACKHOLE ? "blackhole " : "unreachable ", text);
    print_address(text, prefix->bytes, prefix->family);
    fprintf(text, "/%u", prefix->length);
    for (uint32_t i = 0; action && i < action->path_count; i++) {
        if (action->path_count > 1)
            fputs(" nexthop", text);
        print_path(text, prefix, action, i);
    }
    if (action && action->has_metric)
        fprintf(text, " metric %u", action->metric);
    fclose(text);
    return result;
}
