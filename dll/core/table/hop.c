#include "core/table/hop.h"

#include <string.h>

#include "core/table/dest.h"
#include "core/table/observer.h"

int32_t hop_order(const struct tree_node *a, const struct tree_node *b)
{
    const struct hop_key *x = CONST_CONTAINER_OF(a, struct hop_key, node);
    const struct hop_key *y = CONST_CONTAINER_OF(b, struct hop_key, node);
    int32_t order = memcmp(x->address.bytes, y->address.bytes, sizeof x->address.bytes);

    if (order == 0)
        order = order_numbers(x->address.length, y->address.length);
    if (order == 0)
        order = order_numbers(x->interface_index, y->interface_index);
    return order ? order : order_numbers(x->address.family, y->address.family);
}

static struct hop *hop_of(struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct hop, key.node) : NULL;
}

struct hop *hop_find(const struct entity *owner, const struct hop_key *key)
{
    return hop_of(tree_find(&owner->hops, &key->node));
}

struct hop *hop_next(const struct entity *owner, const struct hop_key *key, bool inclusive)
{
    return hop_of(tree_next(&owner->hops, &key->node, inclusive));
}

void hop_write_record(const struct hop *hop, struct hop_record *record)
{
    record->address = hop->key.address;
    record->owner = id_handle(hop->owner);
    record->interface_index = hop->key.interface_index;
    record->state = hop->live ? HOP_RECORD_CREATED : HOP_RECORD_DELETED;
    record->flags = hop->value.flags;
    record->client_data = hop->value.client_data;
    record->remote_dest = id_handle(hop->value.remote_dest);
}

static void store(struct table *table, struct hop *hop, const struct hop_value *value)
{
    if (value->remote_dest)
        dest_at(value->remote_dest)->pins++;
    if (hop->value.remote_dest)
        dest_unpin(table, dest_at(hop->value.remote_dest));
    hop->value = *value;
    hop_write_record(hop, &hop->exposed);
}

/* Protocols add the same hop again for every packet, and that is no change. */
void hop_update(struct table *table, struct hop *hop, const struct hop_value *value)
{
    const bool leads_elsewhere =
        value->flags != hop->value.flags || value->remote_dest != hop->value.remote_dest;

    ASSERT_LOCKED(table);
    store(table, hop, value);
    if (leads_elsewhere)
        observe_hop(table, hop);
}

struct hop *hop_create(struct table *table, struct entity *owner, const struct hop_key *key,
                       const struct hop_value *value)
{
    struct hop *hop = slab_alloc(&table->slabs[KIND_HOP], sizeof *hop);

    ASSERT_LOCKED(table);
    if (!hop)
        return NULL;
    hop->live = true;
    hop->pins = 1;
    hop->owner = owner->slot.id;
    owner->pins++;
    hop->key = *key;
    list_init(&hop->holders);
    tree_insert(&owner->hops, &hop->key.node);
    store(table, hop, value);
    return hop;
}

void hop_delete(struct table *table, struct hop *hop)
{
    ASSERT_LOCKED(table);
    tree_remove(&entity_at(hop->owner)->hops, &hop->key.node);
    hop->live = false;
    hop->exposed.state = HOP_RECORD_DELETED;
    observe_hop(table, hop);
    hop_unpin(table, hop);
}

/* Only their owner can lock hops, and its locks are gone by now. */
void hops_delete_all(struct table *table, struct entity *owner)
{
    ASSERT_LOCKED(table);
    for (uint32_t steps = 0; owner->hops.root; table_pace(table, &steps))
        hop_delete(table, hop_of(owner->hops.root));
}

NOINLINE static void destroy(struct table *table, struct hop *hop)
{
    if (hop->live)
        tree_remove(&entity_at(hop->owner)->hops, &hop->key.node);
    if (hop->value.remote_dest)
        dest_unpin(table, dest_at(hop->value.remote_dest));
    entity_unpin(table, entity_at(hop->owner));
    slab_free(&table->slabs[KIND_HOP], &hop->slot);
}

void hop_collect(struct table *table, struct hop *hop)
{
    ASSERT_LOCKED(table);
    if (hop->refs == 0 && hop->pins == (hop->live && hop->lapses ? 1 : 0))
        destroy(table, hop);
}

void hop_unpin(struct table *table, struct hop *hop)
{
    ASSERT_LOCKED(table);
    hop->pins--;
    hop_collect(table, hop);
}
