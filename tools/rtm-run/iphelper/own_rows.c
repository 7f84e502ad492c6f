#include "rtm-run/iphelper/own_rows.h"

enum {
    /* The kernel can have a key at several metrics, and others could add it for ever. */
    MAX_DELETIONS = 16
};

/* Leaves the walk at the first route whose one path is the row's. */
static bool find_route(struct walk *walk, const struct helper_route *key)
{
    while (walk_next_route(walk)) {
        if (walk->nexthops->count != 1 || !walk_next_path(walk) ||
            is_protocol_of_runs(walk->protocol))
            continue;

        const struct helper_route route = walk_describe(walk);

        if (nexthop_equal(&route.nexthop, &key->nexthop))
            return true;
    }
    return false;
}

static void delete_routes(struct table *table, const struct helper_route *key)
{
    struct kernel *kernel = table->kernel;
    union netlink_buffer buffer;

    for (uint32_t count = 0; count < MAX_DELETIONS; count++) {
        struct walk walk = walk_open(kernel, rib_find(kernel->rib, &key->prefix));

        if (!find_route(&walk, key))
            return;

        const struct krt_params params = {
            .table = RT_TABLE_MAIN, .metric = walk.metric, .protocol = walk.protocol};
        struct link *link = links_find(&kernel->links, key->nexthop.interface_index);

        if (link && walk.protocol == RTPROT_KERNEL && !is_link_local(&key->prefix))
            link->lacks_subnet_routes = true;
        kroute_put(&buffer.message, REQUEST_DELETE_PATH, &params, &key->prefix, walk.nexthops);
        if (iface_request(table->ifaces, &buffer) != 0)
            return;
    }
}

enum helper_status own_rows_delete(struct table *table, const struct helper_route *route)
{
    struct shown_row shown;

    delete_routes(table, route);
    if (!view_find(table->kernel, route, &shown))
        return HELPER_DONE;
    if (!(shown.route.flags & HELPER_IMPLIED)) {
        table_refuse(table, "delete", route,
                     "it is a path of a route that is not only this link's");
        return HELPER_NOT_OF_RUN;
    }

    struct link *link = links_find(&table->kernel->links, route->nexthop.interface_index);

    *ARRAY_ADD(&interface_of(link)->families[route->prefix.family].unimplied) = route->prefix;
    table_tell_of_key(table, route, HELPER_DELETED);
    return HELPER_DONE;
}

void own_rows_imply(const struct link *link, const struct prefix *prefix)
{
    struct interface_family *kept =
        link->interface ? &link->interface->families[prefix->family] : NULL;

    for (size_t i = kept ? kept->unimplied.count : 0; i-- > 0;) {
        if (prefix_equal(&kept->unimplied.at[i], prefix))
            kept->unimplied.at[i] = kept->unimplied.at[--kept->unimplied.count];
    }
}
