/* For each family: the rows of each prefix, and then those that the links imply. */
#include "rtm-run/iphelper/route_listing.h"

enum {
    PREFIXES_PER_TURN = 2048
};

static void put_row(const struct helper_route *route, void *stream)
{
    put_item(stream, HELPER_ROUTE, route);
}

static void begin_family(struct listing *listing, enum family family)
{
    const struct journal *journal = &listing->kernel->rib->journals[family];
    const struct dest *dest;

    listing->family = family;
    listing->prefixes =
        reallocate(listing->prefixes, journal->dest_count + (size_t)1, sizeof *listing->prefixes);
    listing->count = listing->done = 0;
    TAILQ_FOREACH (dest, &journal->dests, in_journal)
        listing->prefixes[listing->count++] = dest->prefix;
}

void listing_begin(struct listing *listing, const struct kernel *kernel, struct stream *stream,
                   enum family first, enum family last)
{
    *listing = (struct listing){.kernel = kernel, .stream = stream, .last_family = last};
    begin_family(listing, first);
}

void listing_cancel(struct listing *listing)
{
    free(listing->prefixes);
    *listing = (struct listing){0};
}

void listing_continue(struct listing *listing)
{
    const struct kernel *kernel = listing->kernel;

    if (listing_is_idle(listing))
        return;
    for (uint32_t count = 0; listing->done < listing->count; count++) {
        if (count == PREFIXES_PER_TURN)
            return;
        view_rows(kernel, rib_find(kernel->rib, &listing->prefixes[listing->done++]), put_row,
                  listing->stream);
    }
    for (uint32_t i = 0; i < kernel->links.count; i++)
        view_implied_rows(kernel, &kernel->links.at[i], listing->family, put_row, listing->stream);
    if (listing->family != listing->last_family) {
        begin_family(listing, listing->last_family);
        return;
    }
    put_end(listing->stream, HELPER_DONE);
    listing_cancel(listing);
}

void listing_put_prefix(const struct kernel *kernel, const struct prefix *prefix,
                        struct stream *stream)
{
    struct shown_row shown;

    view_rows(kernel, rib_find(kernel->rib, prefix), put_row, stream);
    for (uint32_t i = 0; prefix->length > 0 && i < kernel->links.count; i++) {
        const struct helper_route key = {.prefix = *prefix,
                                         .nexthop.interface_index = kernel->links.at[i].index};

        if (view_find(kernel, &key, &shown) && (shown.route.flags & HELPER_IMPLIED))
            put_row(&shown.route, stream);
    }
}
