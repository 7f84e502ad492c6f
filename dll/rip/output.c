/* Applies split horizon to each announcement, and packs the results into each link's packets. */
#include "output.h"

#include "sequence.h"

enum {
    SAID_PER_STEP = 200, /* 8 to 10 packets on each link */
    VISITED_PER_STEP = 4096,
};

const Recipients everyone = {.to = {RIP_GROUP, RIP_PORT}};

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

/* The route's gateway on this link, or 0 if none of its paths leads there. */
static Address gateway_on(const Link *link, const Announcement *announcement)
{
    for (size_t i = 0; i < announcement->hop_count; i++) {
        const Hop *hop = &announcement->hops[i];

        if (hop->interface_index == link->local.interface_index &&
            hop->gateway != link->local.address && link_reaches(link, hop->gateway))
            return hop->gateway;
    }
    return 0;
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
    const Address gateway = gateway_on(link, announcement);

    if (gateway != 0 && announcement->source == SOURCE_RIP)
        entry.metric = RIP_INFINITY; /* split horizon with poisoned reverse (section 3.4.3) */
    else if (announcement->source != SOURCE_CONNECTED)
        entry.next_hop = gateway; /* neighbours can go there directly (section 4.4) */
    return entry;
}

/* The link's subnet, or its far end: the neighbours need not be told where they are. */
static bool is_the_link(const Link *link, Prefix destination)
{
    if (destination.length == 32)
        return destination.address == link->local.far_end;
    return destination.address == link->local.subnet.address &&
           destination.length == link->local.subnet.length;
}

static void queue_announcement(const Recipients *recipients, const Announcement *announcement)
{
    for (Link *link = links; link; link = link->next) {
        if (!includes(recipients, link) || is_the_link(link, announcement->destination) ||
            !settings_permit(&link->settings, FILTER_OUT, announcement->destination))
            continue;

        Entry entry = entry_for(link, announcement);
        if (recipients->withdraw_all)
            entry.metric = RIP_INFINITY;
        link->unsent.entries[link->unsent.count++] = entry;
        if (link->unsent.count == authentication_capacity(&link->settings.authentication))
            flush_link(link, recipients->to);
    }
}

/* No entry waits for the next step, where it might follow newer news of its destination. */
Step output_step(RTM_ENUM_HANDLE cursor, const Recipients *recipients)
{
    Step step = {0};

    sequence_begin_burst();
    for (int i = 0; i < VISITED_PER_STEP && !step.ended; i++) {
        const Progress progress = cursor ? announce_next(cursor, queue_announcement, recipients)
                                         : announce_next_change(queue_announcement, recipients);

        step.said += progress == SAID_ONE;
        step.ended = progress == AT_THE_END;
        if (step.said >= SAID_PER_STEP && !(recipients->link && recipients->link->unsent.count > 0))
            break;
    }
    flush(recipients);
    return step;
}

void output_request(const Link *link)
{
    const Packet request = whole_table_request();

    sequence_begin_burst();
    link_send(link, everyone.to, &request);
}

void output_withdraw_all(Link *link)
{
    const Recipients recipients = {.link = link, .to = everyone.to, .withdraw_all = true};
    RTM_ENUM_HANDLE cursor = link->settings.mode == MODE_ACTIVE ? announce_begin() : NULL;

    while (cursor && !output_step(cursor, &recipients).ended)
        Sleep(STEP_PAUSE_MS);
    announce_end(&cursor);
}
