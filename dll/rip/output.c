#include "output.h"

#include "announce.h"

static const Audience everyone = {.to = {RIP_GROUP, RIP_PORT}};

static bool includes(const Audience *audience, const Link *link)
{
    return audience->link ? link == audience->link : link->settings.mode == MODE_ACTIVE;
}

static void flush_link(Link *link, Endpoint to)
{
    if (link->unsent.count > 0)
        link_send(link, to, &link->unsent);
    link->unsent.count = 0;
}

static void flush(const Audience *audience)
{
    for (Link *link = links; link; link = link->next)
        flush_link(link, audience->to);
}

static Entry entry_for(const Link *link, const Offer *offer)
{
    Entry entry = {
        .family = RIP_FAMILY_IP,
        .tag = offer->tag,
        .address = offer->destination.address,
        .mask = mask_of_length(offer->destination.length),
        .metric = offer->metric,
    };
    const bool leads_back = offer->interface_index == link->place.interface_index &&
                            offer->gateway != link->place.address &&
                            link_reaches(link, offer->gateway);

    if (leads_back && offer->source == SOURCE_RIP)
        entry.metric = RIP_INFINITY; /* split horizon with poisoned reverse (section 3.4.3) */
    else if (leads_back && offer->source != SOURCE_CONNECTED)
        entry.next_hop = offer->gateway; /* neighbours can go there directly (section 4.4) */
    return entry;
}

static bool is_subnet_of(const Link *link, Prefix destination)
{
    return destination.address == link->place.subnet.address &&
           destination.length == link->place.subnet.length && destination.length < 32;
}

static void queue_offer(const Audience *audience, const Offer *offer)
{
    for (Link *link = links; link; link = link->next) {
        if (!includes(audience, link) || is_subnet_of(link, offer->destination))
            continue;

        Entry entry = entry_for(link, offer);
        if (audience->farewell)
            entry.metric = RIP_INFINITY;
        link->unsent.entries[link->unsent.count++] = entry;
        if (link->unsent.count == packet_capacity(&link->settings.password))
            flush_link(link, audience->to);
    }
}

static void send_table(const Audience *audience)
{
    offer_all(queue_offer, audience);
    flush(audience);
}

void output_regular_update(void)
{
    send_table(&everyone);
}

bool output_triggered_update(void)
{
    const bool any = offer_changes(queue_offer, &everyone);

    flush(&everyone);
    return any;
}

void output_table(Link *link, Endpoint to)
{
    send_table(&(Audience){.link = link, .to = to});
}

void output_greeting(Link *link)
{
    const Packet request = whole_table_request();

    link_send(link, everyone.to, &request);
    if (link->settings.mode == MODE_ACTIVE)
        output_table(link, everyone.to);
}

void output_farewell(Link *link)
{
    if (link->settings.mode == MODE_ACTIVE)
        send_table(&(Audience){.link = link, .to = everyone.to, .farewell = true});
}
