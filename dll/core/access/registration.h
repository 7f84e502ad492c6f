/*
 * How entities join and leave a table. The first client opens it and the last to leave closes it.
 * One that leaves first waits for its callbacks on other threads, and then loses all that it owns.
 */
#ifndef CORE_ACCESS_REGISTRATION_H
#define CORE_ACCESS_REGISTRATION_H

#include "core/table/entity.h"
#include "core/table/records.h"

struct registration {
    uint64_t id;
    uint32_t protocol;
    struct event_listener listener;
    bool wants_opaque_slot;
    uint32_t method_count;
    client_function methods[MAX_METHODS];
};

/* On failure, closes the table if it has no other client. */
enum status entity_register(struct table *table, const struct registration *request,
                            struct entity **registered);
/* The id must be new among imported entities. NULL if memory ran out. */
struct entity *entity_register_imported(struct table *table, uint64_t id, uint32_t protocol);
struct entity *entity_find_imported(const struct table *table, uint64_t id);
/* Tells the others of a new entity. Steps out. */
void entity_announce(struct table *table, struct entity *entity);
/* Ends all that an active entity owns. Steps out, and needs no memory. */
void entity_deregister(struct table *table, struct entity *entity);

/* Zeroed at first. */
struct route_drain {
    uint32_t position;
    uint32_t steps;
};

/* A leaving entity's next route, for the caller to delete; or NULL. May step out for a lock. */
struct route *route_drain_next(struct table *table, const struct entity *owner,
                               struct route_drain *drain);

struct entity_record entity_identity(const struct table *table, const struct entity *entity);

/* Frees every table without calling a client, when the library is unloaded. */
void registrations_abandon(void);

#endif
