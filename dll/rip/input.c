/* Checks who sent each datagram, and passes its routes to learn.c or answers its request. */
#include "input.h"

#include "announce.h"
#include "answer.h"
#include "choose.h"
#include "interface.h"
#include "learn.h"
#include "log.h"
#include "replay.h"
#include "sequence.h"

/* So that a flood starves neither other links nor the timers. */
enum {
    DATAGRAMS_PER_TURN = 64
};

/* Routers do not ask for single routes, so these are told without split horizon. */
static void answer_entry(const Link *link, Entry *entry)
{
    Prefix destination;

    entry->metric = RIP_INFINITY;
    if (entry_destination(entry, link->local.subnet, &destination) ||
        !settings_permit(&link->settings, FILTER_OUT, destination))
        return;
    const Announcement announcement = announcement_of(destination);
    entry->metric = announcement.metric;
    entry->tag = announcement.tag;
}

static Fault answer_request(Link *link, Endpoint from, const Packet *request)
{
    const size_t capacity = authentication_capacity(&link->settings.authentication);
    Packet response = {.command = RIP_RESPONSE};

    /* A silent router still answers a diagnostic tool, which asks from another port. */
    if (link->settings.mode != MODE_ACTIVE && from.port == RIP_PORT)
        return NULL;
    if (asks_for_whole_table(request))
        return answer_later(link, from);

    sequence_begin_burst();
    for (size_t i = 0; i < request->count; i++) {
        response.entries[response.count] = request->entries[i];
        answer_entry(link, &response.entries[response.count++]);
        if (response.count == capacity || i + 1 == request->count) {
            link_send(link, from, &response);
            response.count = 0;
        }
    }
    return NULL;
}

static Fault accept_entry(Link *link, Address neighbour, const Entry *entry)
{
    LearnedRoute learned = {.neighbour = neighbour, .gateway = neighbour, .tag = entry->tag};

    const Fault fault = entry_destination(entry, link->local.subnet, &learned.destination);
    if (fault)
        return fault;
    if (entry->metric < 1 || entry->metric > RIP_INFINITY)
        return "its metric is not from 1 to 16";

    if (!settings_permit(&link->settings, FILTER_IN, learned.destination))
        return NULL;

    /* A next hop that is not on the link counts as none, even if it is ours (section 4.4). */
    learned.metric = (uint8_t)entry->metric;
    if (link_reaches(link, entry->next_hop))
        learned.gateway = entry->next_hop;
    if (link_reaches(link, entry->next_hop) && is_own_address(entry->next_hop))
        learned.metric = RIP_INFINITY; /* the neighbour goes through us */
    learn_route(link, &learned);
    return NULL;
}

static Fault accept_response(Link *link, Endpoint from, const Packet *packet)
{
    if (from.port != RIP_PORT)
        return "it is a response, but not from port 520";

    for (size_t i = 0; i < packet->count; i++) {
        const Entry *entry = &packet->entries[i];
        const Fault fault = accept_entry(link, from.address, entry);

        if (fault)
            log_rate_limited("ignored the entry %s from %s: %s", address_text(entry->address).text,
                             address_text(from.address).text, fault);
    }
    choose_changed(); /* now, so that the next packet is judged by what this one has done */
    return NULL;
}

/* The subnets of an interface share its cable, so any of its sockets may hear any of them. */
static Link *link_to(Address neighbour, const Link *heard_on)
{
    for (Link *link = links; link; link = link->next) {
        if (link->local.interface_index == heard_on->local.interface_index &&
            link_reaches(link, neighbour))
            return link;
    }
    return NULL;
}

static Fault handle_datagram(const Link *heard_on, Endpoint from, const uint8_t *bytes, size_t size)
{
    const Authentication *authentication = &heard_on->settings.authentication;
    Packet packet;
    Stamp stamp;

    Fault fault = packet_parse(bytes, size, authentication, &packet, &stamp);
    if (fault)
        return fault;
    /*
     * This goes for requests too. Sending a table to any address that a small packet claims to come
     * from would amplify an attack.
     */
    Link *link = link_to(from.address, heard_on);
    if (!link)
        return "the sender is not on that interface's subnet";
    if (authentication->key_count > 0) {
        bool is_copy;

        fault = replay_check(heard_on, from.address, &stamp, &is_copy);
        if (fault)
            return is_copy ? NULL : fault;
    }

    return packet.command == RIP_RESPONSE ? accept_response(link, from, &packet)
                                          : answer_request(link, from, &packet);
}

void input_read(Link *link)
{
    uint8_t bytes[RIP_MAX_DATAGRAM + 1]; /* one more, to notice a datagram that is too long */
    size_t size;
    Endpoint from;

    for (int i = 0; i < DATAGRAMS_PER_TURN; i++) {
        if (!link_receive(link, bytes, sizeof bytes, &size, &from))
            return;
        if (from.port == RIP_PORT && is_own_address(from.address))
            continue; /* two of our interfaces are on one network */

        const Fault fault = handle_datagram(link, from, bytes, size);
        if (fault)
            log_rate_limited("dropped a packet from %s: %s", address_text(from.address).text,
                             fault);
    }
}
