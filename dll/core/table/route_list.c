#include "core/table/route_list.h"

struct list_member {
    struct slot slot;
    struct list_entry entry;
};

struct route_list *route_list_create(struct table *table, struct entity *owner)
{
    struct route_list *list = slab_alloc(&table->slabs[KIND_ROUTE_LIST], sizeof *list);

    ASSERT_LOCKED(table);
    if (list) {
        list->owner = owner->slot.id;
        list_init(&list->entries);
        list_append(&owner->route_lists, &list->in_owner);
    }
    return list;
}

void route_list_delete(struct table *table, struct route_list *list)
{
    struct entity *owner = entity_at(list->owner);
    uint32_t steps = 0;

    ASSERT_LOCKED(table);
    /* Nothing can name it or add to it from now on, so other threads may have their turns. */
    list_remove(&list->in_owner);
    list->ending = true;
    owner->pins++;
    for (; !list_is_empty(&list->entries); table_pace(table, &steps)) {
        struct list_entry *entry = CONTAINER_OF(list->entries.next, struct list_entry, link);

        if (entry->route)
            route_list_move(table, NULL, route_at(entry->route));
        else
            list_remove(&entry->link);
    }
    slab_free(&table->slabs[KIND_ROUTE_LIST], &list->slot);
    entity_unpin(table, owner);
}

void route_lists_delete_all(struct table *table, struct entity *owner)
{
    ASSERT_LOCKED(table);
    while (!list_is_empty(&owner->route_lists))
        route_list_delete(table,
                          CONTAINER_OF(owner->route_lists.next, struct route_list, in_owner));
}

bool route_list_reserve(struct table *table, struct route *route)
{
    struct route_extra *extra = route_make_extra(table, route);

    ASSERT_LOCKED(table);
    return extra && slab_part(&table->slabs[KIND_LIST_MEMBER], &extra->list_member,
                              sizeof(struct list_member));
}

void route_list_move(struct table *table, struct route_list *list, struct route *route)
{
    struct route_extra *extra = route_extra(route);

    ASSERT_LOCKED(table);
    if (!extra || !extra->list_member)
        return;

    struct list_entry *entry = &((struct list_member *)object_at(extra->list_member))->entry;

    if (list && entry->list == list->slot.id)
        return;
    list_remove(&entry->link);
    if (list) {
        entry->list = list->slot.id;
        entry->route = route_id(route);
        list_append(&list->entries, &entry->link);
    } else {
        slab_free_part(&table->slabs[KIND_LIST_MEMBER], &extra->list_member);
    }
}

void route_list_place_bookmark(struct route_list *list, struct list_entry *bookmark)
{
    bookmark->list = list->slot.id;
    list_insert_after(&list->entries, &bookmark->link);
}

struct route *route_list_advance(struct list_entry *bookmark)
{
    if (!link_is_listed(&bookmark->link))
        return NULL;

    const struct route_list *list = object_at(bookmark->list);

    for (struct link *at = bookmark->link.next; at != &list->entries && !list->ending;
         at = at->next) {
        const object_id route = CONTAINER_OF(at, struct list_entry, link)->route;

        if (route) {
            list_remove(&bookmark->link);
            list_insert_after(at, &bookmark->link);
            return route_at(route);
        }
    }
    return NULL;
}
