#include "rtm/mgm/client.h"

#include "core/base/callout.h"
#include "rtm/mgm/group_enum.h"

/* routprot.h's PROTO_IP_IGMP and MS_IP_IGMP. */
enum {
    IGMP_PROTOCOL = 10,
    MICROSOFT_IGMP_PROTOCOL = 0x4137000a,
};

static struct tree by_serial = {.order = ranked_order};
static struct tree by_ids = {.order = ranked_order};
static client_serial latest_serial;

enum status client_create(const ROUTING_PROTOCOL_CONFIG *callbacks, uint32_t protocol,
                          uint32_t component, struct client **registered)
{
    const uint64_t ids = (uint64_t)protocol << 32 | component;

    if (ranked_find(&by_ids, ids))
        return REFUSE(STATUS_DUPLICATE, "protocol 0x%x, component %u is already registered",
                      protocol, component);
    mgm_watch_for_unload();

    struct client *client = slab_alloc(&mgm_slabs[SLAB_CLIENTS], sizeof *client);

    if (!client)
        return STATUS_OUT_OF_MEMORY;
    client->protocol = protocol;
    client->component = component;
    client->role = protocol == IGMP_PROTOCOL || protocol == MICROSOFT_IGMP_PROTOCOL ? ROLE_IGMP
                                                                                    : ROLE_PROTOCOL;
    client->callbacks = *callbacks;
    list_init(&client->group_enums);
    ranked_insert(&by_serial, &client->serial, ++latest_serial);
    ranked_insert(&by_ids, &client->ids, ids);
    *registered = client;
    return STATUS_OK;
}

enum status client_delete(struct client *client)
{
    const client_serial serial = client->serial.rank;

    if (client->iface_count > 0)
        return REFUSE(STATUS_LIMIT, "hProtocol has yet to release %u of its interfaces",
                      client->iface_count);
    if (!list_is_empty(&client->group_enums))
        DEBUG_WARN("hProtocol left a group enumeration open");
    group_enums_end_all(client);
    tree_remove(&by_serial, &client->serial.node);
    tree_remove(&by_ids, &client->ids.node);
    slab_free(&mgm_slabs[SLAB_CLIENTS], &client->slot);
    callouts_await(&mgm_monitor, (struct callout_subject){.client = serial});
    return STATUS_OK;
}

static struct client *client_of(struct ranked *serial)
{
    return serial ? CONTAINER_OF(serial, struct client, serial) : NULL;
}

struct client *client_find(client_serial serial)
{
    return client_of(ranked_find(&by_serial, serial));
}

struct client *client_after(client_serial serial)
{
    return client_of(ranked_next(&by_serial, serial, false));
}

client_serial clients_latest_serial(void)
{
    return latest_serial;
}
