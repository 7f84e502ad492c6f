#include "rtm/mgm/joins.h"

#include "rtm/mgm/alerts.h"

static struct oif *oif_in_iface(struct link *link)
{
    return CONTAINER_OF(link, struct oif, in_iface);
}

/* Puts the interface on the list of every entry that the flow covers, or of none. */
static bool open_oifs(struct flow flow, struct iface *iface, struct link *unsettled)
{
    struct link *const last_old = iface->oifs.previous;

    for (struct mfe *mfe = NULL; (mfe = mfe_next_covered(flow, mfe)) != NULL;) {
        if (oif_ensure(mfe, iface))
            continue;
        while (last_old->next != &iface->oifs)
            oif_delete(oif_in_iface(last_old->next));
        return false;
    }
    for (struct link *at = last_old->next; at != &iface->oifs; at = at->next)
        alerts_note_mfe(unsettled, oif_in_iface(at)->mfe);
    return true;
}

static bool is_wanted_by(const struct oif *oif, enum role role)
{
    return oif->forced[role] || membership_covers(oif->mfe->flow, oif->iface, role);
}

static void close_oifs(struct flow flow, const struct iface *iface, struct link *unsettled)
{
    for (struct mfe *mfe = NULL; (mfe = mfe_next_covered(flow, mfe)) != NULL;) {
        struct oif *oif = oif_find(mfe, iface->name);

        if (oif && !is_wanted_by(oif, ROLE_PROTOCOL) && !is_wanted_by(oif, ROLE_IGMP)) {
            oif_delete(oif);
            alerts_note_mfe(unsettled, mfe);
        }
    }
}

enum status membership_join(struct flow flow, struct iface *iface, enum role role)
{
    const struct membership_key key = membership_key(flow, iface, role);

    if (membership_find(&key))
        return STATUS_OK;

    const struct audience audience = alerts_audience(&key, iface);
    struct membership *membership = membership_create(&key, iface);
    struct link unsettled;

    if (!membership)
        return STATUS_OUT_OF_MEMORY;
    list_init(&unsettled);
    if (!open_oifs(flow, iface, &unsettled)) {
        membership_withdraw(membership);
        membership_free(membership);
        return STATUS_OUT_OF_MEMORY;
    }
    alerts_tell(&key, &audience, true);
    alerts_settle_mfes(&unsettled);
    return STATUS_OK;
}

void membership_leave(struct flow flow, const struct iface *iface, enum role role)
{
    const struct membership_key key = membership_key(flow, iface, role);
    struct membership *membership = membership_find(&key);
    struct link unsettled;

    if (!membership)
        return;
    membership_withdraw(membership);
    membership_free(membership);

    const struct audience audience = alerts_audience(&key, iface);

    list_init(&unsettled);
    close_oifs(flow, iface, &unsettled);
    alerts_tell(&key, &audience, false);
    alerts_settle_mfes(&unsettled);
}

enum status forwarding_start(struct flow flow, struct iface *iface, enum role role)
{
    struct mfe *mfe = mfe_find(flow);

    if (!mfe || mfe->incoming == iface)
        return STATUS_OK;
    if (!oif_ensure(mfe, iface))
        return STATUS_OUT_OF_MEMORY;
    oif_find(mfe, iface->name)->forced[role] = true;
    alerts_settle_mfe(mfe);
    return STATUS_OK;
}

void forwarding_stop(struct flow flow, const struct iface *iface, enum role role)
{
    struct mfe *mfe = mfe_find(flow);
    struct oif *oif = mfe ? oif_find(mfe, iface->name) : NULL;

    if (!oif)
        return;
    oif->forced[role] = false;
    /* The protocol has the last word, as in its creation alert. IGMP speaks only for itself. */
    if (role == ROLE_IGMP && is_wanted_by(oif, ROLE_PROTOCOL))
        return;
    oif_delete(oif);
    alerts_settle_mfe(mfe);
}
