#include "lib/wire/table.h"
#include "machine.h"

/* On the interface, or on any if that is 0. */
static const struct helper_address *own_address(const struct machine *machine,
                                                const struct prefix *address, uint32_t index)
{
    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);

        if (prefix_equal(&own->address, address) && (index == 0 || own->interface_index == index))
            return own;
    }
    return NULL;
}

static enum helper_status get_route(const struct machine *machine, const struct item_set *routes,
                                    struct helper_route key, struct rows *rows)
{
    if (!machine_link(machine, key.nexthop.interface_index))
        return HELPER_NO_INTERFACE;
    if (own_address(machine, &key.nexthop.gateway, key.nexthop.interface_index))
        key.nexthop = (struct nexthop){.interface_index = key.nexthop.interface_index};

    const union helper_item *found = item_set_find(routes, &key);

    if (found)
        rows_add(rows, found);
    return found ? HELPER_DONE : HELPER_NO_ROW;
}

static struct prefix choose_source(const struct machine *machine, const struct helper_route *route,
                                   const struct prefix *destination)
{
    struct prefix source = {0};
    uint32_t best = 0;

    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);
        const uint32_t merit = source_merit(own, route, destination);

        if (merit > best) {
            source = own->address;
            best = merit;
        }
    }
    return source;
}

static enum helper_status find_best(const struct machine *machine, const struct rows *routes,
                                    const struct helper_lookup *lookup, struct rows *rows)
{
    struct row_search search = {.destination = lookup->destination,
                                .interface_index = lookup->interface_index};

    if (search.interface_index != 0 && !machine_link(machine, search.interface_index))
        return HELPER_NO_INTERFACE;
    if (lookup->source.length != 0) {
        const struct helper_address *own =
            own_address(machine, &lookup->source, search.interface_index);

        if (!own)
            return HELPER_NO_SOURCE;
        search.interface_index = own->interface_index;
    }
    for (uint32_t i = 0; i < routes->count; i++)
        row_search_offer(&search, rows_at(routes, i));
    if (search.merit == 0)
        return HELPER_NO_ROUTE;

    struct helper_best best = {.route = search.best, .source = lookup->source};

    row_narrow_to_group(&best.route, &lookup->destination);
    if (lookup->source.length == 0)
        best.source = choose_source(machine, &best.route, &lookup->destination);
    rows_add(rows, &best);
    return HELPER_DONE;
}

static enum helper_status answer_from_routes(const struct machine *machine,
                                             const struct item_set *routes,
                                             const struct helper_message *question,
                                             struct rows *rows)
{
    if (question->frame.code == HELPER_GET_ROUTE)
        return get_route(machine, routes, question->item.route, rows);
    if (question->frame.code == HELPER_FIND_BEST)
        return find_best(machine, &routes->rows, &question->item.lookup, rows);
    for (uint32_t i = 0; i < routes->rows.count; i++) {
        const union helper_item *item = rows_at(&routes->rows, i);

        if (question->frame.code == HELPER_LIST_ROUTES ||
            prefix_equal(&item->route.prefix, &question->item.prefix))
            rows_add(rows, item);
    }
    return HELPER_DONE;
}

static bool is_about_routes(enum helper_verb verb)
{
    return verb == HELPER_GET_ROUTE || verb == HELPER_FIND_BEST || verb == HELPER_LIST_ROUTES ||
           verb == HELPER_LIST_PREFIX;
}

static enum helper_status answer_about_routes(struct machine *machine,
                                              const struct helper_message *question,
                                              struct rows *rows)
{
    const enum family family = question->item.family;
    const bool wants_defaults = question->frame.code == HELPER_LIST_PREFIX &&
                                question->item.prefix.length == 0 && family != FAMILY_ANY;
    enum helper_status status = machine_read(machine, family);
    struct item_set routes;

    if (status != HELPER_DONE)
        return status;
    status = wants_defaults ? machine_default_routes(machine, family, &routes)
                            : machine_routes(machine, family, &routes);
    if (status == HELPER_DONE)
        status = answer_from_routes(machine, &routes, question, rows);
    item_set_free(&routes);
    return status;
}

static enum helper_status get_interface(const struct machine *machine,
                                        const struct helper_interface *key, struct rows *rows)
{
    const struct helper_link *link = machine_link(machine, key->index);

    if (!link)
        return HELPER_NO_INTERFACE;

    const struct helper_interface interface = machine_interface(link, key->family);

    rows_add(rows, &interface);
    return HELPER_DONE;
}

static enum helper_status
list_addresses(struct machine *machine, const struct helper_selection *selection, struct rows *rows)
{
    const enum helper_status status = machine_read(machine, selection->family);

    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);

        if (machine_shows(selection->family, own->address.family) &&
            (selection->index == 0 || own->interface_index == selection->index))
            rows_add(rows, own);
    }
    return status;
}

static enum helper_status answer_about_selection(struct machine *machine, enum helper_verb verb,
                                                 const struct helper_selection *selection,
                                                 struct rows *rows)
{
    if (selection->index != 0 && !machine_link(machine, selection->index))
        return HELPER_NO_INTERFACE;
    switch (verb) {
    case HELPER_LIST_LINKS:
    case HELPER_COUNT_TRAFFIC:
        for (uint32_t i = 0; i < machine->links.count; i++) {
            const struct helper_link *link = rows_at(&machine->links, i);

            if (selection->index == 0 || link->index == selection->index)
                rows_add(rows, link);
        }
        return HELPER_DONE;
    case HELPER_LIST_ADDRESSES:
        return list_addresses(machine, selection, rows);
    case HELPER_LIST_NEIGHBOURS:
        if (selection->family != FAMILY_IPV6)
            machine_neighbours(machine, selection->index, rows);
        return HELPER_DONE;
    case HELPER_RELEASE_LEASE:
    case HELPER_RENEW_LEASE:
        return HELPER_UNSUPPORTED;
    default: /* no link has servers of its own, and the kernel drops stale neighbours by itself */
        return HELPER_DONE;
    }
}

/* No address can be changed, but a caller still learns whether it is as wanted. */
static enum helper_status change_address(struct machine *machine, enum helper_verb verb,
                                         const struct helper_address *wanted)
{
    const enum helper_status status = machine_read(machine, wanted->address.family);

    if (status != HELPER_DONE)
        return status;
    if (!machine_link(machine, wanted->interface_index))
        return HELPER_NO_INTERFACE;

    const struct helper_address *own =
        own_address(machine, &wanted->address, wanted->interface_index);

    if (verb == HELPER_CREATE_ADDRESS)
        return own ? HELPER_EXISTS : HELPER_NOT_ALLOWED;
    if (!own)
        return HELPER_NO_ROW;
    return verb == HELPER_SET_ADDRESS && wanted->subnet_length == own->subnet_length &&
                   wanted->flags == 0 && wanted->preferred_seconds == HELPER_FOREVER
               ? HELPER_DONE
               : HELPER_NOT_ALLOWED;
}

/* The network cannot be asked, so only a neighbour that the kernel knows is resolved. */
static enum helper_status solicit(const struct machine *machine, const struct helper_neighbour *key)
{
    struct rows known = rows_of(HELPER_NEIGHBOUR);
    enum helper_status status = HELPER_NOT_ALLOWED;

    if (!machine_link(machine, key->interface_index))
        return HELPER_NO_INTERFACE;
    machine_neighbours(machine, key->interface_index, &known);
    for (uint32_t i = 0; i < known.count; i++) {
        const struct helper_neighbour *neighbour = rows_at(&known, i);

        if (prefix_equal(&neighbour->address, &key->address) && neighbour->mac_length > 0)
            status = HELPER_DONE;
    }
    rows_free(&known);
    return status;
}

static enum helper_status answer_from(struct machine *machine,
                                      const struct helper_message *question, struct rows *rows)
{
    const union helper_item *item = &question->item;

    if (item->family == FAMILY_IPV6 && !machine_has_ipv6())
        return HELPER_NO_FAMILY;
    switch (question->frame.kind) {
    case HELPER_SELECTION:
        return answer_about_selection(machine, question->frame.code, &item->selection, rows);
    case HELPER_ADDRESS:
        return change_address(machine, question->frame.code, &item->address);
    case HELPER_NEIGHBOUR:
        return solicit(machine, &item->neighbour);
    case HELPER_INTERFACE:
        return get_interface(machine, &item->interface, rows);
    default:
        if (question->frame.code != HELPER_LIST_INTERFACES)
            return answer_about_routes(machine, question, rows);
        machine_interfaces(machine, item->family, rows);
        return HELPER_DONE;
    }
}

enum helper_status alone_answer(struct machine *machine, const struct helper_message *question,
                                struct rows *rows)
{
    const struct helper_interface *interface = &question->item.interface;

    switch (question->frame.code) {
    case HELPER_CREATE_ROUTE:
    case HELPER_SET_ROUTE:
    case HELPER_DELETE_ROUTE:
    case HELPER_SET_INTERFACE:
    case HELPER_HOLD_FORWARDING:
    case HELPER_SET_LINK:
    case HELPER_SET_SERVERS:
        return HELPER_NOT_ALLOWED;
    case HELPER_SET_FORWARDING:
        return machine_forwards("all", interface->family) == (interface->forwarding != 0)
                   ? HELPER_DONE
                   : HELPER_NOT_ALLOWED;
    case HELPER_RELEASE_FORWARDING: /* the hold ended with its run */
        return HELPER_DONE;
    default:
        break;
    }

    const enum helper_status status = machine_read_links(
        machine, is_about_routes(question->frame.code) ? LINK_NAMES : LINK_STATES);

    return status == HELPER_DONE ? answer_from(machine, question, rows) : status;
}
