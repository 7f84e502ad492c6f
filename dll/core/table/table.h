/*
 * A table is one address family of one instance, with everything in it.
 *
 * One monitor guards it all. Every core function that takes a table or an object needs its lock and
 * returns with it held; those that step out meanwhile say so. No client code runs under it. Only
 * searches may do without it, as lender.h describes.
 *
 * Objects have two counts. `refs` are the references handed to clients. `pins` are the table's own,
 * so that no surplus release can free what the table still uses.
 *
 * A table's own structure is never freed, only reused, so that any handle leads to a lock that is
 * safe to take.
 */
#ifndef CORE_TABLE_TABLE_H
#define CORE_TABLE_TABLE_H

#include "core/base/monitor.h"
#include "core/base/slab.h"
#include "core/base/status.h"
#include "core/table/lender.h"
#include "core/trie/trie.h"
#include "lib/base/tree.h"

enum {
    MAX_TABLES = 2048,
    MAX_SUBSCRIPTIONS = 32,
    MAX_OPAQUE_SLOTS = 16,
    /* How much of a long job is done before other threads get a turn. */
    STEPS_PER_TURN = 256,
};

#define TIME_UNITS_PER_SECOND UINT64_C(10000000)

enum table_state {
    TABLE_VACANT,
    TABLE_OPEN,
    TABLE_CLOSED, /* its last client has left; it is cleared when no thread is away */
};

struct table_name {
    uint16_t instance;
    uint16_t family;
    uint32_t address_size;
};

struct table {
    struct monitor monitor;
    _Atomic enum table_state state;
    struct table_name name; /* written under this lock and the registry's */
    struct trie index;      /* from prefix to destination */
    struct slab slabs[KIND_COUNT];

    uint64_t clock_tick;
    uint64_t clock_utc;
    uint32_t clock_seconds; /* the same time, as a destination keeps it */
    uint8_t clock_fraction;

    struct link observers;
    uint32_t route_observers; /* how many of them follow changes to routes */
    uint32_t subscription_count;
    struct subscription *subscriptions[MAX_SUBSCRIPTIONS];

    struct tree entities_by_id; /* the clients */
    struct tree imported_by_id;
    struct link entities;  /* of both kinds, in order of registration */
    struct link listeners; /* those of them with a callback */
    uint64_t registrations;
    uint32_t opaque_slots_taken;

    struct link upgraders;
    struct link route_edits;
    struct workers *workers; /* a block from os_alloc once it is needed, freed with the table */

    uint64_t enlisted; /* a bit for each lender */
    struct lender lenders[LENDER_COUNT];
};

#define ASSERT_LOCKED(table) assert(os_lock_is_held(&(table)->monitor.lock))
#define ASSERT_READABLE(table) assert(os_lock_allows_reading(&(table)->monitor.lock))

/* Finds or opens the table, and locks it. Not as the process exits, when any lock may be dead. */
enum status table_open(const struct table_name *name, struct table **opened);
/* Locks the table if it is open; otherwise, or if the process is exiting, gives NULL. */
struct table *table_lock_by_name(const struct table_name *name);
/* When its last client has left. Steps out. */
void table_close(struct table *table);

/* Steps out if other threads wait for the lock. The second does so at every few of its calls. */
void table_yield(struct table *table);
void table_pace(struct table *table, uint32_t *steps);

/* UTC as os_utc_time gives it, a few milliseconds old at most. It sets the clock_ members. */
uint64_t table_utc_time(struct table *table);

/* For unloading, when no other thread runs: each table in turn, then the end of them all. */
struct table *table_numbered(uint32_t number);
void tables_destroy(void);

static inline bool table_has_clients(const struct table *table)
{
    return table->entities_by_id.root != NULL;
}

static ALWAYS_INLINE struct lender *table_lender(struct table *table)
{
    struct lender *lender = &table->lenders[os_thread_number() % LENDER_COUNT];

    /* Without this the compiler works the address out again for each member. */
    __asm__("" : "+r"(lender));
    return lender;
}

/* The slow path of table_unlock. */
void table_clear(struct table *table);

/* The table that an entity handle would belong to. NULL if the value is of another kind. */
static ALWAYS_INLINE struct table *table_of_entity(object_handle handle)
{
    struct slab *slab = slab_of(handle);

    if (unlikely(!slab || slab->kind != KIND_ENTITY))
        return NULL;

    struct table *table = CONTAINER_OF(slab, struct table, slabs[KIND_ENTITY]);

    if (!table)
        __builtin_unreachable();
    return table;
}

/* Locks that table. Also NULL if the process is exiting, and killed a thread that had the lock. */
static inline struct table *table_lock_by_entity(object_handle handle)
{
    struct table *table = table_of_entity(handle);

    return likely(table && os_lock_acquire_unless_dead(&table->monitor.lock)) ? table : NULL;
}

static inline void table_unlock(struct table *table)
{
    if (unlikely(table->state == TABLE_CLOSED) && table->monitor.away == 0)
        table_clear(table);
    os_lock_release(&table->monitor.lock);
}

/* Between these two the table is unlocked, but what is pinned stays. */
static inline void table_step_out(struct table *table)
{
    monitor_step_out(&table->monitor);
}

static inline void table_step_in(struct table *table)
{
    monitor_step_in(&table->monitor);
}

static ALWAYS_INLINE void *table_resolve(const struct table *table, enum object_kind kind,
                                         object_handle handle)
{
    return slab_resolve(&table->slabs[kind], handle);
}

/* A count that a leaking client has run up to the top stays there. */
static inline void refs_add(uint32_t *refs)
{
    if (unlikely(++*refs == 0))
        *refs = UINT32_MAX;
}

/* False if there is none to drop. */
static inline bool refs_drop(uint32_t *refs)
{
    if (*refs == 0)
        return false;
    *refs -= *refs != UINT32_MAX;
    return true;
}

#endif
