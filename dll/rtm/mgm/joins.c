#include "rtm/mgm/joins.h"

#include "rtm/mgm/alerts.h"

static struct outlet *outlet_in_iface(struct link *link)
{
    return CONTAINER_OF(link, struct outlet, in_iface);
}

/* Puts the interface on the list of every entry that the flow covers, or of none. */
static bool open_outlets(struct flow flow, struct iface *iface, struct link *unsettled)
{
    struct link *const last_old = iface->outlets.previous;

    for (struct mfe *mfe = NULL; (mfe = mfe_next_covered(flow, mfe)) != NULL;) {
        if (outlet_ensure(mfe, iface))
            continue;
        while (last_old->next != &iface->outlets)
            outlet_delete(outlet_in_iface(last_old->next));
        return false;
    }
    for (struct link *at = last_old->next; at != &iface->outlets; at = at->next)
        alerts_note_mfe(unsettled, outlet_in_iface(at)->mfe);
    return true;
}

static bool is_wanted_by(const struct outlet *outlet, enum role role)
{
    return outlet->forced[role] || membership_covers(outlet->mfe->flow, outlet->iface, role);
}

static void close_outlets(struct flow flow, const struct iface *iface, struct link *unsettled)
{
    for (struct mfe *mfe = NULL; (mfe = mfe_next_covered(flow, mfe)) != NULL;) {
        struct outlet *outlet = outlet_find(mfe, iface->name);

        if (outlet && !is_wanted_by(outlet, ROLE_PROTOCOL) && !is_wanted_by(outlet, ROLE_IGMP)) {
            outlet_delete(outlet);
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
    if (!open_outlets(flow, iface, &unsettled)) {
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
    close_outlets(flow, iface, &unsettled);
    alerts_tell(&key, &audience, false);
    alerts_settle_mfes(&unsettled);
}

enum status forwarding_start(struct flow flow, struct iface *iface, enum role role)
{
    struct mfe *mfe = mfe_find(flow);

    if (!mfe || mfe->incoming == iface)
        return STATUS_OK;
    if (!outlet_ensure(mfe, iface))
        return STATUS_OUT_OF_MEMORY;
    outlet_find(mfe, iface->name)->forced[role] = true;
    alerts_settle_mfe(mfe);
    return STATUS_OK;
}

void forwarding_stop(struct flow flow, const struct iface *iface, enum role role)
{
    struct mfe *mfe = mfe_find(flow);
    struct outlet *outlet = mfe ? outlet_find(mfe, iface->name) : NULL;

    if (!outlet)
        return;
    outlet->forced[role] = false;
    /* The protocol has the last word, as in its creation alert. IGMP speaks only for itself. */
    if (role == ROLE_IGMP && is_wanted_by(outlet, ROLE_PROTOCOL))
        return;
    outlet_delete(outlet);
    alerts_settle_mfe(mfe);
}
