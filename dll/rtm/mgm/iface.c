#include "rtm/mgm/iface.h"

static struct tree ifaces = {.order = ranked_order};

struct iface *iface_find(struct iface_name name)
{
    struct ranked *place = ranked_find(&ifaces, iface_rank(name));

    return place ? CONTAINER_OF(place, struct iface, place) : NULL;
}

struct iface *iface_create(struct iface_name name)
{
    struct iface *iface = slab_alloc(&mgm_slabs[SLAB_IFACES], sizeof *iface);

    if (!iface)
        return NULL;
    iface->name = name;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        list_init(&iface->memberships[role]);
    list_init(&iface->incoming_mfes);
    list_init(&iface->oifs);
    ranked_insert(&ifaces, &iface->place, iface_rank(name));
    return iface;
}

void iface_attach(struct iface *iface, struct client *client)
{
    iface->clients[client->role] = client;
    client->iface_count++;
}

void iface_detach(struct iface *iface, struct client *client)
{
    iface->clients[client->role] = NULL;
    client->iface_count--;
    if (iface_owner(iface))
        return;
    tree_remove(&ifaces, &iface->place.node);
    slab_free(&mgm_slabs[SLAB_IFACES], &iface->slot);
}

enum status iface_refuse(enum status status, struct iface_name name, const struct client *holder)
{
    if (!holder)
        return REFUSE(status, "hProtocol has not taken %s", iface_in_words(name).chars);
    return REFUSE(status, "%s belongs to protocol 0x%x, component %u", iface_in_words(name).chars,
                  holder->protocol, holder->component);
}
