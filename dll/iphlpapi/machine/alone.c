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

    union helper_item item = {.best = {.route = search.best, .source = lookup->source}};

    row_narrow_to_group(&item.best.route, &lookup->destination);
    if (lookup->source.length == 0)
        item.best.source = choose_source(machine, &item.best.route, &lookup->destination);
    rows_add(rows, &item);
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

static enum helper_status answer_from(const struct machine *machine,
                                      const struct helper_message *question, struct rows *rows)
{
    const enum family family = question->item.family;

    if (family == FAMILY_IPV6 && !machine->has_ipv6)
        return HELPER_NO_FAMILY;
    if (question->frame.code == HELPER_LIST_INTERFACES) {
        machine_interfaces(machine, family, rows);
        return HELPER_DONE;
    }
    if (question->frame.code == HELPER_GET_INTERFACE) {
        const struct link *link = machine_link(machine, question->item.interface.index);

        if (link)
            rows_add(rows, &(union helper_item){.interface = machine_interface(link, family)});
        return link ? HELPER_DONE : HELPER_NO_INTERFACE;
    }

    struct item_set routes;
    enum helper_status status = machine_routes(machine, family, &routes);

    if (status == HELPER_DONE)
        status = answer_from_routes(machine, &routes, question, rows);
    item_set_free(&routes);
    return status;
}

enum helper_status alone_answer(const struct helper_message *question, struct rows *rows)
{
    struct machine machine;

    switch (question->frame.code) {
    case HELPER_CREATE_ROUTE:
    case HELPER_SET_ROUTE:
    case HELPER_DELETE_ROUTE:
    case HELPER_SET_INTERFACE:
    case HELPER_HOLD_FORWARDING:
        return HELPER_NOT_ALLOWED;
    case HELPER_RELEASE_FORWARDING: /* the hold ended with its run */
        return HELPER_DONE;
    default:
        break;
    }

    enum helper_status status = machine_read(&machine);

    if (status == HELPER_DONE)
        status = answer_from(&machine, question, rows);
    machine_free(&machine);
    return status;
}
