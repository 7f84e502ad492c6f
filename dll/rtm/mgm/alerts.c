#include "rtm/mgm/alerts.h"

#include "rtm/mgm/callbacks.h"
#include "rtm/mgm/reverse_path.h"

/* The owner of the interface towards the source, if this is the entry's only membership. */
static client_serial upstream_client(const struct membership_key *key, const struct client *caller)
{
    const struct iface *incoming = NULL;

    if (!membership_next_client(key->flow, 0, 0))
        incoming = reverse_path_iface(key->flow.source);
    return incoming && iface_owner(incoming) != caller ? iface_owner(incoming)->serial.rank : 0;
}

struct audience alerts_audience(const struct membership_key *key, const struct iface *iface)
{
    struct audience audience = {.local = key->role == ROLE_IGMP && iface->clients[ROLE_PROTOCOL]};

    if (key->flow.source) {
        audience.first = audience.last = upstream_client(key, iface->clients[key->role]);
        return audience;
    }

    /* A client hears when it gains its first, or loses its last, fellow in the entry. */
    const client_serial first = membership_next_client(key->flow, 0, 0);

    if (!first)
        audience.last = clients_latest_serial();
    else if (first != key->owner && !membership_next_client(key->flow, first, 0))
        audience.first = audience.last = first;
    return audience;
}

static void tell_client(const struct client *client, const struct membership_key *key, bool joined)
{
    const client_serial except = key->flow.source ? 0 : client->serial.rank;
    const bool wanted = membership_next_client(key->flow, 0, except) != 0;

    if (except == key->owner || wanted != joined)
        return;
    if (joined)
        call_back_join(client, key->flow, CAUSE_MEMBERSHIP);
    else
        call_back_prune(client, key->flow, key->iface, CAUSE_MEMBERSHIP);
}

void alerts_tell(const struct membership_key *key, const struct audience *audience, bool joined)
{
    const struct client *client = audience->local ? client_find(key->owner) : NULL;
    client_serial told = audience->first ? audience->first - 1 : 0;

    if (client && (membership_find(key) != NULL) == joined)
        call_back_local(client, key->flow, key->iface, joined);
    while ((client = client_after(told)) != NULL && client->serial.rank <= audience->last) {
        told = client->serial.rank;
        tell_client(client, key, joined);
    }
}

void alerts_tell_withdrawn(struct link *withdrawn)
{
    while (!list_is_empty(withdrawn)) {
        struct membership *membership = CONTAINER_OF(withdrawn->next, struct membership, link);

        alerts_tell(&membership->key, &membership->audience, false);
        membership_free(membership);
    }
}

static bool is_settled(const struct mfe *mfe)
{
    return mfe->pruned == (mfe->oif_count == 0);
}

/* The call that changed the list last takes over what another still owed. */
void alerts_note_mfe(struct link *unsettled, struct mfe *mfe)
{
    list_remove(&mfe->in_unsettled);
    if (!is_settled(mfe))
        list_append(unsettled, &mfe->in_unsettled);
}

void alerts_settle_mfe(struct mfe *mfe)
{
    const struct client *owner = iface_owner(mfe->incoming);
    const object_handle handle = slot_handle(&mfe->slot);

    list_remove(&mfe->in_unsettled);
    if (is_settled(mfe))
        return;
    mfe->pruned = !mfe->pruned;
    if (!mfe->pruned) {
        call_back_join(owner, mfe->flow, CAUSE_MFE);
        return;
    }

    const uint32_t seconds = call_back_prune(owner, mfe->flow, mfe->incoming->name, CAUSE_MFE);

    mfe = slab_resolve(&mgm_slabs[SLAB_MFES], handle);
    if (mfe && seconds != MFE_DEFAULT_SECONDS)
        mfe_expire_in(mfe, seconds);
}

void alerts_settle_mfes(struct link *unsettled)
{
    while (!list_is_empty(unsettled))
        alerts_settle_mfe(CONTAINER_OF(unsettled->next, struct mfe, in_unsettled));
}
