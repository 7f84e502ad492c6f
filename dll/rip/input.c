/* Checks who sent each datagram, and passes its routes to learn.c or answers its request. */
#include "input.h"

#include "announce.h"
#include "interface.h"
#include "learn.h"
#include "log.h"
#include "output.h"

/* So that a flood starves neither other links nor the timers. */
enum {
    DATAGRAMS_PER_TURN = 64
};

static void answer_request(Link *link, Endpoint from, Packet *packet)
{
    /* A silent router still answers a diagnostic tool, which asks from another port. */
    if (link->settings.mode != MODE_ACTIVE && from.port == RIP_PORT)
        return;
    if (asks_for_whole_table(packet)) {
        output_table(link, from);
        return;
    }
    /* Routers do not ask for single routes, so these are told without split horizon. */
    for (size_t i = 0; i < packet->count; i++) {
        Entry *entry = &packet->entries[i];
        Prefix destination;

        const Fault fault = entry_destination(entry, link->local.subnet, &destination);
        entry->metric = fault ? RIP_INFINITY : announced_metric(destination);
    }
    packet->command = RIP_RESPONSE;
    if (packet->count > 0)
        link_send(link, from, packet);
}

static Fault accept_entry(Link *link, Address neighbour, const Entry *entry)
{
    LearnedRoute learned = {.neighbour = neighbour, .gateway = neighbour, .tag = entry->tag};

    const Fault fault = entry_destination(entry, link->local.subnet, &learned.destination);
    if (fault)
        return fault;
    if (entry->metric < 1 || entry->metric > RIP_INFINITY)
        return "its metric is not from 1 to 16";

    learned.metric = entry->metric + link->settings.cost;
    if (is_own_address(entry->next_hop))
        learned.metric = RIP_INFINITY; /* the neighbour goes through us */
    else if (link_reaches(link, entry->next_hop))
        learned.gateway = entry->next_hop;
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
    Packet packet;

    const Fault fault = packet_parse(bytes, size, &heard_on->settings.password, &packet);
    if (fault)
        return fault;
    /*
     * This goes for requests too. Sending a table to any address that a small packet claims to come
     * from would amplify an attack.
     */
    Link *link = link_to(from.address, heard_on);
    if (!link)
        return "the sender is not on that interface's subnet";

    if (packet.command == RIP_RESPONSE)
        return accept_response(link, from, &packet);
    answer_request(link, from, &packet);
    return NULL;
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
