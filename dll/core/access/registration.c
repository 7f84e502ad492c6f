#include "core/access/registration.h"

#include "core/access/cursor.h"
#include "core/access/lock.h"
#include "core/base/callout.h"
#include "core/base/unload.h"
#include "core/events/route_change.h"
#include "core/events/subscription.h"
#include "core/events/workers.h"
#include "core/table/hop.h"
#include "core/table/observer.h"
#include "core/table/opaque.h"
#include "core/table/route_list.h"

static int32_t order_by_id(const struct tree_node *a, const struct tree_node *b)
{
    return order_numbers(CONST_CONTAINER_OF(a, struct entity_key, node)->id,
                         CONST_CONTAINER_OF(b, struct entity_key, node)->id);
}

static struct tree *tree_of(struct table *table, const struct entity *entity)
{
    return entity->imported ? &table->imported_by_id : &table->entities_by_id;
}

static void join(struct table *table, struct entity *entity, const struct registration *request)
{
    entity->pins = 1;
    entity->protocol = request->protocol;
    entity->key.id = request->id;
    entity->serial = ++table->registrations;
    entity->listener = request->listener;
    entity->method_count = request->method_count;
    for (uint32_t i = 0; i < request->method_count; i++)
        entity->methods[i] = request->methods[i];
    entity->hops.order = hop_order;
    list_init(&entity->cursors);
    list_init(&entity->route_lists);
    list_init(&entity->locks);
    list_init(&entity->due_callbacks);

    if (request->wants_opaque_slot)
        opaque_take_slot(table, entity);
    tree_insert(tree_of(table, entity), &entity->key.node);
    list_append(&table->entities, &entity->in_table);
    if (entity->listener.callback)
        list_append(&table->listeners, &entity->in_listeners);
}

static enum status admit(struct table *table, const struct registration *request,
                         struct entity **admitted)
{
    const struct entity_key key = {.id = request->id};

    table->entities_by_id.order = order_by_id;
    if (tree_find(&table->entities_by_id, &key.node))
        return STATUS_DUPLICATE;
    if (request->wants_opaque_slot && !opaque_slot_is_free(table))
        return STATUS_LIMIT;

    struct entity *entity = slab_alloc(&table->slabs[KIND_ENTITY], sizeof *entity);

    if (!entity)
        return STATUS_OUT_OF_MEMORY;
    if (request->method_count > 0) {
        entity->methods = os_alloc(request->method_count * sizeof *entity->methods);
        if (!entity->methods) {
            entity_collect(table, entity);
            return STATUS_OUT_OF_MEMORY;
        }
    }
    join(table, entity, request);
    *admitted = entity;
    return STATUS_OK;
}

enum status entity_register(struct table *table, const struct registration *request,
                            struct entity **registered)
{
    const enum status status = admit(table, request, registered);

    ASSERT_LOCKED(table);
    if (!table_has_clients(table))
        table_close(table);
    return status;
}

struct entity *entity_register_imported(struct table *table, uint64_t id, uint32_t protocol)
{
    struct entity *entity = slab_alloc(&table->slabs[KIND_ENTITY], sizeof *entity);

    ASSERT_LOCKED(table);
    if (!entity)
        return NULL;
    table->imported_by_id.order = order_by_id;
    entity->imported = true;
    join(table, entity, &(struct registration){.id = id, .protocol = protocol});
    return entity;
}

struct entity *entity_find_imported(const struct table *table, uint64_t id)
{
    const struct entity_key key = {.id = id};
    struct tree_node *node = tree_find(&table->imported_by_id, &key.node);

    ASSERT_LOCKED(table);
    return node ? CONTAINER_OF(node, struct entity, key.node) : NULL;
}

struct entity_record entity_identity(const struct table *table, const struct entity *entity)
{
    return (struct entity_record){table->name.instance, table->name.family, entity->key.id};
}

/* Tells each listener whose serial is at most `last_serial`. The subject must be pinned. */
static void tell_listeners(struct table *table, enum event_type type, const struct entity *subject,
                           uint64_t last_serial)
{
    uint64_t told_serial = 0;

    for (struct link *at = table->listeners.next; at != &table->listeners;) {
        struct entity *listener = CONTAINER_OF(at, struct entity, in_listeners);

        if (listener->serial > last_serial)
            break;
        if (listener->serial <= told_serial) {
            at = at->next;
            continue;
        }

        /* Each gets a copy of its own to scribble on. */
        struct entity_record identity = entity_identity(table, subject);

        told_serial = listener->serial;
        listener->pins++;
        event_deliver(table, listener, type, slot_handle(&subject->slot), (uintptr_t)&identity);
        /* If it left meanwhile, the serial finds the place again. */
        at = link_is_listed(at) ? at->next : table->listeners.next;
        entity_unpin(table, listener);
    }
}

void entity_announce(struct table *table, struct entity *entity)
{
    ASSERT_LOCKED(table);
    entity->pins++;
    tell_listeners(table, EVENT_REGISTERED, entity, entity->serial - 1);
    entity_unpin(table, entity);
}

static void stop_callouts(struct table *table, struct entity *entity)
{
    entity->state = ENTITY_LEAVING;
    list_remove(&entity->in_listeners);
    list_remove(&entity->in_ready);
    /* Its callbacks may be waiting for its locks, and callers for its methods. */
    locks_drop_all(table, entity);
    monitor_wake(&table->monitor);
    callouts_await(&table->monitor, (struct callout_subject){.client = entity->serial});
    entity->state = ENTITY_GONE;
    locks_drop_all(table, entity);
}

struct route *route_drain_next(struct table *table, const struct entity *owner,
                               struct route_drain *drain)
{
    ASSERT_LOCKED(table);
    table_pace(table, &drain->steps);
    for (object_id id; (id = id_set_pick(&owner->routes, &drain->position)) != 0;) {
        if (route_at(id)->state == ROUTE_HELD)
            drain->position++;
        /* Leaving cannot fail, so it goes ahead where waiting would deadlock. */
        else if (lock_await_dest(table, route_dest(route_at(id))) != STATUS_AGAIN)
            return route_at(id);
    }
    return NULL;
}

static void end_possessions(struct table *table, struct entity *entity)
{
    struct route_drain drain = {0};

    cursors_delete_all(table, entity);
    subscriptions_end_all(table, entity);
    for (struct route *route; (route = route_drain_next(table, entity, &drain)) != NULL;)
        route_delete(table, route);
    id_set_clear(&entity->routes);
    route_lists_delete_all(table, entity);
    hops_delete_all(table, entity);
    opaque_return_slot(table, entity);
    os_free(entity->methods);
    entity->methods = NULL;
}

void entity_deregister(struct table *table, struct entity *entity)
{
    ASSERT_LOCKED(table);
    assert(entity->state == ENTITY_ACTIVE);
    stop_callouts(table, entity);
    end_possessions(table, entity);
    tree_remove(tree_of(table, entity), &entity->key.node);
    list_remove(&entity->in_table);
    if (!entity->imported && !table_has_clients(table))
        table_close(table);
    tell_listeners(table, EVENT_DEREGISTERED, entity, table->registrations);
    entity_unpin(table, entity);
}

/* No thread of ours runs, or the library would not be unloading: so no timer is armed either. */
void registrations_abandon(void)
{
    struct table *table;

    for (uint32_t number = 0; (table = table_numbered(number)) != NULL; number++) {
        os_lock_acquire(&table->monitor.lock);
        observers_dismiss(table);
        for (struct link *at = table->entities.next; at != &table->entities; at = at->next)
            locks_drop_all(table, CONTAINER_OF(at, struct entity, in_table));
        for (struct link *at = table->entities.next; at != &table->entities; at = at->next)
            end_possessions(table, CONTAINER_OF(at, struct entity, in_table));
        os_lock_release(&table->monitor.lock);
    }
    unload_hooks_run();
    tables_destroy();
}
