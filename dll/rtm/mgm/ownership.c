#include "rtm/mgm/ownership.h"

#include "rtm/mgm/alerts.h"
#include "rtm/mgm/callbacks.h"

struct handover {
    client_serial serial;
    struct iface_name name;
    bool taking;
    /* What inspect found. */
    struct client *client;
    struct iface *iface;
    bool needed;
    client_serial igmp_to_pause;
};

static enum status inspect(struct handover *handover)
{
    struct client *client = client_find(handover->serial);
    struct iface *iface = iface_find(handover->name);

    if (!client)
        return REFUSE(STATUS_BAD_HANDLE,
                      "hProtocol was deregistered while IGMP was being disabled");

    const struct client *holder = iface ? iface->clients[client->role] : NULL;
    const struct client *igmp = iface ? iface->clients[ROLE_IGMP] : NULL;

    if (holder != client && (holder || !handover->taking))
        return iface_refuse(handover->taking ? STATUS_DUPLICATE : STATUS_NOT_OWNER, handover->name,
                            holder);
    handover->client = client;
    handover->iface = iface;
    handover->needed = !handover->taking || !holder;
    handover->igmp_to_pause = igmp && igmp != client ? igmp->serial.rank : 0;
    return STATUS_OK;
}

/* No outgoing list has the interface any more, so none changes. */
static void withdraw_all(struct iface *iface, enum role role, const struct client *cause,
                         struct link *withdrawn)
{
    while (!list_is_empty(&iface->memberships[role])) {
        struct membership *membership =
            CONTAINER_OF(iface->memberships[role].next, struct membership, link);

        membership_withdraw(membership);
        membership->audience = alerts_audience(&membership->key, iface);
        /* A protocol that is leaving has no use for word of IGMP's members. */
        membership->audience.local = membership->audience.local && cause->role == ROLE_IGMP;
        list_append(withdrawn, &membership->link);
    }
}

static enum status carry_out(const struct handover *handover)
{
    struct client *client = handover->client;
    struct iface *iface = handover->iface ? handover->iface : iface_create(handover->name);
    struct link withdrawn;

    if (!iface)
        return STATUS_OUT_OF_MEMORY;
    list_init(&withdrawn);
    /* Only IGMP's arrival leaves what is there alone. */
    if (!handover->taking || client->role == ROLE_PROTOCOL) {
        mfes_delete_using(iface);
        for (enum role role = client->role; role < ROLE_COUNT; role++)
            withdraw_all(iface, role, client, &withdrawn);
    }
    if (handover->taking)
        iface_attach(iface, client);
    else
        iface_detach(iface, client);
    alerts_tell_withdrawn(&withdrawn);
    return STATUS_OK;
}

/* IGMP is enabled again whatever comes of it. STATUS_AGAIN if another IGMP took its place. */
static enum status carry_out_with_igmp_paused(struct handover *handover)
{
    const client_serial paused = handover->igmp_to_pause;

    call_back_igmp(client_find(paused), handover->name, false);

    enum status status = inspect(handover);

    if (status == STATUS_OK && handover->needed) {
        const bool replaced = handover->igmp_to_pause && handover->igmp_to_pause != paused;

        status = replaced ? STATUS_AGAIN : carry_out(handover);
    }

    const struct client *igmp = client_find(paused);

    if (igmp)
        call_back_igmp(igmp, handover->name, true);
    return status;
}

static enum status hand_over(const struct client *client, struct iface_name name, bool taking)
{
    struct handover handover = {.serial = client->serial.rank, .name = name, .taking = taking};
    enum status status;

    do {
        status = inspect(&handover);
        if (status == STATUS_OK && handover.needed)
            status = handover.igmp_to_pause ? carry_out_with_igmp_paused(&handover)
                                            : carry_out(&handover);
    } while (status == STATUS_AGAIN);
    return status;
}

enum status ownership_take(const struct client *client, struct iface_name name)
{
    return hand_over(client, name, true);
}

enum status ownership_release(const struct client *client, struct iface_name name)
{
    return hand_over(client, name, false);
}
