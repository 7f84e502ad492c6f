#include "rtm/mirror/mirror.h"

#include <rtmimport.h>

#include "lib/debug/channel.h"
#include "rtm/debug/tables.h"
#include "rtm/mirror/session.h"
#include "rtm/mirror/standby.h"

#define ROUTER_MANAGER_ID ((uint64_t)RTM_ROUTER_MANAGER_INSTANCE << 32 | PROTOCOL_LOCAL)

static struct session *session_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct session, observer) : NULL;
}

static void wake_for_news(struct session *session, bool was_empty)
{
    if (was_empty && !outbox_is_empty(&session->outbox))
        session_wake_writer(session);
}

static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    (void)table;
    outbox_before_change(&session_of(observer)->outbox, dest);
}

static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         struct route *changed)
{
    struct session *session = session_of(observer);
    const bool was_empty = outbox_is_empty(&session->outbox);

    outbox_after_change(&session->outbox, table, dest, changed);
    wake_for_news(session, was_empty);
}

static void hop_changed(struct observer *observer, struct table *table, struct hop *hop)
{
    struct session *session = session_of(observer);
    const bool was_empty = outbox_is_empty(&session->outbox);

    (void)table;
    outbox_hop_changed(&session->outbox, hop);
    wake_for_news(session, was_empty);
}

static void table_closed(struct observer *observer, struct table *table)
{
    (void)table;
    session_close(session_of(observer));
}

static void table_ended(struct observer *observer, struct table *table)
{
    (void)table;
    session_release(session_of(observer));
}

static const struct observer_calls calls = {
    .before = before_change,
    .after = after_change,
    .hop_changed = hop_changed,
    .table_closed = table_closed,
    .table_ended = table_ended,
};

/* The API's number for the family of each table that has opened without a run; else 0. */
static _Atomic uint16_t families_without_run[FAMILY_COUNT];

static void join_late(struct os_thread_task *task);

static bool begin_search(const struct table *table, struct wire_search *search)
{
    static struct os_thread_task joiner = {join_late};

    if (wire_search_begin(search))
        return true;
    families_without_run[family_of_table(table)] = table->name.family;
    standby_await_run(&joiner);
    /* A run may have started meanwhile, and found nobody to call. */
    return wire_search_begin(search);
}

/* For a table without a session. False if memory ran out. */
static bool attach_if_in_run(struct table *table, bool for_router_manager)
{
    struct wire_search search;

    if (!begin_search(table, &search))
        return true;

    struct session *session = os_pages_alloc(sizeof *session);

    if (!session || !session_init(session, table, &search, for_router_manager)) {
        os_pages_free(session, sizeof *session);
        return false;
    }
    observer_attach(table, &session->observer, &calls);
    /* The channel and the snapshots are to see the first import too. */
    debug_follow_table(table);
    return true;
}

static bool has_router_manager(const struct table *table)
{
    for (struct link *at = table->entities.next; at != &table->entities; at = at->next) {
        if (CONTAINER_OF(at, struct entity, in_table)->key.id == ROUTER_MANAGER_ID)
            return true;
    }
    return false;
}

/* For a table that has clients and routes. Steps out. False if memory ran out. */
static bool attach_late(struct table *table)
{
    if (!attach_if_in_run(table, has_router_manager(table)))
        return false;

    struct session *session = session_of(observer_find(table, &calls));

    return !session || session_start_late(session);
}

static void join_late(struct os_thread_task *task)
{
    (void)task;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct table *table = table_lock_by_name(&(struct table_name){
            .family = families_without_run[family], .address_size = address_size(family)});

        if (!table)
            continue;
        if (!observer_find(table, &calls) && !attach_late(table))
            debug_log(LOG_CLASS_ERR, "mirror", "out of memory: routes will not reach the kernel");
        table_unlock(table);
    }
}

enum status mirror_open_table(const struct table_name *name, const struct registration *request,
                              struct table **opened)
{
    if (name->instance != 0)
        return table_open(name, opened);
    for (;;) {
        const enum status status = table_open(name, opened);

        if (status != STATUS_OK)
            return status;

        struct table *table = *opened;
        const bool is_new = !table_has_clients(table) && !observer_find(table, &calls);
        const bool attached = !is_new || attach_if_in_run(table, request->id == ROUTER_MANAGER_ID);
        struct session *session = session_of(observer_find(table, &calls));
        const bool ready = session ? session_prepare(session) : attached;

        /* Another thread may have come and gone meanwhile, and closed it. */
        if (ready && table->state == TABLE_OPEN)
            return STATUS_OK;
        if (table->state == TABLE_OPEN && !table_has_clients(table) &&
            !(session && session->phase == SESSION_FIRST_IMPORT))
            table_close(table);
        table_unlock(table);
        if (!ready)
            return STATUS_OUT_OF_MEMORY;
    }
}
