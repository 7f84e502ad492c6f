/* The commands of `interface ipv4` and `interface ipv6` that change routes. */
#include <stdlib.h>

#include "commands.h"
#include "ip-common/stored.h"

static bool is_persistent(const struct netsh_command *command)
{
    return command->value[NETSH_STORE] == NETSH_PERSISTENT;
}

static void apply_options(const struct netsh_command *command, struct ip_route *route)
{
    if (command->given[NETSH_METRIC])
        route->metric = command->value[NETSH_METRIC];
    if (command->given[NETSH_SITE_PREFIX_LENGTH])
        route->site_prefix_length = (uint8_t)command->value[NETSH_SITE_PREFIX_LENGTH];
    if (command->given[NETSH_PUBLISH])
        route->publish = command->value[NETSH_PUBLISH];
    if (command->given[NETSH_VALID_LIFETIME])
        route->valid_seconds = command->value[NETSH_VALID_LIFETIME];
    if (command->given[NETSH_PREFERRED_LIFETIME])
        route->preferred_seconds = command->value[NETSH_PREFERRED_LIFETIME];
    else if (route->preferred_seconds > route->valid_seconds)
        route->preferred_seconds = route->valid_seconds;
}

static struct ip_route key_of(const struct job *job)
{
    struct ip_route route = ip_route_to(&job->command->prefix, NETSH_DEFAULT_METRIC);

    route.interface_index = job->link ? job->link->index : 0;
    route.gateway = plain_gateway(job->links, route.interface_index, &job->command->next_hop);
    return route;
}

static struct ip_route begin_adding(const struct job *job)
{
    struct ip_route route = key_of(job);

    snapshot_forget();
    apply_options(job->command, &route);
    return route;
}

bool is_one_change(const struct netsh_command *command)
{
    return !is_persistent(command) &&
           (command->verb == NETSH_ADD_ROUTE ||
            (command->verb == NETSH_DELETE_ROUTE && command->given[NETSH_NEXT_HOP]));
}

struct ip_change change_of(const struct job *job)
{
    const bool deletes = job->command->verb == NETSH_DELETE_ROUTE;

    return (struct ip_change){deletes ? key_of(job) : begin_adding(job), deletes, NO_ERROR};
}

DWORD add_route(const struct job *job)
{
    if (!job->link)
        return refuse_unknown_link(job);

    const struct ip_route route = begin_adding(job);

    if (!is_persistent(job->command))
        return ip_route_create(&route);

    const struct stored_route stored = stored_form_of(job->links, &route, false);
    return stored_create(job->links, &stored);
}

/* Only `store=persistent` in so many words stores a route that was merely active. */
static DWORD edit_one(const struct job *job, const struct ip_route *key)
{
    const struct netsh_command *command = job->command;
    struct ip_route route;

    if (command->verb == NETSH_DELETE_ROUTE)
        return ip_route_delete(key);

    DWORD status = ip_route_get(key, &route);
    if (status != NO_ERROR)
        return status;
    apply_options(command, &route);
    status = ip_route_set(&route);
    if (status != NO_ERROR || !command->given[NETSH_STORE] || !is_persistent(command))
        return status;

    const struct stored_route stored = stored_form_of(job->links, &route, false);
    return stored_keep(job->links, &stored);
}

/* A command with no next hop means the on-link route if there is one, and otherwise all routes. */
static DWORD edit_active(const struct job *job, size_t *edited)
{
    const struct ip_route key = key_of(job);
    struct ip_routes routes;
    DWORD status = edit_one(job, &key);
    bool denied = false;

    *edited += status == NO_ERROR;
    if (status != ERROR_NOT_FOUND)
        return status;
    if (job->command->given[NETSH_NEXT_HOP])
        return NO_ERROR;
    status = snapshot_find(job, &routes);
    for (size_t i = 0; status == NO_ERROR && i < routes.count; i++) {
        if (routes.at[i].interface_index != key.interface_index)
            continue;
        status = edit_one(job, &routes.at[i]);
        *edited += status == NO_ERROR;
        denied |= status == ERROR_ACCESS_DENIED;
        if (status == ERROR_ACCESS_DENIED || status == ERROR_NOT_FOUND)
            status = NO_ERROR;
    }
    return status == NO_ERROR && denied ? ERROR_ACCESS_DENIED : status;
}

static bool is_on_named_link(const struct job *job, const struct stored_route *stored)
{
    return job->link ? stored->route.interface_index == job->link->index
                     : _stricmp(stored->link_name, job->link_name) == 0;
}

/* Windows' format has room only for the metric, so a route that is set moves to ours. */
static DWORD set_stored(const struct job *job, struct stored_route *stored)
{
    apply_options(job->command, &stored->route);
    if (stored->route.preferred_seconds > stored->route.valid_seconds ||
        stored->route.site_prefix_length > stored->route.prefix.length)
        return ERROR_INVALID_PARAMETER;
    if (job->link)
        *stored = stored_form_of(job->links, &stored->route, false);
    return stored_keep(job->links, stored);
}

static DWORD edit_stored(const struct job *job, size_t *edited)
{
    const struct netsh_command *command = job->command;
    struct stored_routes routes;
    DWORD status = stored_read(&command->prefix, NULL, &routes);
    bool by_next_hop = command->given[NETSH_NEXT_HOP];

    for (size_t i = 0; i < routes.count; i++) {
        stored_locate(job->links, &routes.at[i]);
        by_next_hop |= is_on_named_link(job, &routes.at[i]) &&
                       route_has_gateway(job->links, &routes.at[i].route, &command->next_hop);
    }
    for (size_t i = 0; status == NO_ERROR && i < routes.count; i++) {
        struct stored_route *stored = &routes.at[i];

        if (!is_on_named_link(job, stored) ||
            (by_next_hop && !route_has_gateway(job->links, &stored->route, &command->next_hop)))
            continue;
        status = command->verb == NETSH_SET_ROUTE ? set_stored(job, stored) : stored_erase(stored);
        ++*edited;
    }
    free(routes.at);
    return status;
}

/* A stored route can be edited while it is not active, and while its interface is absent. */
DWORD edit_routes(const struct job *job)
{
    size_t edited = 0;
    DWORD status = job->link ? edit_active(job, &edited) : NO_ERROR;
    const bool denied = status == ERROR_ACCESS_DENIED;

    if (denied)
        status = NO_ERROR;
    if (status == NO_ERROR && is_persistent(job->command))
        status = edit_stored(job, &edited);
    if (status != NO_ERROR || edited > 0)
        return status;
    if (!job->link)
        return refuse_unknown_link(job);
    return denied ? refuse(ERROR_ACCESS_DENIED, job->hint, HINT_NOT_OF_RUN) : ERROR_NOT_FOUND;
}
