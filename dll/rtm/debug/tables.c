#include "rtm/debug/tables.h"

#include "core/table/observer.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/leaks.h"
#include "rtm/debug/objects.h"
#include "rtm/debug/snapshot.h"
#include "rtm/debug/trace.h"

/* A table's structure is never freed, so each keeps its follower for good. */
struct follower {
    struct observer observer;
    struct table *_Atomic table;
    /* Of the destination that is changing, as it was before. */
    uint64_t fingerprint;
    uint32_t routes_before;
    bool dump_may_miss;
};

static struct follower followers[MAX_TABLES];

static uint32_t count_routes(const struct dest *dest)
{
    uint32_t count = 0;

    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;)
        count++;
    return count;
}

static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    struct follower *follower = CONTAINER_OF(observer, struct follower, observer);

    (void)table;
    if (debug_shows(LOG_CLASS_TRACE))
        follower->routes_before = count_routes(dest);
    /* A snapshot that has yet to begin cannot miss this change, since it needs the table's lock. */
    follower->dump_may_miss = debug_dump_is_on() && !debug_dump_is_pending();
    if (follower->dump_may_miss)
        follower->fingerprint = debug_snapshot_fingerprint(dest);
}

/* A search for a prefix in the trace finds all that befell its routes, and through which call. */
static void trace_change(const struct follower *follower, const struct dest *dest,
                         const struct route *route)
{
    const struct route *best = dest_best_route(dest, route->views ? route->views : VIEWS_ANY);
    const char *verb = count_routes(dest) > follower->routes_before ? "added" : "updated";
    struct debug_text line = {0};

    debug_add(&line, "%s %s ", route->state == ROUTE_LIVE ? verb : "deleted",
              debug_dest(follower->table, dest).chars);
    debug_add_route(&line, route);
    if (best && best != route) {
        debug_add(&line, "; the best there is ");
        debug_add_route(&line, best);
    }
    debug_log(LOG_CLASS_TRACE,
              debug_export_or(entity_at(route->owner)->imported ? "import" : "expiry"), "%s",
              line.chars);
}

static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         struct route *changed)
{
    const struct follower *follower = CONTAINER_OF(observer, struct follower, observer);

    (void)table;
    if (follower->dump_may_miss &&
        (!follower->fingerprint || follower->fingerprint != debug_snapshot_fingerprint(dest)))
        debug_dump_note_change(entity_at(changed->owner)->state == ENTITY_GONE);
    if (debug_shows(LOG_CLASS_TRACE))
        trace_change(follower, dest, changed);
}

static bool waiting(struct observer *observer, struct table *table, const struct client_lock *lock)
{
    (void)observer;
    return DEBUG_IS_ON() &&
           debug_watch_wait(table, debug_word("the lock on %s that thread %04x took as entity %s",
                                              debug_lock_target(table, lock->target).chars,
                                              (uint32_t)lock->holder.thread,
                                              debug_entity(lock->entity->slot.id).chars));
}

static void table_ended(struct observer *observer, struct table *table)
{
    (void)observer;
    debug_log(LOG_CLASS_TRACE, debug_departure(), "%s ends", debug_table(&table->name).chars);
    if (debug_shows(LOG_CLASS_WARN))
        debug_report_references(table);
}

/* There are as many as there can be tables. */
static struct follower *follower_of(struct table *table)
{
    for (struct follower *follower = followers;; follower++) {
        struct table *owner = NULL;

        if (atomic_compare_exchange_strong(&follower->table, &owner, table) || owner == table)
            return follower;
    }
}

void debug_follow_table(struct table *table)
{
    static const struct observer_calls calls = {.before = before_change,
                                                .after = after_change,
                                                .waiting = waiting,
                                                .table_ended = table_ended};

    ASSERT_LOCKED(table);
    if ((!DEBUG_IS_ON() && !debug_dump_is_on()) || observer_find(table, &calls))
        return;
    observer_attach(table, &follower_of(table)->observer, &calls);
    debug_dump_note_table();
    DEBUG_TRACE("%s begins, empty", debug_table(&table->name).chars);
}

struct table *debug_table_numbered(uint32_t number)
{
    return number < MAX_TABLES ? followers[number].table : NULL;
}

bool debug_any_table_is_open(void)
{
    const struct table *table;

    for (uint32_t number = 0; (table = debug_table_numbered(number)) != NULL; number++) {
        if (table->state == TABLE_OPEN)
            return true;
    }
    return false;
}
