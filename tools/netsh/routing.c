/*
 * The commands of `routing ip` that change something. The running router may have routes that are
 * not stored, and the reverse, so each copy is edited by itself.
 */
#include "commands.h"
#include "routing_store.h"

static MIB_IPFORWARDROW new_row(const struct job *job, DWORD protocol)
{
    const struct netsh_command *command = job->command;
    const uint32_t index = job->link ? job->link->index : 0;
    const struct prefix mask = mask_of(&command->prefix);
    const struct prefix gateway = plain_gateway(job->links, index, &command->next_hop);

    return (MIB_IPFORWARDROW){
        .dwForwardDest = ipv4_bits(&command->prefix),
        .dwForwardMask = ipv4_bits(&mask),
        .dwForwardNextHop = ipv4_bits(&gateway),
        .dwForwardIfIndex = index,
        .dwForwardType =
            prefix_is_zero(&gateway) ? MIB_IPROUTE_TYPE_DIRECT : MIB_IPROUTE_TYPE_INDIRECT,
        .dwForwardProto = protocol,
        .dwForwardMetric1 = NETSH_DEFAULT_ROUTER_METRIC,
    };
}

static bool is_add(const struct netsh_command *command)
{
    return command->verb == NETSH_ADD_PERSISTENT_ROUTE || command->verb == NETSH_ADD_RTM_ROUTE;
}

static bool is_delete(const struct netsh_command *command)
{
    return command->verb == NETSH_DELETE_PERSISTENT_ROUTE ||
           command->verb == NETSH_DELETE_RTM_ROUTE || command->verb == NETSH_DELETE_PREFERENCE;
}

/* Without a next hop, `set` and `delete` mean every one. */
static bool is_meant(const struct netsh_command *command, const MIB_IPFORWARDROW *key,
                     const MIB_IPFORWARDROW *row)
{
    const DWORD next_hop =
        row->dwForwardType == MIB_IPROUTE_TYPE_DIRECT ? 0 : row->dwForwardNextHop;

    return row->dwForwardDest == key->dwForwardDest && row->dwForwardMask == key->dwForwardMask &&
           (next_hop == key->dwForwardNextHop ||
            !(is_add(command) || command->given[NETSH_NEXT_HOP]));
}

static MIB_IPFORWARDROW with_options(const struct netsh_command *command, MIB_IPFORWARDROW row)
{
    if (command->given[NETSH_METRIC])
        row.dwForwardMetric1 = command->value[NETSH_METRIC];
    if (command->given[NETSH_STATIC_PROTOCOL])
        row.dwForwardProto = command->value[NETSH_STATIC_PROTOCOL];
    return row;
}

/* In the running router, the routes that are not saved are those of protocol NETMGMT. */
static DWORD edit_list(const struct job *job, enum router_copy copy, const MIB_IPFORWARDROW *key,
                       struct forward_rows *routes)
{
    const struct netsh_command *command = job->command;
    size_t found = 0;
    size_t kept = 0;

    for (size_t i = 0; i < routes->count; i++) {
        const MIB_IPFORWARDROW row = routes->at[i];
        const bool meant =
            is_meant(command, key, &row) &&
            (is_add(command) || copy == ROUTER_STORED || row.dwForwardProto == MIB_IPPROTO_NETMGMT);

        found += meant;
        if (!meant || !is_delete(command))
            routes->at[kept++] = meant ? with_options(command, row) : row;
    }
    routes->count = kept;
    if (found == 0 && !job->link)
        return refuse_unknown_link(job);
    if (!is_add(command))
        return found > 0 ? NO_ERROR : ERROR_NOT_FOUND;
    *ARRAY_ADD(routes) = with_options(command, *key);
    return found > 0 ? ERROR_OBJECT_ALREADY_EXISTS : NO_ERROR;
}

/* rtmhost has one preference for a protocol's static routes, and puts each in both views. */
static DWORD check_options(const struct job *job)
{
    const struct netsh_command *command = job->command;

    if (command->value[NETSH_VIEW] == NETSH_MULTICAST)
        return refuse(ERROR_INVALID_PARAMETER, job->hint, "a route cannot be for multicast alone");
    if (command->value[NETSH_VIEW] == NETSH_UNICAST)
        fail(job->hint, "view=unicast is skipped: the route is in both views");
    if (command->given[NETSH_PREFERENCE])
        fail(job->hint, "preference= is skipped: the route has its protocol's");
    return NO_ERROR;
}

/* `routes` becomes the copy's new list. */
static DWORD edit_copy(const struct job *job, enum router_copy copy, const MIB_IPFORWARDROW *key,
                       struct forward_rows *routes)
{
    DWORD status = router_read_routes(copy, job->link_name, routes);

    if (status == NO_ERROR)
        status = edit_list(job, copy, key, routes);
    if (status == NO_ERROR)
        status = check_options(job);
    return status == NO_ERROR ? router_write_routes(copy, job->link_name, routes) : status;
}

/* Gives the running router the stored routes that the command meant, in the place of its own. */
static DWORD tell_router(const struct job *job, const MIB_IPFORWARDROW *key,
                         const struct forward_rows *stored)
{
    struct forward_rows old = {0};
    DWORD status = router_read_routes(ROUTER_RUNNING, job->link_name, &old);
    struct forward_rows routes = {0};

    for (size_t i = 0; status == NO_ERROR && i < old.count; i++) {
        if (!is_meant(job->command, key, &old.at[i]) ||
            (old.at[i].dwForwardProto == MIB_IPPROTO_NETMGMT &&
             old.at[i].dwForwardNextHop != key->dwForwardNextHop))
            *ARRAY_ADD(&routes) = old.at[i];
    }
    for (size_t i = 0; status == NO_ERROR && i < stored->count; i++) {
        if (is_meant(job->command, key, &stored->at[i]))
            *ARRAY_ADD(&routes) = stored->at[i];
    }
    if (status == NO_ERROR && routes.count + old.count > 0)
        status = router_write_routes(ROUTER_RUNNING, job->link_name, &routes);
    ARRAY_CLEAR(&old);
    ARRAY_CLEAR(&routes);
    return status;
}

static DWORD note_if_only_stored(const struct job *job, DWORD status)
{
    if (status != NO_ERROR)
        fail(job->hint, "the change is stored, but the running router did not take it");
    return status;
}

DWORD edit_persistent_route(const struct job *job)
{
    const MIB_IPFORWARDROW key = new_row(job, MIB_IPPROTO_NT_STATIC_NON_DOD);
    struct forward_rows stored = {0};
    DWORD status = edit_copy(job, ROUTER_STORED, &key, &stored);

    if (status == NO_ERROR && router_runs())
        status = note_if_only_stored(job, tell_router(job, &key, &stored));
    ARRAY_CLEAR(&stored);
    return status;
}

DWORD edit_rtm_route(const struct job *job)
{
    const MIB_IPFORWARDROW key = new_row(job, MIB_IPPROTO_NETMGMT);
    struct forward_rows routes = {0};

    if (!router_runs())
        return refuse(ERROR_SERVICE_NOT_ACTIVE, job->hint, HINT_NO_ROUTER);

    const DWORD status = edit_copy(job, ROUTER_RUNNING, &key, &routes);
    ARRAY_CLEAR(&routes);
    return status;
}

/* Every protocol has a preference, if only by default, so `add` and `set` do the same. */
static DWORD edit_preference_in(const struct netsh_command *command, enum router_copy copy)
{
    const struct preference wanted = {command->value[NETSH_PROTOCOL],
                                      command->value[NETSH_PREFERENCE]};
    struct preferences list = {0};
    DWORD status = router_read_preferences(copy, &list);
    size_t kept = 0;

    for (size_t i = 0; i < list.count; i++) {
        if (list.at[i].protocol != wanted.protocol)
            list.at[kept++] = list.at[i];
    }
    if (status == NO_ERROR && is_delete(command) && kept == list.count && copy == ROUTER_STORED)
        status = ERROR_NOT_FOUND;
    list.count = kept;
    if (!is_delete(command))
        *ARRAY_ADD(&list) = wanted;
    if (status == NO_ERROR)
        status = router_write_preferences(copy, &list);
    ARRAY_CLEAR(&list);
    return status;
}

DWORD edit_preference(const struct job *job)
{
    const DWORD status = edit_preference_in(job->command, ROUTER_STORED);

    if (status != NO_ERROR || !router_runs())
        return status;
    return note_if_only_stored(job, edit_preference_in(job->command, ROUTER_RUNNING));
}
