/* Deletes routes as a dump shows them, and locks each number before it touches its routes. */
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
    struct stale_routes which;
    bool tried[PROTOCOL_COUNT];
    struct lock locks[PROTOCOL_COUNT];
    struct record records[PROTOCOL_COUNT];
    uint32_t found;
    struct refusal_count refused;
    struct batch batch;
};

static void count_refusal(struct refusal_listener *listener, const struct refusal *refusal)
{
    (void)refusal;
    ((struct refusal_count *)listener)->count++;
}

static bool is_kept(const struct record *record)
{
    return record->exists && record->owner != NO_OWNER;
}

/* A run may mark its routes and end between the first look and the lock, so there is a second. */
static void try_to_lock(struct sweep *sweep, uint32_t place)
{
    const struct record *record = &sweep->records[place];

    sweep->tried[place] = true;
    records_read(sweep->records);
    if (is_kept(record) ||
        !lock_take(&sweep->locks[place], (uint8_t)(FIRST_PROTOCOL + place), !record->exists))
        return;
    records_read(sweep->records);
    if (is_kept(record))
        lock_release(&sweep->locks[place]);
}

static bool is_left(struct sweep *sweep, const struct kroute *kroute)
{
    const uint32_t place = (uint32_t)kroute->protocol - FIRST_PROTOCOL;

    if (kroute->protocol == sweep->which.own)
        return !sweep->which.spared || kroute->nexthops.type == ROUTE_NONE ||
               !kroute_dest(kroute, sweep->which.params, sweep->which.spared);
    if (!sweep->which.of_others_too || !is_protocol_of_runs(kroute->protocol))
        return false;
    if (!sweep->tried[place])
        try_to_lock(sweep, place);
    return sweep->locks[place].socket != NULL;
}

static void delete_if_left(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct sweep *sweep = (struct sweep *)visitor;
    struct kroute kroute;

    if (!kroute_parse(message, &kroute) || !is_left(sweep, &kroute) || kroute.table == KEPT_TABLE ||
        kroute.table == SETTINGS_TABLE)
        return;

    const struct krt_params params = {
        .table = kroute.table, .metric = kroute.metric, .protocol = kroute.protocol};

    sweep->found++;
    batch_add(&sweep->batch, REQUEST_DELETE, &params, &kroute.prefix, &kroute.nexthops);
    if (sweep->batch.count == BATCH_REQUESTS)
        batch_send(&sweep->batch, sweep->socket, &sweep->refused.listener);
}

/* A dump can miss routes while others are deleted, so it is repeated until nothing more goes. */
uint32_t stale_remove(struct mnl_socket *socket, struct stale_routes which)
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
        if (sweep.locks[place].socket && sweep.records[place].exists)
            record_remove(socket, sweep.locks[place].protocol, &sweep.records[place]);
        lock_release(&sweep.locks[place]);
    }
    return removed;
}

struct survey {
    struct message_visitor visitor;
    uint32_t in_use;
};

static void note_protocol(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    const struct rtmsg *kroute = mnl_nlmsg_get_payload(message);

    if (is_protocol_of_runs(kroute->rtm_protocol))
        ((struct survey *)visitor)->in_use |= 1U << (kroute->rtm_protocol - FIRST_PROTOCOL);
}

uint32_t protocols_in_use(void)
{
    struct survey survey = {{note_protocol}, 0};

    dump_whole(all_routes, &survey.visitor);
    return survey.in_use;
}
