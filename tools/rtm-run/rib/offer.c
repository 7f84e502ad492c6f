/* Turns a table's messages into candidates, and keeps each entry's in order. */
#include "rtm-run/rib/offer.h"

#include <assert.h>
#include <string.h>

static uint64_t cost_of(uint32_t preference, uint32_t metric)
{
    return (uint64_t)preference << 32 | metric;
}

static struct candidate **link_of(struct entry *entry, const struct source *source)
{
    struct candidate **link = &entry->candidates;

    while (*link && (*link)->source != source)
        link = &(*link)->next;
    return link;
}

static bool stays_before(const struct offers *offers, const struct candidate *listed,
                         const struct candidate *fresh)
{
    if (is_row(listed) != is_row(fresh))
        return is_row(listed) ? listed->row->connected : !fresh->row->connected;
    if (!is_row(fresh))
        return !offers_go_by_rank(offers) || cost_of(listed->preference, listed->metric) <=
                                                 cost_of(fresh->preference, fresh->metric);
    if (listed->row->connected != fresh->row->connected)
        return listed->row->connected;
    return listed->metric != fresh->metric ? listed->metric < fresh->metric
                                           : listed->row->serial < fresh->row->serial;
}

static void enlist(const struct offers *offers, struct candidate *candidate)
{
    struct candidate **link = &candidate->entry->candidates;

    while (*link && stays_before(offers, *link, candidate))
        link = &(*link)->next;
    candidate->next = *link;
    *link = candidate;
}

/* The second kind of held route would go in a moment anyway, and must not delay a new one. */
static bool is_superseded(const struct candidate *held, const struct candidate *fresh)
{
    const enum control_origin origin = held->source->about.source.origin;

    return origin == CONTROL_FROM_EARLIER_RUN ||
           (origin == CONTROL_FROM_ENDED_PROCESS &&
            ((!is_row(fresh) && held->protocol == fresh->protocol) ||
             held->source->held_until == 0));
}

static void drop_superseded(struct offers *offers, const struct candidate *fresh)
{
    for (struct candidate *each = fresh->entry->candidates, *next; each; each = next) {
        next = each->next;
        if (is_superseded(each, fresh))
            candidate_drop(offers->sources, each, QUEUE_CHANGES);
    }
}

static struct candidate *add(struct offers *offers, struct source *source, struct entry *entry,
                             const struct action *pattern, const struct mirror_rank *rank)
{
    struct candidate *candidate = candidate_create(offers->sources, source, entry, pattern);

    candidate->protocol = rank->protocol;
    candidate->preference = rank->preference;
    candidate->metric = rank->metric;
    enlist(offers, candidate);
    return candidate;
}

/* False if nothing changed. */
static bool update(const struct offers *offers, struct candidate **link,
                   const struct action *pattern, const struct mirror_rank *rank)
{
    struct candidate *candidate = *link;
    struct action *before = candidate->action;
    const uint64_t old_cost = cost_of(candidate->preference, candidate->metric);
    const uint64_t cost = cost_of(rank->preference, rank->metric);

    /* When a protocol withdraws a route, its process sends the next best in its place. */
    if (offers->frozen && cost >= old_cost)
        return false;
    candidate_confirm(candidate);
    candidate->action = action_intern(pattern);

    const bool changed =
        candidate->action != before || cost != old_cost || candidate->protocol != rank->protocol;

    action_release(before);
    candidate->protocol = rank->protocol;
    candidate->preference = rank->preference;
    candidate->metric = rank->metric;
    if (cost != old_cost && offers_go_by_rank(offers)) {
        *link = candidate->next;
        enlist(offers, candidate);
    }
    return changed;
}

/* Takes over the reference to the action that was the entry's best before. */
static void announce(struct offers *offers, const struct candidate *candidate, struct action *best)
{
    struct entry *entry = candidate->entry;

    drop_superseded(offers, candidate);
    assert(entry->candidates);
    if (entry->candidates->action != best)
        entry_note_new_best(offers->sources->rib, entry, QUEUE_CHANGES);
    candidate_publish(offers->sources, candidate);
    action_release(best);
}

static struct action *keep_best(const struct entry *entry)
{
    return entry->candidates ? action_keep(entry->candidates->action) : NULL;
}

void offers_place_row(struct offers *offers, struct candidate *candidate,
                      const struct action *pattern)
{
    struct action *best = keep_best(candidate->entry);
    struct action *before = candidate->action;
    struct candidate **link = &candidate->entry->candidates;

    while (*link && *link != candidate)
        link = &(*link)->next;
    if (*link)
        *link = candidate->next;
    candidate->action = action_intern(pattern);
    action_release(before);
    enlist(offers, candidate);
    announce(offers, candidate, best);
}

static void ignore(struct source *source)
{
    if (source->about.routes_ignored == 0)
        say("a table has %u routes, which is the most: its further routes are ignored",
            MAX_ROUTES_PER_TABLE);
    source->about.routes_ignored += source->about.routes_ignored < UINT32_MAX;
}

static void offer(struct offers *offers, struct source *source, const struct mirror_route *message)
{
    struct rib *rib = offers->sources->rib;
    struct entry *entry = rib_obtain(rib, &message->prefix);
    struct candidate **link = link_of(entry, source);
    struct candidate *candidate = *link;
    struct action pattern = {.type = message->frame.code, .path_count = message->nexthop_count};

    if (!candidate && source->about.routes == MAX_ROUTES_PER_TABLE) {
        ignore(source);
        rib_collect(rib, entry);
        return;
    }

    struct action *best = keep_best(entry);
    bool changed = true;

    memcpy(pattern.paths, message->nexthops, pattern.path_count * sizeof *pattern.paths);
    if (candidate)
        changed = update(offers, link, &pattern, &message->rank);
    else
        candidate = add(offers, source, entry, &pattern, &message->rank);
    if (changed)
        announce(offers, candidate, best);
    else
        action_release(best);
}

static void withdraw(struct offers *offers, const struct source *source,
                     const struct prefix *prefix)
{
    struct entry *entry = rib_find(offers->sources->rib, prefix);

    if (entry && *link_of(entry, source))
        candidate_drop(offers->sources, *link_of(entry, source), QUEUE_CHANGES);
}

void offers_apply(struct offers *offers, struct source *source, const struct frame *frame)
{
    const struct mirror_route *route = mirror_route_in(frame);

    if (route && frame->code != ROUTE_NONE)
        offer(offers, source, route);
    else if (route && !offers->frozen)
        withdraw(offers, source, &route->prefix);
    else if (frame->kind == MIRROR_RESYNC_BEGIN)
        source->generation++;
    else if (frame->kind == MIRROR_RESYNC_END && !offers->frozen)
        source_invalidate(offers->sources, source, source->generation);
}

static uint64_t end_of_hold(const struct offers *offers)
{
    return offers->frozen ? HELD_FOR_GOOD
                          : now_ms() + offers->options->keep_seconds * UINT64_C(1000);
}

void offers_end_table(struct offers *offers, struct source *source, bool said_goodbye)
{
    const bool held = offers->options->keep && (offers->frozen || !said_goodbye);

    source_end(offers->sources, source, held ? end_of_hold(offers) : 0);
}

void offers_freeze(struct offers *offers)
{
    offers->frozen = true;
    sources_hold_for_good(offers->sources);
}

void offers_adopt(struct offers *offers, struct source *earlier_run, struct entry *entry,
                  const struct action *pattern)
{
    add(offers, earlier_run, entry, pattern, &(struct mirror_rank){0});
    rib_enqueue(offers->sources->rib, entry, QUEUE_REPAIRS);
}
