/* Shares equal actions through a search tree, and prints routes. */
#include "route.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *actions;

static int order_actions(const void *first, const void *second)
{
    const struct action *a = first;
    const struct action *b = second;

    if (a->verb != b->verb)
        return a->verb < b->verb ? -1 : 1;
    if (a->path_count != b->path_count)
        return a->path_count < b->path_count ? -1 : 1;
    return memcmp(a->paths, b->paths, a->path_count * sizeof *a->paths);
}

struct action *action_intern(const struct action *pattern)
{
    struct action *const *found = tfind(pattern, &actions, order_actions);

    if (found)
        return action_keep(*found);

    struct action *action = allocate(sizeof *action);

    *action = *pattern;
    action->references = 1;
    if (!tsearch(action, &actions, order_actions))
        fail("out of memory");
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

bool action_has_gateway(const struct action *action)
{
    for (uint32_t i = 0; i < action->path_count; i++) {
        if (action->paths[i].gateway_size > 0)
            return true;
    }
    return false;
}

static void print_address(FILE *text, const uint8_t *address, uint32_t size)
{
    char written[INET6_ADDRSTRLEN];

    fputs(inet_ntop(socket_family_of_size(size), address, written, sizeof written), text);
}

static void print_path(FILE *text, const struct prefix *prefix, const struct mirror_path *path)
{
    char name[IF_NAMESIZE];

    if (path->gateway_size > 0) {
        fputs(" via ", text);
        if (path->gateway_size != address_size(prefix->family))
            fputs(path->gateway_size == IPV4_BYTES ? "inet " : "inet6 ", text);
        print_address(text, path->gateway, path->gateway_size);
    }
    if (path->interface_index == 0)
        return;
    if (if_indextoname(path->interface_index, name))
        fprintf(text, " dev %s", name);
    else
        fprintf(text, " dev if%u", path->interface_index);
}

struct route_text route_text(const struct prefix *prefix, const struct action *action)
{
    struct route_text result = {""};
    FILE *text = fmemopen(result.chars, sizeof result.chars, "w");

    if (!text)
        fail("out of memory");
    if (action && action->verb != MIRROR_FORWARD)
        fputs(action->verb == MIRROR_BLACKHOLE ? "blackhole " : "unreachable ", text);
    print_address(text, prefix->bytes, address_size(prefix->family));
    fprintf(text, "/%u", prefix->length);
    for (uint32_t i = 0; action && i < action->path_count; i++) {
        if (action->path_count > 1)
            fputs(" nexthop", text);
        print_path(text, prefix, &action->paths[i]);
    }
    fclose(text);
    return result;
}
