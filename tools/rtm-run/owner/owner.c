/* Chooses the protocol number and the metric, and adopts kept routes. */
#include "rtm-run/owner/owner.h"

#include <limits.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rtm-run/netlink/dump.h"
#include "rtm-run/netlink/kroute.h"
#include "rtm-run/owner/stale.h"

/* FNV-1a of the table and the prefix's real path. Records outlast upgrades, so it cannot change. */
static uint32_t owner_of(const struct options *options)
{
    char *real = realpath(wine_prefix(), NULL);
    char name[PATH_MAX + 16];
    uint32_t hash = UINT32_C(2166136261);

    snprintf(name, sizeof name, "%u %s", options->table, real ? real : wine_prefix());
    free(real);
    for (const char *at = name; *at; at++)
        hash = (hash ^ (uint8_t)*at) * UINT32_C(16777619);
    return hash == NO_OWNER ? 1 : hash;
}

/* Claims a number under which the owner has kept routes, and gives its record, if there is any. */
static struct record lock_kept(struct lock *lock, const struct options *options)
{
    const uint32_t owner = owner_of(options);
    struct record records[PROTOCOL_COUNT];

    records_read(records);
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (!records[place].exists || records[place].owner != owner)
            continue;
        if (!lock_take(lock, (uint8_t)(FIRST_PROTOCOL + place), false))
            die("an rtm-run with --keep is running for the Wine prefix %s and table %u already",
                wine_prefix(), options->table);
        return records[place];
    }
    return (struct record){0};
}

/* From the best to the worst, since a name that is taken may be that of an rtm-run 0.2.0. */
enum choice {
    WITH_ITS_NAME,
    WITHOUT_UNMARKED_ROUTES,
    ANY,
    CHOICE_COUNT,
};

static bool try_number(struct owner *owner, uint32_t place, enum choice choice, uint32_t in_use)
{
    const uint8_t protocol = (uint8_t)(FIRST_PROTOCOL + place);
    struct record records[PROTOCOL_COUNT];
    const struct record *record = &records[place];

    records_read(records);
    if ((record->exists && record->owner != NO_OWNER) ||
        (choice == WITHOUT_UNMARKED_ROUTES && has_bit(in_use, place) && !record->exists) ||
        !lock_take(&owner->lock, protocol, choice == WITH_ITS_NAME))
        return false;
    if (record->exists)
        record_remove(owner->socket, protocol, record);
    return true;
}

static void lock_free_number(struct owner *owner)
{
    for (enum choice choice = 0; choice < CHOICE_COUNT; choice++) {
        const uint32_t in_use = choice == WITHOUT_UNMARKED_ROUTES ? protocols_in_use() : 0;

        for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
            if (try_number(owner, place, choice, in_use))
                return;
        }
    }
    die("%d are running or have kept routes in this network namespace, and that is the most",
        PROTOCOL_COUNT);
}

void owner_begin(struct owner *owner, struct mnl_socket *socket, const struct options *options)
{
    struct krt_params *params = &owner->params;

    *owner = (struct owner){.socket = socket};

    const struct record kept =
        options->keep ? lock_kept(&owner->lock, options) : (struct record){0};

    if (!kept.exists)
        lock_free_number(owner);
    owner->inherits = kept.exists;
    owner->kept_metric = kept.metric;
    params->table = options->table;
    params->protocol = owner->lock.protocol;
    params->metric = options->metric;
    memcpy(params->sources, options->sources, sizeof params->sources);
    /* The number's place is added so that two runs can both have a route to one prefix. */
    if (!options->metric_given)
        params->metric = kept.exists
                             ? kept.metric
                             : options->metric + (uint32_t)params->protocol - FIRST_PROTOCOL;
    if (options->keep)
        owner->record = (struct record){true, owner_of(options), params->metric};
    else if (owner->lock.name < 0)
        owner->record = (struct record){true, NO_OWNER, params->protocol};
    owner_confirm(owner);
    if (kept.exists && kept.metric != params->metric)
        record_remove(socket, params->protocol, &kept);
}

void owner_confirm(const struct owner *owner)
{
    if (owner->record.exists)
        record_write(owner->socket, owner->lock.protocol, &owner->record);
}

struct adoption {
    struct message_visitor visitor;
    const struct owner *owner;
    struct rib *rib;
    struct source *source;
    /* The last route that was not ours. A dump lists those of one prefix and metric together. */
    struct prefix foreign_prefix;
    uint32_t foreign_metric;
};

static void adopt(const struct adoption *adoption, struct kroute *kroute)
{
    const struct krt_params *params = &adoption->owner->params;
    struct rib *rib = adoption->rib;
    struct dest *dest = rib_obtain(rib, &kroute->prefix);
    struct nexthops *nexthops = &kroute->nexthops;

    if (dest->routes)
        return;
    nexthops->has_metric = !kroute_is_at(kroute, params);
    nexthops->metric = nexthops->has_metric ? kroute->metric : 0;
    rib_set_installed(rib, dest, nexthops_intern(nexthops));
    if (kroute->has_dead_nexthops || !kroute_has_source(kroute, params))
        dest_doubt(dest, DOUBT_WRONG);
    if (kroute->metric == adoption->foreign_metric &&
        prefix_equal(&kroute->prefix, &adoption->foreign_prefix))
        dest_doubt(dest, DOUBT_CONFLICT);
    /* It goes with the run's metric, if that has changed. */
    if (kroute->metric == metric_in_kernel(adoption->owner->kept_metric, &kroute->prefix)) {
        nexthops->has_metric = false;
        nexthops->metric = 0;
    }
    nexthops->adopted = true;
    offers_adopt(adoption->rib, adoption->source, dest, nexthops);
}

static void take_route(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct adoption *adoption = (struct adoption *)visitor;
    const struct krt_params *params = &adoption->owner->params;
    struct kroute kroute;

    if (!kroute_parse(message, &kroute) || kroute.table != params->table)
        return;
    if (kroute.protocol == params->protocol && kroute.nexthops.type != ROUTE_NONE) {
        adopt(adoption, &kroute);
        return;
    }

    /* Someone may have added it beside a kept one, while no run was there to hear of that. */
    struct dest *dest = kroute_dest(&kroute, params, adoption->rib);

    if (dest)
        dest_doubt(dest, DOUBT_CONFLICT);
    adoption->foreign_prefix = kroute.prefix;
    adoption->foreign_metric = kroute.metric;
}

void owner_adopt(const struct owner *owner, struct rib *rib)
{
    struct adoption adoption = {.visitor = {take_route},
                                .owner = owner,
                                .rib = rib,
                                .source = source_open(rib, CONTROL_FROM_EARLIER_RUN),
                                .foreign_prefix.family = FAMILY_COUNT};
    const uint32_t *count = &adoption.source->about.routes;
    int32_t error = dump_whole((struct dump_subject){.type = RTM_GETROUTE}, &adoption.visitor);

    /* A dump of IPv6 can skip routes, so it is repeated until one brings nothing new. */
    for (uint32_t before = 0; error == 0 && before < *count;) {
        before = *count;
        error = dump_whole((struct dump_subject){RTM_GETROUTE, AF_INET6, 0}, &adoption.visitor);
    }
    if (error != 0)
        die("cannot read the routes that were kept: %s", strerror(error));
    if (*count > 0)
        say("adopted %u kept route%s", *count, *count == 1 ? "" : "s");
    offers_end_table(rib, adoption.source, false);
}

bool owner_remove_stale(const struct owner *owner, const struct rib *rib)
{
    const uint32_t removed = stale_remove(
        owner->socket, (struct stale_routes){owner->lock.protocol, owner->inherits ? rib : NULL,
                                             &owner->params, true});

    if (removed > 0)
        say("removed %u route%s that %s rtm-run left", removed, removed == 1 ? "" : "s",
            owner->inherits ? "an earlier" : "a killed");
    return removed > 0;
}

void owner_end(struct owner *owner, bool leaves_routes)
{
    if (leaves_routes)
        owner_confirm(owner);
    else if (owner->record.exists)
        record_remove(owner->socket, owner->lock.protocol, &owner->record);
    lock_release(&owner->lock);
}

void owner_flush(struct mnl_socket *socket, const struct options *options)
{
    struct lock lock;
    uint32_t removed = 0;

    for (uint32_t numbers = 0; numbers < PROTOCOL_COUNT; numbers++) {
        const struct record kept = lock_kept(&lock, options);

        if (!kept.exists)
            break;
        removed += stale_remove(socket, (struct stale_routes){.own = lock.protocol});
        record_remove(socket, lock.protocol, &kept);
        lock_release(&lock);
    }
    say("removed %u route%s that the Wine prefix %s had kept in table %u", removed,
        removed == 1 ? "" : "s", wine_prefix(), options->table);
}
