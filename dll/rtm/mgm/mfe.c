#include "rtm/mgm/mfe.h"

enum {
    MS_PER_SECOND = 1000,
};

static struct tree mfes = {.order = ranked_order};
/* Both mean something only while there is an entry. */
static struct wheel wheel;
static uint64_t now;

static struct mfe *mfe_of(struct ranked *place)
{
    return place ? CONTAINER_OF(place, struct mfe, place) : NULL;
}

struct mfe *mfe_find(struct flow flow)
{
    return mfe_of(ranked_find(&mfes, flow_rank(flow)));
}

struct mfe *mfe_next(struct flow flow, bool inclusive)
{
    return mfe_of(ranked_next(&mfes, flow_rank(flow), inclusive));
}

struct mfe *mfe_next_covered(struct flow wide, const struct mfe *after)
{
    struct mfe *next = after ? mfe_next(after->flow, false) : mfe_next(wide, true);

    return next && flow_covers(wide, next->flow) ? next : NULL;
}

struct mfe *mfe_create(struct flow flow, struct iface *incoming, const struct upstream *upstream)
{
    struct mfe *mfe = slab_alloc(&mgm_slabs[SLAB_MFES], sizeof *mfe);

    if (!mfe)
        return NULL;
    if (!mfes.root)
        wheel_init(&wheel);
    mfe->flow = flow;
    mfe->incoming = incoming;
    mfe->upstream = *upstream;
    mfe->oifs.order = ranked_order;
    mfe->lifetime_seconds = MFE_DEFAULT_SECONDS;
    mfe->born = os_monotonic_ms();
    wheel_arm(&wheel, &mfe->expiry, mfe->born + MFE_DEFAULT_SECONDS * MS_PER_SECOND);
    list_append(&incoming->incoming_mfes, &mfe->in_incoming);
    ranked_insert(&mfes, &mfe->place, flow_rank(flow));
    return mfe;
}

void mfe_delete(struct mfe *mfe)
{
    while (mfe->oif_count > 0)
        oif_delete(oif_next(mfe, NULL));
    timer_cancel(&mfe->expiry);
    list_remove(&mfe->in_incoming);
    list_remove(&mfe->in_unsettled);
    tree_remove(&mfes, &mfe->place.node);
    slab_free(&mgm_slabs[SLAB_MFES], &mfe->slot);
}

void mfes_delete_using(struct iface *iface)
{
    while (!list_is_empty(&iface->incoming_mfes))
        mfe_delete(CONTAINER_OF(iface->incoming_mfes.next, struct mfe, in_incoming));
    while (!list_is_empty(&iface->oifs))
        mfe_delete(CONTAINER_OF(iface->oifs.next, struct oif, in_iface)->mfe);
}

void mfe_count_packet(struct mfe *mfe, struct iface_name arrival, uint32_t length)
{
    struct mfe_counters *counters = &mfe->counters;

    counters->packets++;
    counters->octets += length;
    if (iface_rank(arrival) != mfe->incoming->place.rank) {
        counters->on_wrong_iface++;
    } else if (mfe->oif_count == 0) {
        counters->unwanted++;
    } else {
        counters->forwarded++;
        counters->copies += mfe->oif_count;
    }
}

void mfe_expire_in(struct mfe *mfe, uint32_t seconds)
{
    const uint64_t deadline = os_monotonic_ms() + (uint64_t)seconds * MS_PER_SECOND;
    const uint64_t lifetime = (deadline - mfe->born) / MS_PER_SECOND;

    mfe->lifetime_seconds = lifetime < UINT32_MAX ? (uint32_t)lifetime : UINT32_MAX;
    wheel_arm(&wheel, &mfe->expiry, deadline);
}

void mfes_expire(void)
{
    struct timer *due = NULL;

    if (!mfes.root)
        return;
    now = os_monotonic_ms();
    while (wheel_step(&wheel, now, &due)) {
        struct mfe *mfe = due ? CONTAINER_OF(due, struct mfe, expiry) : NULL;

        if (mfe) {
            DEBUG_TRACE("%s has expired", flow_in_words(mfe->flow).chars);
            mfe_delete(mfe);
        }
    }
}

uint32_t mfe_age_seconds(const struct mfe *mfe)
{
    return (uint32_t)((now - mfe->born) / MS_PER_SECOND);
}

uint32_t mfe_seconds_left(const struct mfe *mfe)
{
    return (uint32_t)((mfe->expiry.deadline - now + MS_PER_SECOND - 1) / MS_PER_SECOND);
}

static struct oif *oif_of(struct ranked *place)
{
    return place ? CONTAINER_OF(place, struct oif, place) : NULL;
}

struct oif *oif_find(const struct mfe *mfe, struct iface_name name)
{
    return oif_of(ranked_find(&mfe->oifs, iface_rank(name)));
}

struct oif *oif_next(const struct mfe *mfe, const struct oif *after)
{
    return oif_of(ranked_next(&mfe->oifs, after ? after->place.rank : 0, !after));
}

bool oif_ensure(struct mfe *mfe, struct iface *iface)
{
    if (iface == mfe->incoming || oif_find(mfe, iface->name))
        return true;

    struct oif *oif = slab_alloc(&mgm_slabs[SLAB_OIFS], sizeof *oif);

    if (!oif)
        return false;
    oif->mfe = mfe;
    oif->iface = iface;
    oif->forwarded_before = mfe->counters.forwarded;
    list_append(&iface->oifs, &oif->in_iface);
    ranked_insert(&mfe->oifs, &oif->place, iface->place.rank);
    mfe->oif_count++;
    return true;
}

void oif_delete(struct oif *oif)
{
    oif->mfe->oif_count--;
    tree_remove(&oif->mfe->oifs, &oif->place.node);
    list_remove(&oif->in_iface);
    slab_free(&mgm_slabs[SLAB_OIFS], &oif->slot);
}
