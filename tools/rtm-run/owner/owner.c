/*
 * In KEPT_TABLE and KILL_SWITCH_TABLE, a record's key stands for a Wine prefix and a table, and its
 * value is the metric of the run that wrote it.
 */
#include "rtm-run/owner/owner.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Release 0.3.0 could write a record with this key. It keeps nothing, and is itself stale. */
enum {
    NO_KEY = 0
};

enum {
    DEFAULT_METRIC_OF_0_3 = 50000
};

/* FNV-1a of the table and the prefix's real path. It is in records, so it cannot change. */
static uint32_t key_of(uint32_t table)
{
    char *real = realpath(wine_prefix(), NULL);
    char name[PATH_MAX + 16];
    uint32_t hash = UINT32_C(2166136261);

    snprintf(name, sizeof name, "%u %s", table, real ? real : wine_prefix());
    free(real);
    for (const char *at = name; *at; at++)
        hash = (hash ^ (uint8_t)*at) * UINT32_C(16777619);
    return hash == NO_KEY ? 1 : hash;
}

static void take_record(const struct record *record, void *context)
{
    struct record *kept = context;

    if (record->key != NO_KEY)
        kept[record->protocol - FIRST_PROTOCOL] = *record;
}

static void read_kept(enum record_table table, struct record kept[PROTOCOL_COUNT])
{
    memset(kept, 0, PROTOCOL_COUNT * sizeof *kept);

    const int32_t error = for_each_record(table, take_record, kept);

    if (error != 0)
        die("cannot read which routes are kept: %s", strerror(error));
}

static bool is_kept(uint8_t protocol)
{
    struct record kept[PROTOCOL_COUNT];

    read_kept(KEPT_TABLE, kept);
    if (kept[protocol - FIRST_PROTOCOL].key == NO_KEY)
        read_kept(KILL_SWITCH_TABLE, kept);
    return kept[protocol - FIRST_PROTOCOL].key != NO_KEY;
}

/*
 * NULL if the number is locked or kept. Locking a kept number even briefly could turn its own run
 * away, so the records are read first. A run may write one and end meanwhile, so they are read
 * again.
 */
static struct mnl_socket *lock_if_free(uint8_t protocol)
{
    struct mnl_socket *lock = is_kept(protocol) ? NULL : lock_protocol(protocol);

    if (!lock || !is_kept(protocol))
        return lock;
    mnl_socket_close(lock);
    return NULL;
}

/* False if the Wine prefix has kept nothing in the table. */
static bool take_kept_number(struct owner *owner, const struct options *options)
{
    const uint32_t key = key_of(options->table);
    struct record kept[PROTOCOL_COUNT];

    read_kept(KEPT_TABLE, kept);
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (kept[place].key != key)
            continue;
        owner->inherited = kept[place];
        owner->params.protocol = kept[place].protocol;
        owner->lock = lock_protocol(kept[place].protocol);
        if (!owner->lock)
            die("an rtm-run with --keep is running for the Wine prefix %s and table %u already",
                wine_prefix(), options->table);
        return true;
    }
    return false;
}

static void take_free_number(struct owner *owner)
{
    for (uint8_t protocol = FIRST_PROTOCOL; is_protocol_of_runs(protocol); protocol++) {
        owner->params.protocol = protocol;
        owner->lock = lock_if_free(protocol);
        if (owner->lock)
            return;
    }
    die("%d are running or have kept routes in this network namespace, and that is the most",
        PROTOCOL_COUNT);
}

/*
 * The number's place is added so that two runs can both have a route to one prefix. Kept routes
 * hold on to a metric that the user chose for them, but not to the default of release 0.3.0.
 */
static uint32_t default_metric(const struct owner *owner)
{
    const uint32_t place = (uint32_t)owner->params.protocol - FIRST_PROTOCOL;

    if (owner_inherits(owner) && owner->inherited.value != DEFAULT_METRIC_OF_0_3 + place)
        return owner->inherited.value;
    return DEFAULT_METRIC + place;
}

static uint32_t end_kill_switches(struct mnl_socket *socket, bool adopts, struct record *adopted);

void owner_begin(struct owner *owner, struct mnl_socket *socket, const struct options *options)
{
    struct krt_params *params = &owner->params;

    *owner = (struct owner){.socket = socket, .params = {options->table, options->metric}};
    if (options->dry_run)
        return;
    memcpy(params->sources, options->sources, sizeof params->sources);

    const uint32_t removed = end_kill_switches(
        socket, options->keep && options->table == RT_TABLE_MAIN, &owner->kill_switch);

    if (removed > 0)
        say("the machine's default route is in use again: removed %u route%s that an earlier run "
            "had left to keep packets from it",
            removed, removed == 1 ? "" : "s");
    if (!options->keep || !take_kept_number(owner, options))
        take_free_number(owner);
    if (!options->metric_given)
        params->metric = default_metric(owner);
    if (options->keep)
        owner->record =
            (struct record){KEPT_TABLE, params->protocol, key_of(options->table), params->metric};
    owner_confirm(owner);
    if (owner_inherits(owner) && owner->inherited.value != params->metric)
        record_remove(socket, &owner->inherited);
}

static void confirm(const struct owner *owner, const struct record *record)
{
    const int32_t error = record->key != NO_KEY ? record_write(owner->socket, record) : 0;

    if (error != 0 && error != EEXIST)
        say("cannot mark the routes as ours in table %u, so another run may remove them once this "
            "one has ended: %s",
            record->table, strerror(error));
}

void owner_confirm(const struct owner *owner)
{
    confirm(owner, &owner->record);
    confirm(owner, &owner->kill_switch);
}

void owner_set_kill_switch(struct owner *owner, bool is_on)
{
    const struct krt_params *params = &owner->params;

    if (is_on == (owner->kill_switch.key != NO_KEY) || params->protocol == 0)
        return;
    if (is_on) {
        owner->kill_switch = (struct record){KILL_SWITCH_TABLE, params->protocol,
                                             key_of(RT_TABLE_MAIN), params->metric};
        confirm(owner, &owner->kill_switch);
    } else {
        record_remove(owner->socket, &owner->kill_switch);
        owner->kill_switch = (struct record){0};
    }
}

bool owner_kept_half(const struct owner *owner, const struct kroute *kroute)
{
    return kroute_is_half(kroute, &owner->params) && kroute->metric != owner->inherited.value;
}

void owner_end(struct owner *owner, bool leaves_routes)
{
    if (leaves_routes)
        owner_confirm(owner);
    else if (owner->record.key != NO_KEY)
        record_remove(owner->socket, &owner->record);
    if (!leaves_routes)
        owner_set_kill_switch(owner, false);
    if (owner->lock)
        mnl_socket_close(owner->lock);
}

struct dest *kroute_dest(const struct kroute *kroute, const struct krt_params *params,
                         const struct rib *rib)
{
    struct dest *dest = kroute->table == params->table ? rib_find(rib, &kroute->prefix) : NULL;

    if (!dest || !(dest->installed || dest->routes))
        return NULL;

    const struct nexthops *nexthops = dest->installed ? dest->installed : dest->routes->nexthops;

    return kroute->metric == metric_of(params, &kroute->prefix, nexthops) ? dest : NULL;
}

/* Deletes stale routes as a dump shows them. */
struct sweep {
    const struct owner *owner;
    const struct rib *adopted; /* the owner's routes that are in this RIB stay; may be NULL */
    bool of_others_too;
    struct seizure others;
    uint32_t removed;
    uint32_t shown; /* by this dump so far */
    uint32_t stale; /* of those */
    struct batch batch;
};

static bool is_stale(struct sweep *sweep, const struct kroute *kroute)
{
    const struct krt_params *params = &sweep->owner->params;

    if (kroute->table == SETTINGS_TABLE || kroute->table == ADDRESS_TABLE ||
        kroute->table == KILL_SWITCH_TABLE ||
        (kroute->table == KEPT_TABLE && !prefix_is_zero(&kroute->prefix)))
        return false;
    if (kroute->protocol == params->protocol)
        return !sweep->adopted || kroute->nexthops.type == ROUTE_NONE ||
               !(kroute_dest(kroute, params, sweep->adopted) ||
                 owner_kept_half(sweep->owner, kroute));
    return sweep->of_others_too && seize(&sweep->others, kroute->protocol, lock_if_free);
}

static void take_refusal(const struct refusal *refusal, void *context)
{
    struct sweep *sweep = context;

    (void)refusal;
    sweep->removed--;
}

/* A route that is spared takes another dump, which pays only if most of the routes are stale. */
static bool is_spared_for_now(const struct sweep *sweep)
{
    return sweep->stale > MOST_DELETED_IN_ORDER && sweep->stale > sweep->shown / 2 &&
           sweep->stale % 2 == 0;
}

static void delete_if_stale(const struct kroute *kroute, void *context)
{
    struct sweep *sweep = context;

    sweep->shown++;
    if (!is_stale(sweep, kroute))
        return;
    sweep->stale++;
    if (is_spared_for_now(sweep))
        return;

    const struct krt_params params = {
        .table = kroute->table, .metric = kroute->metric, .protocol = kroute->protocol};

    kroute_put(batch_room(&sweep->batch), REQUEST_DELETE, &params, &kroute->prefix,
               &kroute->nexthops);
    batch_add(&sweep->batch);
    sweep->removed++;
    if (sweep->batch.count == BATCH_REQUESTS)
        batch_send(&sweep->batch, sweep->owner->socket, take_refusal, sweep);
}

/* A dump can miss routes while others are deleted, so it is repeated until nothing more goes. */
static uint32_t remove_stale(struct sweep *sweep)
{
    uint32_t before;
    int32_t error;

    do {
        before = sweep->removed;
        sweep->shown = sweep->stale = 0;
        error = for_each_route(FAMILY_ANY, RT_TABLE_UNSPEC, delete_if_stale, sweep);
        batch_send(&sweep->batch, sweep->owner->socket, take_refusal, sweep);
    } while (sweep->removed > before);
    if (error != 0)
        say("cannot read all of the kernel's routes, so some of an earlier run may be left: %s",
            strerror(error));
    seizure_end(&sweep->others);
    return sweep->removed;
}

bool owner_remove_stale(const struct owner *owner, const struct rib *rib)
{
    const bool inherits = owner_inherits(owner);
    const uint32_t removed = remove_stale(
        &(struct sweep){.owner = owner, .adopted = inherits ? rib : NULL, .of_others_too = true});

    if (removed > 0)
        say("removed %u route%s that %s rtm-run left", removed, removed == 1 ? "" : "s",
            inherits ? "an earlier" : "a killed");
    return removed > 0;
}

/* Whether the Wine prefix has kept no routes in the main table under another number. */
static bool may_adopt(const struct record *kill_switch, const struct record kept[PROTOCOL_COUNT])
{
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (kept[place].key == kill_switch->key && kept[place].protocol != kill_switch->protocol)
            return false;
    }
    return true;
}

/*
 * Removes the routes of the Wine prefix's ended runs that had a kill switch, and gives their count.
 * With `adopts`, the routes of one such run become kept ones instead.
 */
static uint32_t end_kill_switches(struct mnl_socket *socket, bool adopts, struct record *adopted)
{
    const uint32_t key = key_of(RT_TABLE_MAIN);
    struct record switches[PROTOCOL_COUNT];
    struct record kept[PROTOCOL_COUNT];
    uint32_t removed = 0;

    read_kept(KILL_SWITCH_TABLE, switches);
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        const struct record *each = &switches[place];
        struct mnl_socket *lock = each->key == key ? lock_protocol(each->protocol) : NULL;

        if (!lock)
            continue;
        read_kept(KEPT_TABLE, kept);
        if (adopts && may_adopt(each, kept)) {
            record_write(socket, &(struct record){KEPT_TABLE, each->protocol, key, each->value});
            *adopted = *each;
        } else {
            const struct owner ended = {.socket = socket, .params.protocol = each->protocol};

            removed += remove_stale(&(struct sweep){.owner = &ended});
            if (kept[place].key == key)
                record_remove(socket, &kept[place]);
            record_remove(socket, each);
        }
        mnl_socket_close(lock);
    }
    return removed;
}

void owner_flush(struct mnl_socket *socket, const struct options *options)
{
    struct owner owner = {.socket = socket};
    uint32_t removed = options->table == RT_TABLE_MAIN ? end_kill_switches(socket, false, NULL) : 0;

    for (uint32_t count = 0; count < PROTOCOL_COUNT && take_kept_number(&owner, options); count++) {
        removed += remove_stale(&(struct sweep){.owner = &owner});
        record_remove(socket, &owner.inherited);
        mnl_socket_close(owner.lock);
    }
    say("removed %u route%s that the Wine prefix %s had kept in table %u", removed,
        removed == 1 ? "" : "s", wine_prefix(), options->table);
}
