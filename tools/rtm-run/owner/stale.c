/* Deletes routes as a dump shows them, and claims each number before it touches its routes. */
#include "rtm-run/owner/stale.h"

#include <linux/rtnetlink.h>
#include <string.h>

#include "rtm-run/netlink/dump.h"
#include "rtm-run/netlink/kroute.h"

static const struct dump_subject all_routes = {.type = RTM_GETROUTE};

struct refusal_count {
    struct refusal_listener listener;
    uint32_t count;
};

struct sweep {
    struct message_visitor visitor;
    struct mnl_socket *socket;
    struct leftovers which;
    bool tried[PROTOCOL_COUNT];
    struct claim claims[PROTOCOL_COUNT];
    struct marker markers[PROTOCOL_COUNT];
    uint32_t found;
    struct refusal_count refused;
    struct batch batch;
};

static void count_refusal(struct refusal_listener *listener, const struct refusal *refusal)
{
    (void)refusal;
    ((struct refusal_count *)listener)->count++;
}

static bool is_kept(const struct marker *marker)
{
    return marker->exists && marker->owner != NO_OWNER;
}

/* A run may mark its routes and end between the first look and the claim, so there is a second. */
static void try_to_claim(struct sweep *sweep, uint32_t place)
{
    const struct marker *marker = &sweep->markers[place];

    sweep->tried[place] = true;
    markers_read(sweep->markers);
    if (is_kept(marker) ||
        !claim_take(&sweep->claims[place], (uint8_t)(FIRST_PROTOCOL + place), !marker->exists))
        return;
    markers_read(sweep->markers);
    if (is_kept(marker))
        claim_release(&sweep->claims[place]);
}

static bool is_left(struct sweep *sweep, const struct kernel_route *route)
{
    const uint32_t place = (uint32_t)route->protocol - FIRST_PROTOCOL;

    if (route->protocol == sweep->which.own)
        return !sweep->which.spared || route->action.type == ROUTE_NONE ||
               !kernel_route_entry(route, sweep->which.placement, sweep->which.spared);
    if (!sweep->which.of_others_too || !is_protocol_of_runs(route->protocol))
        return false;
    if (!sweep->tried[place])
        try_to_claim(sweep, place);
    return sweep->claims[place].socket != NULL;
}

static void delete_if_left(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct sweep *sweep = (struct sweep *)visitor;
    struct kernel_route route;

    if (!kernel_route_parse(message, &route) || !is_left(sweep, &route) ||
        route.table == MARKER_TABLE || route.table == SETTINGS_TABLE)
        return;

    const struct placement placement = {
        .table = route.table, .metric = route.metric, .protocol = route.protocol};

    sweep->found++;
    batch_add(&sweep->batch, REQUEST_DELETE, &placement, &route.prefix, &route.action);
    if (sweep->batch.count == BATCH_REQUESTS)
        batch_send(&sweep->batch, sweep->socket, &sweep->refused.listener);
}

/* A dump can miss routes while others are deleted, so it is repeated until nothing more goes. */
uint32_t leftovers_remove(struct mnl_socket *socket, struct leftovers which)
{
    struct sweep sweep = {.visitor = {delete_if_left}, .socket = socket, .which = which};
    uint32_t removed = 0;
    int32_t error;

    do {
        sweep.found = 0;
        sweep.refused = (struct refusal_count){{count_refusal}, 0};
        error = dump_whole(all_routes, &sweep.visitor);
        batch_send(&sweep.batch, socket, &sweep.refused.listener);
        removed += sweep.found - sweep.refused.count;
    } while (sweep.found > sweep.refused.count);
    if (error != 0)
        say("cannot read all of the kernel's routes, so some of an earlier run may be left: %s",
            strerror(error));
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (sweep.claims[place].socket && sweep.markers[place].exists)
            marker_remove(socket, sweep.claims[place].protocol, &sweep.markers[place]);
        claim_release(&sweep.claims[place]);
    }
    return removed;
}

struct survey {
    struct message_visitor visitor;
    uint32_t in_use;
};

static void note_protocol(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    const struct rtmsg *route = mnl_nlmsg_get_payload(message);

    if (is_protocol_of_runs(route->rtm_protocol))
        ((struct survey *)visitor)->in_use |= 1U << (route->rtm_protocol - FIRST_PROTOCOL);
}

uint32_t protocols_in_use(void)
{
    struct survey survey = {{note_protocol}, 0};

    dump_whole(all_routes, &survey.visitor);
    return survey.in_use;
}
