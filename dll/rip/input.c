/*
 * Decides which responses are accepted, and answers requests (RFC 2453, section 3.9).
 *
 * A request for the whole table is 24 bytes, and its answer may be megabytes. So a network sends
 * one such answer at a time, rests after it, and merges the requests that wait. However hard it is
 * asked, it then sends about 100 packets a second.
 */
#include "rip.h"

#include <stdlib.h>
#include <string.h>

enum {
    DATAGRAMS_PER_TURN = 64, /* so that a flood starves neither other networks nor the timers */
    DATAGRAMS_PER_DRAIN = 8,
    UNSIGNED_PAUSE_MS = 5000,
    SHORTEST_REST_MS = 200,
    ROUTES_PER_SECOND = 2500,
};

const char *request_queue(struct network *network, struct endpoint from)
{
    struct requests *requests = &network->requests;
    size_t tools = 0;

    for (size_t i = 0; i < requests->count; i++) {
        struct endpoint *waiting = &requests->waiting[i];

        if (waiting->port == from.port && waiting->address == from.address)
            return NULL;
        if (waiting->port == RIP_PORT && from.port == RIP_PORT) {
            waiting->address = RIP_GROUP;
            return NULL;
        }
        tools += waiting->port != RIP_PORT;
    }
    /* Diagnostic tools, which ask from other ports, never take the routers' place. */
    if (from.port != RIP_PORT && tools == MAX_REQUESTS - 1)
        return "too many requests for the whole table are waiting";
    requests->waiting[requests->count++] = from;
    return NULL;
}

uint64_t request_step(struct network *network, uint64_t now)
{
    struct requests *requests = &network->requests;

    if (!requests->walk && requests->count > 0 && now >= requests->rest_ends) {
        requests->to = requests->waiting[0];
        memmove(requests->waiting, requests->waiting + 1, --requests->count * sizeof requests->to);
        requests->sent = 0;
        requests->walk = walk_begin();
    }
    if (requests->walk) {
        const struct recipients recipients = {.network = network, .to = requests->to};

        if (announce_step(requests->walk, &recipients, &requests->sent))
            return now;
        walk_end(&requests->walk);
        requests->rest_ends =
            now + max(SHORTEST_REST_MS, requests->sent * UINT64_C(1000) / ROUTES_PER_SECOND);
    }
    return requests->count > 0 ? max(requests->rest_ends, now) : NEVER;
}

/* Only diagnostic tools ask for single routes, so the answer has no split horizon. */
static struct entry answer_entry(const struct network *network, struct entry entry)
{
    struct prefix prefix;

    entry.metric = RIP_INFINITY;
    if (!entry_destination(&entry, network->local.subnet, &prefix) &&
        settings_permit(&network->settings, FILTER_OUT, prefix)) {
        const struct announcement announcement = announcement_of(prefix);

        entry.metric = announcement.metric;
        entry.tag = announcement.tag;
    }
    return entry;
}

static const char *take_request(struct network *network, struct endpoint from,
                                const struct packet *request)
{
    const size_t capacity = packet_capacity(&network->settings.auth);
    struct packet response = {.command = RIP_RESPONSE};

    /* A silent router still answers a diagnostic tool, which asks from another port. */
    if (network->settings.mode != MODE_ACTIVE && from.port == RIP_PORT)
        return NULL;
    if (packet_asks_for_table(request))
        return request_queue(network, from);

    sequence_begin_burst();
    for (size_t i = 0; i < request->count; i++) {
        response.entries[response.count++] = answer_entry(network, request->entries[i]);
        if (response.count == capacity || i + 1 == request->count) {
            network_send(network, from, &response);
            response.count = 0;
        }
    }
    return NULL;
}

static const char *take_entry(struct network *network, ip4_addr neighbour, struct entry entry)
{
    struct prefix prefix;

    const char *reason = entry_destination(&entry, network->local.subnet, &prefix);
    if (reason)
        return reason;
    if (entry.metric < 1 || entry.metric > RIP_INFINITY)
        return "its metric is not from 1 to 16";
    if (!settings_permit(&network->settings, FILTER_IN, prefix))
        return NULL;

    /* A next hop that is not on the network counts as none, even if it is ours (section 4.4). */
    if (!network_reaches(network, entry.next_hop))
        entry.next_hop = neighbour;
    else if (is_own_address(entry.next_hop))
        entry.metric = RIP_INFINITY; /* the neighbour goes through us */
    learn_route(network, neighbour, prefix, &entry);
    return NULL;
}

static const char *take_response(struct network *network, struct endpoint from,
                                 const struct packet *response)
{
    if (from.port != RIP_PORT)
        return "it is a response, but not from port 520";
    if (auth_is_set(&network->settings.auth))
        neighbour_take(network, from.address); /* kept routes wait for it no longer */

    for (size_t i = 0; i < response->count; i++) {
        const struct entry *entry = &response->entries[i];
        const char *reason = take_entry(network, from.address, *entry);

        if (reason)
            log_rate_limited("ignored the entry %s from %s: %s", address_text(entry->address).text,
                             address_text(from.address).text, reason);
    }
    choose_changed(); /* now, so that the next packet is judged by what this one has done */
    return NULL;
}

/*
 * FRR signs no request, and would wait for our next regular update. The request proves nothing, so
 * it only brings forward what the whole link hears anyway, and not often.
 */
static const char *take_unsigned_request(struct network *network)
{
    const uint64_t now = GetTickCount64();

    if (network->settings.mode == MODE_ACTIVE && now >= network->requests.next_unsigned) {
        network->requests.next_unsigned = now + UNSIGNED_PAUSE_MS;
        request_queue(network, everyone.to);
    }
    return "it is an unsigned request, which FRR sends even when it has the key";
}

static const char *take_datagram(const struct network *heard_on, struct endpoint from,
                                 const uint8_t *bytes, size_t size)
{
    struct packet packet;
    bool is_copy;

    const char *reason = packet_parse(bytes, size, &heard_on->settings.auth, &packet);
    struct network *network = network_of(from.address, heard_on->local.iface_index);
    if (reason && network && auth_is_set(&network->settings.auth) && from.port == RIP_PORT &&
        packet_is_unsigned_request(bytes, size))
        return take_unsigned_request(network);
    if (reason)
        return reason;
    /* Requests too must come from a neighbour, or a forged one could aim our table at anyone. */
    if (!network)
        return "the sender is not on that interface's subnet";
    if (heard_on->settings.auth.key_count > 0) {
        reason = replay_check(&heard_on->local, from.address, &packet.seq,
                              neighbour_has_offers(network, from.address), &is_copy);
        if (reason)
            return is_copy ? NULL : reason;
    }
    return packet.command == RIP_RESPONSE ? take_response(network, from, &packet)
                                          : take_request(network, from, &packet);
}

/*
 * A neighbour sends its table faster than we can store it, and in the same order each time. So what
 * overflowed the socket would never arrive, and the socket is emptied before any work is done.
 */
bool input_read(struct network *network)
{
    for (int i = 0; i < DATAGRAMS_PER_TURN; i++) {
        if (i % DATAGRAMS_PER_DRAIN == 0)
            network_drain(network);

        struct datagram *datagram = network_next_datagram(network);
        if (!datagram)
            return false;

        const struct endpoint from = datagram->from;
        /* Two of our interfaces may be on one cable. */
        const bool is_ours = from.port == RIP_PORT && is_own_address(from.address);
        const char *reason =
            is_ours ? NULL : take_datagram(network, from, datagram->bytes, datagram->size);
        if (reason)
            log_rate_limited("dropped a packet from %s: %s", address_text(from.address).text,
                             reason);
        free(datagram);
    }
    return true;
}
