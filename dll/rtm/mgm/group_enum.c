#include "rtm/mgm/listing.h"

#include "rtm/mgm/membership.h"

/* Counts the flows, and copies them if there is somewhere to. */
static uint32_t gather(bool with_sources, struct flow *flows)
{
    const struct membership *membership = membership_first((struct flow){0});
    uint32_t count = 0;

    for (; membership; count++) {
        struct flow flow = membership->key.flow;

        if (flows)
            flows[count] = (struct flow){with_sources ? flow.source : 0, flow.group};
        if (!with_sources)
            flow.source = UINT32_MAX;
        membership = membership_of_next_flow(flow);
    }
    return count;
}

struct listing *listing_start(struct client *client, bool with_sources)
{
    struct listing *listing = slab_alloc(&mgm_slabs[SLAB_LISTINGS], sizeof *listing);

    if (!listing)
        return NULL;
    list_append(&client->listings, &listing->in_client);
    listing->count = gather(with_sources, NULL);
    if (listing->count == 0)
        return listing;
    listing->flows = os_alloc(listing->count * sizeof *listing->flows);
    if (!listing->flows) {
        listing_end(listing);
        return NULL;
    }
    gather(with_sources, listing->flows);
    return listing;
}

void listing_end(struct listing *listing)
{
    os_free(listing->flows);
    list_remove(&listing->in_client);
    slab_free(&mgm_slabs[SLAB_LISTINGS], &listing->slot);
}

void listings_end_all(struct client *client)
{
    while (!list_is_empty(&client->listings))
        listing_end(CONTAINER_OF(client->listings.next, struct listing, in_client));
}
