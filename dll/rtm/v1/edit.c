#include "rtm/v1/edit.h"

#include <string.h>

#include "core/events/expiry.h"
#include "core/events/route_change.h"
#include "rtm/v1/time_stamp.h"

static struct hop_key hop_key_of(const struct v1_client *client, const union v1_route *route)
{
    const struct v1_family *family = client->clients->family;
    const struct v1_key key = v1_key_of(family, route);
    struct hop_key hop = {
        .address = {family->table.family, (uint16_t)(8 * family->next_hop_size), {0}},
        .interface_index = key.interface_index};

    memcpy(hop.address.bytes, key.next_hop, sizeof key.next_hop);
    return hop;
}

/* The client's route that the request names. `dest` may be NULL. */
static struct route *find_own(const struct v1_client *client, const struct dest *dest,
                              const struct v1_request *request)
{
    if (!dest)
        return NULL;
    if (client->single_route)
        return dest_owned_route(dest, client->entity, NULL);

    const struct hop_key key = hop_key_of(client, &request->route);
    const struct hop *hop = hop_find(client->entity, &key);

    if (!hop)
        return NULL;

    const object_id neighbour = hop->slot.id;

    return dest_owned_route(dest, client->entity, &neighbour);
}

/* The client's hop for the route, pinned; made if need be. NULL if memory ran out. */
static struct hop *pin_hop(struct table *table, const struct v1_client *client,
                           const union v1_route *route)
{
    const struct hop_key wanted = hop_key_of(client, route);
    struct hop *hop = hop_find(client->entity, &wanted);

    if (!hop)
        hop = hop_create(table, client->entity, &wanted, &(struct hop_value){0});
    if (hop) {
        hop->lapses = true;
        hop->pins++;
    }
    return hop;
}

static void keep_details(struct v1_clients *clients, const struct route_outcome *outcome,
                         const union v1_route *route)
{
    struct v1_details *details =
        outcome->created ? NULL : v1_details_of(&clients->store, outcome->route);

    if (!details)
        details = v1_details_create(&clients->store, outcome->route);
    details->time_stamp = v1_time_stamp(os_utc_time());
    details->protocol_data = route->header.RR_ProtocolSpecificData;
    clients->family->keep(route, details);
}

/* Does all the waiting first, so that the change itself need not step out. */
static enum status prepare_add(struct table *table, struct v1_clients *clients,
                               const struct dest *dest, uint32_t lifetime_ms)
{
    enum status status = lock_await_dest(table, dest);

    if (status == STATUS_OK && lifetime_ms != LIFETIME_FOREVER)
        status = workers_require(table, &expiry_job);
    if (status == STATUS_OK && !v1_details_reserve(&clients->store))
        status = STATUS_OUT_OF_MEMORY;
    return status;
}

enum status v1_add(struct table *table, struct v1_client *client, const struct v1_request *request,
                   uint32_t lifetime_ms)
{
    struct v1_clients *clients = client->clients;
    struct dest *dest = dest_find(table, &request->network);
    enum status status = prepare_add(table, clients, dest, lifetime_ms);

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;

    struct hop *hop = pin_hop(table, client, &request->route);

    if (!hop)
        return STATUS_OUT_OF_MEMORY;

    const struct route_terms terms = {.lifetime_ms = lifetime_ms};
    struct route *old = find_own(client, dest, request);
    struct route_value value = {
        .views = V1_VIEW, .neighbour = hop->slot.id, .hop_count = 1, .hops = {hop->slot.id}};
    struct route_outcome outcome;

    clients->family->rank(&clients->store, &request->route, dest, old, &value);
    v1_change_begin(clients, dest);
    status =
        old ? route_update(table, old, &value, &terms, &outcome)
            : route_add(table, client->entity, dest, &request->network, &value, &terms, &outcome);
    assert(status != STATUS_AGAIN);
    if (status == STATUS_OK) {
        keep_details(clients, &outcome, &request->route);
        dest = route_dest(outcome.route);
    }
    v1_change_end(table, clients, dest, client);
    hop_unpin(table, hop);
    return status;
}

enum status v1_delete(struct table *table, struct v1_client *client,
                      const struct v1_request *request)
{
    struct dest *dest = dest_find(table, &request->network);
    struct route *route = find_own(client, dest, request);
    const enum status status = route ? lock_await_dest(table, dest) : STATUS_END;

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;
    dest->pins++;
    v1_change_begin(client->clients, dest);
    route_delete(table, route);
    v1_change_end(table, client->clients, dest, client);
    dest_unpin(table, dest);
    return STATUS_OK;
}

void v1_expire(struct table *table, const struct v1_client *client,
               const struct v1_request *request)
{
    ASSERT_LOCKED(table);
    route_delete(table, find_own(client, dest_find(table, &request->network), request));
}

/* The client's next chosen route; with no scan, its next route of any kind. */
static struct route *next_own(const struct v1_client *client, const struct v1_scan *scan,
                              const struct dest *dest, const struct route *after)
{
    const struct v1_view view = {client->clients->family, &client->clients->store};

    for (;;) {
        struct route *route =
            scan ? v1_scan_next_route(scan, view, dest, after) : dest_next_route(dest, after);

        if (!route || route->owner == client->entity->slot.id)
            return route;
        after = route;
    }
}

/* As one change, of which the client hears too. */
static void delete_own(struct table *table, const struct v1_client *client,
                       const struct v1_scan *scan, struct dest *dest)
{
    dest->pins++;
    v1_change_begin(client->clients, dest);
    for (struct route *route = next_own(client, scan, dest, NULL), *next; route; route = next) {
        next = next_own(client, scan, dest, route);
        route_delete(table, route);
    }
    v1_change_end(table, client->clients, dest, NULL);
    dest_unpin(table, dest);
}

enum status v1_delete_batch(struct table *table, struct v1_client *client, struct v1_scan *scan,
                            bool *deleted)
{
    struct v1_scan moved = *scan;
    struct v1_batch batch;
    uint32_t count = 0;

    ASSERT_LOCKED(table);
    /* The others are weeded out first: with no route of ours to keep them, they might be freed. */
    v1_scan_next(&moved, table, V1_BATCH, &batch);
    for (uint32_t i = 0; i < batch.count; i++) {
        if (next_own(client, scan, batch.dests[i], NULL))
            batch.dests[count++] = batch.dests[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const enum status status = lock_await_dest(table, batch.dests[i]);

        if (status != STATUS_OK)
            return status;
        delete_own(table, client, scan, batch.dests[i]);
        *deleted = true;
    }
    *scan = moved;
    return STATUS_OK;
}

void v1_deregister(struct table *table, struct v1_client *client)
{
    struct entity *entity = client->entity;
    const bool was_active = entity->state == ENTITY_ACTIVE;
    struct route_drain drain = {0};

    ASSERT_LOCKED(table);
    /* Other observers tell a departure from a deletion by the owner's state. */
    if (was_active)
        entity->state = ENTITY_GONE;
    client->leaving = true;
    v1_mailbox_close(&client->mailbox);
    for (const struct route *route; (route = route_drain_next(table, entity, &drain)) != NULL;)
        delete_own(table, client, NULL, route_dest(route));
    if (was_active)
        entity->state = ENTITY_ACTIVE;
    v1_client_remove(table, client);
}
