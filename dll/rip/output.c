/* Applies split horizon to each announcement, and packs the results into each link's packets. */
#include "output.h"

#include "announce.h"

static const Recipients everyone = {.to = {RIP_GROUP, RIP_PORT}};

static bool includes(const Recipients *recipients, const Link *link)
{
    return recipients->link ? link == recipients->link : link->settings.mode == MODE_ACTIVE;
}

static void flush_link(Link *link, Endpoint to)
{
    if (link->unsent.count > 0)
        link_send(link, to, &link->unsent);
    link->unsent.count = 0;
}

static void flush(const Recipients *recipients)
{
    for (Link *link = links; link; link = link->next)
        flush_link(link, recipients->to);
}

static Entry entry_for(const Link *link, const Announcement *announcement)
{
    Entry entry = {
        .family = RIP_FAMILY_IP,
        .tag = announcement->tag,
        .address = announcement->destination.address,
        .mask = mask_of_length(announcement->destination.length),
        .metric = announcement->metric,
    };
    const bool leads_back = announcement->interface_index == link->local.interface_index &&
                            announcement->gateway != link->local.address &&
                            link_reaches(link, announcement->gateway);

    if (leads_back && announcement->source == SOURCE_RIP)
        entry.metric = RIP_INFINITY; /* split horizon with poisoned reverse (section 3.4.3) */
    else if (leads_back && announcement->source != SOURCE_CONNECTED)
        entry.next_hop = announcement->gateway; /* neighbours can go there directly (section 4.4) */
    return entry;
}

static bool is_subnet_of(const Link *link, Prefix destination)
{
    return destination.address == link->local.subnet.address &&
           destination.length == link->local.subnet.length && destination.length < 32;
}

static void queue_announcement(const Recipients *recipients, const Announcement *announcement)
{
    for (Link *link = links; link; link = link->next) {
        if (!includes(recipients, link) || is_subnet_of(link, announcement->destination))
            continue;

        Entry entry = entry_for(link, announcement);
        if (recipients->withdraw_all)
            entry.metric = RIP_INFINITY;
        link->unsent.entries[link->unsent.count++] = entry;
        if (link->unsent.count == packet_capacity(&link->settings.password))
            flush_link(link, recipients->to);
    }
}

static void send_table(const Recipients *recipients)
{
    announce_all(queue_announcement, recipients);
    flush(recipients);
}

void output_regular_update(void)
{
    send_table(&everyone);
}

bool output_triggered_update(void)
{
    const bool any = announce_changes(queue_announcement, &everyone);

    flush(&everyone);
    return any;
}

void output_table(Link *link, Endpoint to)
{
    send_table(&(Recipients){.link = link, .to = to});
}

void output_link_up(Link *link)
{
    const Packet request = whole_table_request();

    link_send(link, everyone.to, &request);
    if (link->settings.mode == MODE_ACTIVE)
        output_table(link, everyone.to);
}

void output_withdraw_all(Link *link)
{
    if (link->settings.mode == MODE_ACTIVE)
        send_table(&(Recipients){.link = link, .to = everyone.to, .withdraw_all = true});
}
