/* The verbs that change the table, and the stored routes with it. */
#include <stdlib.h>

#include "commands.h"

/* Gives the route the command's gateway, and its interface or the gateway's. */
static DWORD take_path(const struct route_command *command, const struct links *links,
                       struct ip_route *route, struct problem *hint)
{
    if (command->has_gateway)
        route->gateway = command->gateway;
    if (command->interface_index != 0) {
        route->interface_index = command->interface_index;
        return link_at(links, route->interface_index)
                   ? NO_ERROR
                   : refuse(ERROR_NOT_FOUND, hint, "no interface has that number: see route print");
    }

    const uint32_t reaching = interface_reaching(links, &route->gateway);
    const bool fits_any_link = prefix_is_zero(&route->gateway) || is_link_local(&route->gateway);

    /* If the gateway cannot tell the interface, a route that is changed stays on its own. */
    if (reaching != 0 || !fits_any_link)
        route->interface_index = reaching;
    if (route->interface_index != 0)
        return NO_ERROR;
    fail(hint,
         fits_any_link
             ? "the gateway %s does not tell the interface: give that as IF NUMBER"
             : "the gateway %s is on no interface's subnet: correct it, or give IF NUMBER",
         address_to_text(&route->gateway).text);
    return ERROR_INVALID_PARAMETER;
}

static bool is_stored(const struct links *links, const struct stored_route *wanted)
{
    struct stored_routes routes;
    bool found = false;

    (void)stored_read(&wanted->route.prefix, NULL, &routes);
    for (size_t i = 0; i < routes.count && !found; i++) {
        stored_locate(links, &routes.at[i]);
        found = stored_same_key(links, wanted, &routes.at[i]);
    }
    free(routes.at);
    return found;
}

DWORD add_route(const struct route_command *command, const struct links *links,
                struct problem *hint)
{
    struct ip_route route = ip_route_to(
        &command->destination, command->metric != 0 ? command->metric : ROUTE_DEFAULT_METRIC);
    DWORD status = take_path(command, links, &route, hint);

    if (status != NO_ERROR)
        return status;
    if (!command->persistent)
        return ip_route_create(&route);

    const struct stored_route stored = stored_form_of(links, &route, true);
    status = stored_create(links, &stored);

    /* People try a route first, and then add it again with -p. */
    if (status == ERROR_OBJECT_ALREADY_EXISTS && !is_stored(links, &stored) &&
        ip_route_set(&route) == NO_ERROR)
        return stored_keep(links, &stored);
    return status;
}

/* The new route is there before the old one goes, so that no packet takes a third way. */
static DWORD change_active(const struct links *links, const struct ip_route *old,
                           const struct ip_route *changed)
{
    if (old->interface_index == changed->interface_index &&
        route_has_gateway(links, old, &changed->gateway))
        return ip_route_set(changed);
    if (old->is_local)
        return ERROR_ACCESS_DENIED;

    DWORD status = ip_route_create(changed);
    if (status != NO_ERROR)
        return status;
    status = ip_route_delete(old);
    if (status != NO_ERROR)
        ip_route_delete(changed);
    return status;
}

/* `keeps_path` says that the route has the command's gateway and interface already. */
static DWORD apply_change(const struct route_command *command, const struct links *links,
                          bool keeps_path, struct ip_route *route, struct problem *hint)
{
    if (command->metric != 0)
        route->metric = command->metric;
    return keeps_path ? NO_ERROR : take_path(command, links, route, hint);
}

static DWORD change_stored(const struct route_command *command, const struct links *links,
                           bool keeps_path, const struct stored_route *old, struct problem *hint)
{
    struct stored_route changed = *old;
    DWORD status = apply_change(command, links, keeps_path, &changed.route, hint);

    if (status == NO_ERROR && !keeps_path)
        changed = stored_form_of(links, &changed.route, old->link_name[0] == '\0');
    if (status == NO_ERROR)
        status = stored_keep(links, &changed);
    return status != NO_ERROR || stored_same_key(links, old, &changed) ? status : stored_erase(old);
}

/* Changes the best of the routes that the run may change, and its stored copy. */
static DWORD change_one(const struct route_command *command, const struct links *links,
                        bool keeps_path, const struct ip_routes *active,
                        const struct stored_routes *stored, struct problem *hint)
{
    DWORD status = ERROR_NOT_FOUND;

    for (size_t i = 0; i < active->count; i++) {
        const struct stored_route old = {.route = active->at[i]};
        struct ip_route changed = old.route;

        status = apply_change(command, links, keeps_path, &changed, hint);
        if (status == NO_ERROR)
            status = change_active(links, &old.route, &changed);
        if (status == ERROR_ACCESS_DENIED)
            continue;
        for (size_t j = 0; status == NO_ERROR && j < stored->count; j++) {
            if (stored_same_key(links, &old, &stored->at[j]))
                return change_stored(command, links, keeps_path, &stored->at[j], hint);
        }
        if (status != NO_ERROR || !command->persistent)
            return status;

        const struct stored_route first_copy = stored_form_of(links, &changed, true);
        return stored_keep(links, &first_copy);
    }
    if (stored->count > 0)
        return change_stored(command, links, keeps_path, stored->at, hint);
    return status == ERROR_ACCESS_DENIED ? refuse(status, hint, HINT_NOT_OF_RUN) : status;
}

/* The route is sought by the gateway and interface given, then by the interface, then by neither.
 */
DWORD change_route(const struct route_command *command, const struct links *links,
                   struct problem *hint)
{
    struct route_command searches[] = {*command, *command, *command};
    DWORD status = ERROR_NOT_FOUND;
    bool found = false;

    searches[1].has_gateway = searches[2].has_gateway = false;
    searches[2].interface_index = 0;
    for (size_t i = 0; i < COUNT_OF(searches) && !found; i++) {
        struct stored_routes stored = {0};
        struct ip_routes active;

        status = select_active(&searches[i], links, command->destination.family, &active);
        if (status == NO_ERROR)
            status = select_stored(&searches[i], links, &stored);
        found = status != NO_ERROR || active.count + stored.count > 0;
        if (status == NO_ERROR)
            status = change_one(command, links, i == 0, &active, &stored, hint);
        free(active.at);
        free(stored.at);
    }
    return status;
}

struct tally {
    size_t deleted;
    size_t denied;
};

/* The run decides which of the machine's routes may go, and logs the others. */
static DWORD delete_active(const struct ip_route *route, struct tally *tally)
{
    /* A route of the kernel's whose gateway is of the other family has no key to delete it by. */
    const bool can_ask = !route->is_implied && route->gateway.family == route->prefix.family;
    const DWORD status = can_ask ? ip_route_delete(route) : ERROR_ACCESS_DENIED;

    tally->deleted += status == NO_ERROR;
    tally->denied += status == ERROR_ACCESS_DENIED;
    return status == ERROR_ACCESS_DENIED || status == ERROR_NOT_FOUND ? NO_ERROR : status;
}

DWORD delete_routes(const struct route_command *command, const struct links *links,
                    struct problem *hint)
{
    struct tally tally = {0};
    struct stored_routes stored;
    DWORD status = select_stored(command, links, &stored);

    for (enum family family = 0; status == NO_ERROR && family < FAMILY_COUNT; family++) {
        struct ip_routes active;

        status = select_active(command, links, family, &active);
        for (size_t i = 0; status == NO_ERROR && i < active.count; i++)
            status = delete_active(&active.at[i], &tally);
        free(active.at);
    }
    for (size_t i = 0; status == NO_ERROR && i < stored.count; i++, tally.deleted++)
        status = stored_erase(&stored.at[i]);
    free(stored.at);
    if (status != NO_ERROR || tally.deleted > 0)
        return status;
    return tally.denied > 0 ? refuse(ERROR_ACCESS_DENIED, hint, HINT_NOT_OF_RUN) : ERROR_NOT_FOUND;
}

static bool survives_flush(const struct prefix *prefix)
{
    static const struct prefix spared[] = {
        {FAMILY_IPV4, 8, {127}}, {FAMILY_IPV4, 4, {224}}, {FAMILY_IPV6, 8, {0xFF}}};
    bool survives = prefix->length == full_length(prefix->family);

    for (size_t i = 0; i < COUNT_OF(spared); i++)
        survives |= prefix->length >= spared[i].length && prefix_covers(&spared[i], prefix);
    return survives;
}

DWORD flush_routes(const struct route_command *command)
{
    struct tally tally = {0};
    DWORD status = NO_ERROR;

    for (enum family family = 0; status == NO_ERROR && family < FAMILY_COUNT; family++) {
        struct ip_routes active = {0};

        if (selects_family(command, family))
            status = ip_routes_read(family, NULL, &active);
        for (size_t i = 0; status == NO_ERROR && i < active.count; i++) {
            if (!survives_flush(&active.at[i].prefix))
                status = delete_active(&active.at[i], &tally);
        }
        free(active.at);
    }
    return status;
}
