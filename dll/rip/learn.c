/*
 * Keeps each neighbour's offer, and makes each destination's best route from the offers.
 *
 * The offer in use is believed whatever it says. Any other is kept, to take over at once, only
 * while it cannot lead back through us: its neighbour must be strictly nearer to the destination
 * than we have told others that we are, and must have said so within half the timeout.
 */
#include "rip.h"

enum {
    DESTINATIONS_PER_TURN = 4096
};

/* Finds or adds the hop. The caller releases the handle. */
static DWORD take_hop(struct network *network, ip4_addr address, RTM_NEXTHOP_HANDLE *hop)
{
    RTM_NEXTHOP_INFO info = hop_describe(network, address);
    RTM_NEXTHOP_CHANGE_FLAGS change;

    *hop = NULL; /* a handle here would mean "update this one" */
    return RtmAddNextHop(table.entity, &info, hop, &change);
}

/* cppcheck-suppress constParameter ; the type of a handle is the API's */
static struct offer *offer_from(struct dest *dest, RTM_NEXTHOP_HANDLE neighbour)
{
    for (size_t i = 0; i < dest->offer_count; i++) {
        if (dest->offers[i].neighbour == neighbour)
            return &dest->offers[i];
    }
    return NULL;
}

/* Among too many offers, a new one takes the place of the worst, if it is better. */
static bool make_room(struct dest *dest, uint32_t metric)
{
    struct offer *worst = dest->offers;

    if (dest->offer_count < MAX_OFFERS)
        return true;
    for (size_t i = 1; i < dest->offer_count; i++) {
        if (dest->offers[i].metric > worst->metric)
            worst = &dest->offers[i];
    }
    if (worst->metric <= metric)
        return false;
    offer_delete(worst);
    return true;
}

static DWORD add_offer(struct network *network, ip4_addr neighbour, struct dest *dest,
                       const struct entry *entry)
{
    struct offer offer = {
        .metric = entry->metric + network->settings.cost,
        .advertised = (uint8_t)entry->metric,
        .tag = entry->tag,
        .heard = GetTickCount(),
    };

    struct neighbour *sender = neighbour_take(network, neighbour);
    if (!sender) {
        log_rate_limited("ignored a route from %s: there is no room for another neighbour",
                         address_text(neighbour).text);
        return NO_ERROR;
    }
    DWORD error = take_hop(network, neighbour, &offer.neighbour);
    if (error)
        return error;
    error = take_hop(network, entry->next_hop, &offer.gateway);
    if (!error) {
        const struct offer *before = offer_from(dest, offer.neighbour);

        offer.handle = before ? before->handle : NULL;
        if (before || (neighbour_has_room(sender, network->settings.max_routes) &&
                       make_room(dest, offer.metric))) {
            error = offer_store(dest->prefix, &offer, sender->offers);
            sender->offer_count += !before && !error;
        }
        RtmReleaseNextHops(table.entity, 1, &offer.gateway);
    }
    RtmReleaseNextHops(table.entity, 1, &offer.neighbour);
    return error;
}

static void withdraw_offer(struct network *network, ip4_addr neighbour, struct dest *dest)
{
    RTM_NEXTHOP_INFO wanted = hop_describe(network, neighbour);
    RTM_NEXTHOP_HANDLE hop = NULL;

    if (RtmFindNextHop(table.entity, &wanted, &hop, NULL))
        return;

    struct offer *offer = offer_from(dest, hop);
    if (offer) {
        offer_delete(offer);
        log_line(LOG_ROUTES, "%s withdrawn by %s", prefix_text(dest->prefix).text,
                 address_text(neighbour).text);
    }
    RtmReleaseNextHops(table.entity, 1, &hop);
}

void learn_route(struct network *network, ip4_addr neighbour, struct prefix prefix,
                 const struct entry *entry)
{
    struct dest dest;
    DWORD error = NO_ERROR;

    dest_read(prefix, &dest);
    if (entry->metric + network->settings.cost >= RIP_INFINITY)
        withdraw_offer(network, neighbour, &dest);
    else
        error = add_offer(network, neighbour, &dest, entry);
    dest_release(&dest);
    if (error)
        log_rate_limited("cannot store %s: error %lu", prefix_text(prefix).text, error);
}

/*
 * Our metric for a prefix if that comes from another protocol's route which no route of RIP's can
 * unseat, and otherwise RIP_INFINITY. A static route that is only a backup must let offers in.
 */
static uint32_t originated_metric(struct prefix prefix)
{
    const struct announcement announcement = announcement_of(prefix);

    if (announcement.source == SOURCE_RIP || announcement.metric == RIP_INFINITY)
        return RIP_INFINITY;

    /* Only the manager knows RIP's preference, and a reload may change it. */
    RTM_NET_ADDRESS address = net_address_of(prefix);
    RTM_ROUTE_INFO ours = {.Flags = RTM_ROUTE_FLAGS_REMOTE, .BelongsToViews = RTM_VIEW_MASK_UCAST};
    router.manager.ValidateRoute(MS_IP_RIP, &ours, &address);
    return announcement.preference < ours.PrefInfo.Preference ? announcement.metric : RIP_INFINITY;
}

/* cppcheck-suppress constParameter ; the type of a handle is the API's */
static bool has_gateway(const struct best *best, RTM_NEXTHOP_HANDLE gateway)
{
    for (size_t i = 0; i < best->path_count; i++) {
        if (best->gateways[i] == gateway)
            return true;
    }
    return false;
}

/* A silent neighbour may have turned to us, and under plain split horizon would not say so. */
static bool is_stale(const struct offer *offer)
{
    return GetTickCount() - offer->heard > router.settings.timeout_ms / 2;
}

static bool is_a_path(const struct offer *offer, const struct best *best)
{
    return offer->metric == best->metric && has_gateway(best, offer->gateway);
}

static bool is_usable(const struct offer *offer, const struct best *best, uint32_t originated)
{
    if (offer->advertised >= originated)
        return false;
    if (offer->neighbour == best->neighbour)
        return true;
    return offer->advertised < best->metric && (!is_stale(offer) || is_a_path(offer, best));
}

/* Lower is better. An equal offer unseats the one in use only if that is stale (section 3.9.2). */
static uint32_t rank_of(const struct offer *offer, const struct best *best)
{
    return offer->metric * 8 + (is_stale(offer) ? 4 : 0) +
           (offer->neighbour == best->neighbour ? 0 : 2) + (is_a_path(offer, best) ? 0 : 1);
}

/* Deletes the offers that are not usable, and gives the others in order of rank. */
static size_t rank_offers(struct dest *dest, const struct offer *ranked[MAX_OFFERS])
{
    const struct best *best = &dest->best;
    const uint32_t originated = originated_metric(dest->prefix);
    size_t count = 0;

    for (size_t i = 0; i < dest->offer_count; i++) {
        struct offer *offer = &dest->offers[i];

        if (!is_usable(offer, best, originated)) {
            offer_delete(offer);
            continue;
        }
        size_t place = count++;
        for (; place > 0 && rank_of(ranked[place - 1], best) > rank_of(offer, best); place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = offer;
    }
    return count;
}

/* The order of the paths does not count, or the kernel would move flows for nothing. */
static bool is_same(const struct best *a, const struct best *b)
{
    bool same = a->neighbour == b->neighbour && a->metric == b->metric && a->tag == b->tag &&
                a->path_count == b->path_count;

    for (size_t i = 0; same && i < a->path_count; i++)
        same = has_gateway(b, a->gateways[i]);
    return same;
}

static void update_best(const struct dest *dest, const struct offer *const *ranked, size_t count)
{
    const size_t most = min(max(router.settings.paths, 1), table.max_hops);
    struct best best = {
        .handle = dest->best.handle,
        .neighbour = ranked[0]->neighbour,
        .metric = ranked[0]->metric,
        .tag = ranked[0]->tag,
    };

    for (size_t i = 0; i < count && ranked[i]->metric == best.metric; i++) {
        if (best.path_count < most && !has_gateway(&best, ranked[i]->gateway))
            best.gateways[best.path_count++] = ranked[i]->gateway;
    }
    if (is_same(&best, &dest->best))
        return;

    const DWORD error = best_store(dest->prefix, &best);
    if (error) {
        log_rate_limited("cannot store %s: error %lu", prefix_text(dest->prefix).text, error);
        return;
    }
    for (size_t i = 0; i < best.path_count && log_threshold == LOG_ROUTES; i++)
        log_line(LOG_ROUTES, "%s via %s, metric %u", prefix_text(dest->prefix).text,
                 address_text(hop_read(best.gateways[i]).gateway).text, best.metric);
}

static void choose(struct prefix prefix)
{
    struct dest dest;
    const struct offer *ranked[MAX_OFFERS];

    dest_read(prefix, &dest);
    const size_t count = dest.offer_count > 0 ? rank_offers(&dest, ranked) : 0;
    if (count > 0 && (dest.best.handle || !kept_holds_back(prefix)))
        update_best(&dest, ranked, count);
    else if (dest.best.handle)
        route_delete(&dest.best.handle);
    dest_release(&dest);
}

/* To store a best route is a change too, so the offers are then judged by its new metric. */
bool choose_changed(void)
{
    if (router.restart_ends != 0)
        return false; /* the changes wait in the table */

    for (int i = 0; i < DESTINATIONS_PER_TURN; i++) {
        RTM_DEST_INFO record;
        UINT count = 1;
        struct prefix released;

        if (kept_release(&released)) {
            choose(released);
            continue;
        }
        const DWORD status = RtmGetChangedDests(table.entity, table.any_changes, &count, &record);
        if (table_delivered(status, count) == 0)
            return false;
        choose(prefix_of(&record.DestAddress));
        RtmReleaseChangedDests(table.entity, table.any_changes, 1, &record);
    }
    return true;
}
