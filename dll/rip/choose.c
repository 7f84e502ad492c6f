/* Drops the offers that could loop, ranks the others, and stores the best as the chosen route. */
#include "choose.h"

#include "announce.h"
#include "candidates.h"
#include "log.h"
#include "router.h"
#include "table.h"

enum {
    DESTINATIONS_PER_TURN = 4096
};

static bool has_gateway(const Chosen *chosen, RTM_NEXTHOP_HANDLE gateway)
{
    for (size_t i = 0; i < chosen->path_count; i++) {
        if (chosen->gateways[i] == gateway)
            return true;
    }
    return false;
}

/* Its neighbour may since have turned to us, and under plain split horizon would not say so. */
static bool is_stale(const Offer *offer)
{
    return GetTickCount() - offer->heard > router.settings.timeout_ms / 2;
}

static bool is_a_path(const Offer *offer, const Chosen *chosen)
{
    return offer->metric == chosen->metric && has_gateway(chosen, offer->gateway);
}

/* ORIGINATED is our metric if we announce another protocol's route there, such as a subnet. */
static bool is_usable(const Offer *offer, const Chosen *chosen, uint32_t originated)
{
    if (offer->advertised >= originated)
        return false;
    if (offer->neighbour == chosen->neighbour)
        return true;
    return offer->advertised < chosen->metric && (!is_stale(offer) || is_a_path(offer, chosen));
}

/* Lower is better. An equal offer unseats one only if that is going stale (RFC 2453, 3.9.2). */
static uint32_t rank_of(const Offer *offer, const Chosen *chosen)
{
    return offer->metric * 8 + (is_stale(offer) ? 4 : 0) +
           (offer->neighbour == chosen->neighbour ? 0 : 2) + (is_a_path(offer, chosen) ? 0 : 1);
}

/* Deletes the offers that are not usable, and gives the others, the best first. */
static size_t rank_offers(Candidates *candidates, const Offer *ranked[MAX_OFFERS])
{
    const Chosen *chosen = &candidates->chosen;
    const uint32_t originated = originated_metric(candidates->destination);
    size_t count = 0;

    for (size_t i = 0; i < candidates->count; i++) {
        Offer *offer = &candidates->offers[i];

        if (!is_usable(offer, chosen, originated)) {
            candidates_delete(&offer->handle);
            continue;
        }
        size_t place = count++;
        for (; place > 0 && rank_of(ranked[place - 1], chosen) > rank_of(offer, chosen); place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = offer;
    }
    return count;
}

static Chosen best_of(const Offer *const *ranked, size_t count)
{
    const size_t most = min(max(router.settings.paths, 1), table.max_hops);
    Chosen best = {
        .neighbour = ranked[0]->neighbour, .metric = ranked[0]->metric, .tag = ranked[0]->tag};

    for (size_t i = 0; i < count && ranked[i]->metric == best.metric; i++) {
        if (best.path_count < most && !has_gateway(&best, ranked[i]->gateway))
            best.gateways[best.path_count++] = ranked[i]->gateway;
    }
    return best;
}

/* The order of the paths does not count: the kernel would move flows for nothing. */
static bool is_same(const Chosen *a, const Chosen *b)
{
    bool same = a->neighbour == b->neighbour && a->metric == b->metric && a->tag == b->tag &&
                a->path_count == b->path_count;

    for (size_t i = 0; same && i < a->path_count; i++)
        same = has_gateway(b, a->gateways[i]);
    return same;
}

static void store_chosen(Prefix destination, const Chosen *chosen)
{
    const DWORD error = candidates_store_chosen(destination, chosen);

    if (error) {
        log_rate_limited("cannot store %s: error %lu", prefix_text(destination).text, error);
        return;
    }
    for (size_t i = 0; i < chosen->path_count && router.settings.log_level == LOG_ROUTES; i++)
        log_line(LOG_ROUTES, "%s via %s, metric %u", prefix_text(destination).text,
                 address_text(table_read_hop(chosen->gateways[i]).gateway).text, chosen->metric);
}

static void choose(Prefix destination)
{
    Candidates candidates;
    const Offer *ranked[MAX_OFFERS];

    candidates_read(destination, &candidates);
    const size_t count = candidates.count > 0 ? rank_offers(&candidates, ranked) : 0;
    if (count > 0) {
        Chosen best = best_of(ranked, count);

        best.handle = candidates.chosen.handle;
        if (!is_same(&best, &candidates.chosen))
            store_chosen(destination, &best);
    } else if (candidates.chosen.handle) {
        candidates_delete(&candidates.chosen.handle);
    }
    candidates_release(&candidates);
}

/* Storing a chosen route is a change too. So the offers are then judged by its new metric. */
bool choose_changed(void)
{
    if (router.restart_ends != 0)
        return false; /* the changes wait in the table */

    for (int i = 0; i < DESTINATIONS_PER_TURN; i++) {
        RTM_DEST_INFO record;
        UINT count = 1;

        const DWORD status = RtmGetChangedDests(table.entity, table.any_changes, &count, &record);
        if (table_delivered(status, count) == 0)
            return false;
        choose(prefix_of(&record.DestAddress));
        RtmReleaseChangedDests(table.entity, table.any_changes, 1, &record);
    }
    return true;
}
