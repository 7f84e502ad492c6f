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

/* FNV-1a of the table and the prefix's real path. Markers outlast upgrades, so it cannot change. */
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

/* Claims a number under which the owner has kept routes, and gives its marker, if there is any. */
static struct marker claim_kept(struct claim *claim, const struct options *options)
{
    const uint32_t owner = owner_of(options);
    struct marker markers[PROTOCOL_COUNT];

    markers_read(markers);
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (!markers[place].exists || markers[place].owner != owner)
            continue;
        if (!claim_take(claim, (uint8_t)(FIRST_PROTOCOL + place), false))
            die("an rtm-run with --keep is running for the Wine prefix %s and table %u already",
                wine_prefix(), options->table);
        return markers[place];
    }
    return (struct marker){0};
}

/* From the best to the worst, since a name that is taken may be that of an rtm-run 0.2.0. */
enum choice {
    WITH_ITS_NAME,
    WITHOUT_UNMARKED_ROUTES,
    ANY,
    CHOICE_COUNT,
};

static bool try_number(struct tenure *tenure, uint32_t place, enum choice choice, uint32_t in_use)
{
    const uint8_t protocol = (uint8_t)(FIRST_PROTOCOL + place);
    struct marker markers[PROTOCOL_COUNT];
    const struct marker *marker = &markers[place];

    markers_read(markers);
    if ((marker->exists && marker->owner != NO_OWNER) ||
        (choice == WITHOUT_UNMARKED_ROUTES && has_bit(in_use, place) && !marker->exists) ||
        !claim_take(&tenure->claim, protocol, choice == WITH_ITS_NAME))
        return false;
    if (marker->exists)
        marker_remove(tenure->socket, protocol, marker);
    return true;
}

static void claim_free_number(struct tenure *tenure)
{
    for (enum choice choice = 0; choice < CHOICE_COUNT; choice++) {
        const uint32_t in_use = choice == WITHOUT_UNMARKED_ROUTES ? protocols_in_use() : 0;

        for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
            if (try_number(tenure, place, choice, in_use))
                return;
        }
    }
    die("%d are running or have kept routes in this network namespace, and that is the most",
        PROTOCOL_COUNT);
}

void tenure_begin(struct tenure *tenure, struct mnl_socket *socket, const struct options *options)
{
    struct placement *placement = &tenure->placement;

    *tenure = (struct tenure){.socket = socket};

    const struct marker kept =
        options->keep ? claim_kept(&tenure->claim, options) : (struct marker){0};

    if (!kept.exists)
        claim_free_number(tenure);
    tenure->inherits = kept.exists;
    tenure->kept_metric = kept.metric;
    placement->table = options->table;
    placement->protocol = tenure->claim.protocol;
    placement->metric = options->metric;
    memcpy(placement->sources, options->sources, sizeof placement->sources);
    /* The number's place is added so that two runs can both have a route to one prefix. */
    if (!options->metric_given)
        placement->metric = kept.exists
                                ? kept.metric
                                : options->metric + (uint32_t)placement->protocol - FIRST_PROTOCOL;
    if (options->keep)
        tenure->marker = (struct marker){true, owner_of(options), placement->metric};
    else if (tenure->claim.name < 0)
        tenure->marker = (struct marker){true, NO_OWNER, placement->protocol};
    tenure_confirm(tenure);
    if (kept.exists && kept.metric != placement->metric)
        marker_remove(socket, placement->protocol, &kept);
}

void tenure_confirm(const struct tenure *tenure)
{
    if (tenure->marker.exists)
        marker_write(tenure->socket, tenure->claim.protocol, &tenure->marker);
}

struct adoption {
    struct message_visitor visitor;
    const struct tenure *tenure;
    struct offers *offers;
    struct source *source;
    /* The last route that was not ours. A dump lists those of one prefix and metric together. */
    struct prefix foreign_prefix;
    uint32_t foreign_metric;
};

static void adopt(const struct adoption *adoption, struct kernel_route *route)
{
    const struct placement *placement = &adoption->tenure->placement;
    struct rib *rib = adoption->offers->sources->rib;
    struct entry *entry = rib_obtain(rib, &route->prefix);
    struct action *action = &route->action;

    if (entry->candidates)
        return;
    action->has_metric = !kernel_route_is_at(route, placement);
    action->metric = action->has_metric ? route->metric : 0;
    rib_set_installed(rib, entry, action_intern(action));
    entry->must_replace = route->has_dead_paths || !kernel_route_has_source(route, placement);
    entry->in_conflict = route->metric == adoption->foreign_metric &&
                         prefix_equal(&route->prefix, &adoption->foreign_prefix);
    /* It goes with the run's metric, if that has changed. */
    if (route->metric == metric_in_kernel(adoption->tenure->kept_metric, &route->prefix)) {
        action->has_metric = false;
        action->metric = 0;
    }
    action->adopted = true;
    offers_adopt(adoption->offers, adoption->source, entry, action);
}

static void take_route(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct adoption *adoption = (struct adoption *)visitor;
    const struct placement *placement = &adoption->tenure->placement;
    struct kernel_route route;

    if (!kernel_route_parse(message, &route) || route.table != placement->table)
        return;
    if (route.protocol == placement->protocol && route.action.type != ROUTE_NONE) {
        adopt(adoption, &route);
        return;
    }

    /* Someone may have added it beside a kept one, while no run was there to hear of that. */
    struct entry *entry = kernel_route_entry(&route, placement, adoption->offers->sources->rib);

    if (entry)
        entry->in_conflict = true;
    adoption->foreign_prefix = route.prefix;
    adoption->foreign_metric = route.metric;
}

void tenure_adopt(const struct tenure *tenure, struct offers *offers)
{
    struct adoption adoption = {.visitor = {take_route},
                                .tenure = tenure,
                                .offers = offers,
                                .source = source_open(offers->sources, CONTROL_FROM_EARLIER_RUN),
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
    offers_end_table(offers, adoption.source, false);
}

bool tenure_remove_leftovers(const struct tenure *tenure, const struct rib *rib)
{
    const uint32_t removed = leftovers_remove(
        tenure->socket, (struct leftovers){tenure->claim.protocol, tenure->inherits ? rib : NULL,
                                           &tenure->placement, true});

    if (removed > 0)
        say("removed %u route%s that %s rtm-run left", removed, removed == 1 ? "" : "s",
            tenure->inherits ? "an earlier" : "a killed");
    return removed > 0;
}

void tenure_end(struct tenure *tenure, bool leaves_routes)
{
    if (leaves_routes)
        tenure_confirm(tenure);
    else if (tenure->marker.exists)
        marker_remove(tenure->socket, tenure->claim.protocol, &tenure->marker);
    claim_release(&tenure->claim);
}

void tenure_flush(struct mnl_socket *socket, const struct options *options)
{
    struct claim claim;
    uint32_t removed = 0;

    for (uint32_t numbers = 0; numbers < PROTOCOL_COUNT; numbers++) {
        const struct marker kept = claim_kept(&claim, options);

        if (!kept.exists)
            break;
        removed += leftovers_remove(socket, (struct leftovers){.own = claim.protocol});
        marker_remove(socket, claim.protocol, &kept);
        claim_release(&claim);
    }
    say("removed %u route%s that the Wine prefix %s had kept in table %u", removed,
        removed == 1 ? "" : "s", wine_prefix(), options->table);
}
