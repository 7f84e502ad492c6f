/*
 * An entity is a client's registration with a table, usually one routing protocol. Entities own
 * everything in the table but its destinations, which they share.
 *
 * An imported entity stands for someone outside the process. It is no client: it makes no calls,
 * has no claim on its id, and does not keep the table open.
 */
#ifndef CORE_TABLE_ENTITY_H
#define CORE_TABLE_ENTITY_H

#include "core/base/id_set.h"
#include "core/table/table.h"

enum {
    MAX_METHODS = 32,
};

/* A client's function. Only the exports know its real type, and call it. */
typedef void (*client_function)(void);

enum event_type {
    EVENT_REGISTERED,
    EVENT_DEREGISTERED,
    EVENT_EXPIRED,
    EVENT_CHANGE,
};

struct event {
    enum event_type type;
    object_handle recipient;
    object_handle subject;
    uintptr_t context;
};

struct event_listener {
    client_function callback; /* NULL if the entity has none */
    /* True if the callback declined the event. */
    bool (*deliver)(client_function callback, const struct event *event);
};

enum entity_state {
    ENTITY_ACTIVE,
    ENTITY_LEAVING, /* no callout starts, but those that run may still use its handles */
    ENTITY_GONE,    /* no longer a registration; only an object that others refer to */
};

struct entity_key {
    struct tree_node node;
    uint64_t id;
};

struct entity {
    struct slot slot;
    uint32_t refs;
    uint32_t pins; /* its registration, and each of its routes and hops, among others */
    enum entity_state state;
    bool imported;
    uint32_t protocol;
    struct entity_key key;
    uint64_t serial; /* its place in the order of registration */
    struct link in_table;
    struct link in_listeners;
    struct event_listener listener;
    uint32_t opaque_slot_bit; /* 0 if it has no slot */

    bool methods_blocked;
    uint32_t method_count;
    client_function *methods;

    struct id_set routes;     /* the live ones and the held ones */
    uint32_t imported_routes; /* the number of live ones, which the importer keeps */
    struct tree hops;
    struct link cursors;
    struct link route_lists;
    struct link locks;

    bool in_callback;    /* on one of the table's threads */
    bool follows_stream; /* its last callback caught up with a stream of changes */
    struct link in_ready;
    struct link due_callbacks;
    /* The route whose expiry callback runs, until that callback deletes it. */
    const struct route *expiring;
    os_thread_id expiring_thread;
};

static ALWAYS_INLINE struct entity *entity_at(object_id id)
{
    return object_at(id);
}

/* Frees the entity if nothing keeps it. */
static inline void entity_collect(struct table *table, struct entity *entity)
{
    if (entity->pins == 0 && entity->refs == 0)
        slab_free(&table->slabs[KIND_ENTITY], &entity->slot);
}

static inline void entity_unpin(struct table *table, struct entity *entity)
{
    entity->pins--;
    entity_collect(table, entity);
}

#endif
