/*
 * A next hop is a gateway on an interface, which routes share. Each entity keeps its live ones in a
 * tree, in the order in which they are enumerated.
 */
#ifndef CORE_TABLE_HOP_H
#define CORE_TABLE_HOP_H

#include "core/table/entity.h"
#include "core/table/records.h"

struct hop_key {
    struct tree_node node;
    struct address_record address; /* zero past the family's size, but not masked */
    uint32_t interface_index;
};

/* All that a client can change in a hop. */
struct hop_value {
    uintptr_t client_data;
    object_id remote_dest; /* pinned by the hop */
    uint16_t flags;
};

struct hop {
    struct slot slot;
    bool live;
    bool lapses; /* it is deleted, without notice, once nothing uses it or refers to it */
    uint32_t refs;
    uint32_t pins; /* being live, and each use by a route, among others */
    object_id owner;
    struct hop_key key;
    struct hop_value value;
    struct link holders;
    struct hop_record exposed; /* only the owner's exclusive lock lets it differ from the above */
};

static ALWAYS_INLINE struct hop *hop_at(object_id id)
{
    return object_at(id);
}

int32_t hop_order(const struct tree_node *a, const struct tree_node *b);
struct hop *hop_find(const struct entity *owner, const struct hop_key *key);
/* The owner's first hop after the key, or at it if `inclusive`. */
struct hop *hop_next(const struct entity *owner, const struct hop_key *key, bool inclusive);

/* The key must be absent. NULL if memory ran out. */
struct hop *hop_create(struct table *table, struct entity *owner, const struct hop_key *key,
                       const struct hop_value *value);
/* These two take no notice of clients' locks: the caller has waited for those. */
void hop_update(struct table *table, struct hop *hop, const struct hop_value *value);
void hop_delete(struct table *table, struct hop *hop);
void hops_delete_all(struct table *table, struct entity *owner);

/* Describes the hop, without taking references. */
void hop_write_record(const struct hop *hop, struct hop_record *record);

/* Frees the hop if nothing keeps it. */
void hop_collect(struct table *table, struct hop *hop);
void hop_unpin(struct table *table, struct hop *hop);

#endif
