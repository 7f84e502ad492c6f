#include "core/table/references.h"

#include "core/table/dest.h"
#include "core/table/hop.h"

/* The kind that a handle has if it is valid at all; a part's kind if it cannot be. */
static enum object_kind kind_of(object_handle handle)
{
    const struct slab *slab = slab_of(handle);

    if (handle & ID_TWIN)
        return KIND_ROUTE;
    return slab ? slab->kind : KIND_FIRST_PART;
}

/* Whether each is above 0 and far from being stuck at the top. */
static bool refs_are_exact(uint32_t a, uint32_t b, uint32_t c)
{
    return ((a - 1) | (b - 1) | (c - 1)) <= INT32_MAX;
}

static uint32_t *refs_of(enum object_kind kind, void *object)
{
    switch (kind) {
    case KIND_ENTITY:
        return &((struct entity *)object)->refs;
    case KIND_DEST:
        return &((struct dest *)object)->refs;
    case KIND_ROUTE:
        return &((struct route *)object)->refs;
    case KIND_HOP:
        return &((struct hop *)object)->refs;
    default:
        return NULL;
    }
}

/* Whether the table would keep the object, though no client referred to it. */
static bool is_pinned(enum object_kind kind, const void *object)
{
    if (kind == KIND_ENTITY)
        return ((const struct entity *)object)->pins > 0;
    if (kind == KIND_DEST)
        return ((const struct dest *)object)->pins > 0;
    return kind == KIND_ROUTE && ((const struct route *)object)->state != ROUTE_DELETED;
}

static void collect(struct table *table, enum object_kind kind, void *object)
{
    if (kind == KIND_ENTITY)
        entity_collect(table, object);
    else if (kind == KIND_DEST)
        dest_collect(table, object);
    else if (kind == KIND_ROUTE)
        route_collect(table, object);
    else if (kind == KIND_HOP)
        hop_collect(table, object);
}

uint32_t *references_to(const struct table *table, object_handle handle)
{
    void *object = object_resolve(table, kind_of(handle), handle);

    return object ? refs_of(kind_of(handle), object) : NULL;
}

bool reference_release(struct table *table, enum object_kind kind, object_handle handle)
{
    void *object = object_resolve(table, kind, handle);

    if (!object)
        return false;
    /* Beside lenders, the reference may be on loan, and nothing may be freed. */
    if (unlikely(table->enlisted) && (*refs_of(kind, object) == 0 || !is_pinned(kind, object)))
        os_lock_recall_readers(&table->monitor.lock);
    if (!refs_drop(refs_of(kind, object)))
        return false;
    collect(table, kind, object);
    return true;
}

bool references_release_usual(const struct table *table, object_handle dest_handle,
                              object_handle route_handle, object_handle owner_handle)
{
    struct dest *dest = table_resolve(table, KIND_DEST, dest_handle);

    ASSERT_LOCKED(table);
    if (unlikely(!dest))
        return false;

    struct route *route = &dest->inner_route;

    if (unlikely(route_handle != (dest_handle | ID_TWIN))) {
        struct further_route *further = table_resolve(table, KIND_ROUTE, route_handle);

        if (!further || further->dest != dest->slot.id)
            return false;
        route = &further->route;
    }
    if (unlikely(route->state != ROUTE_LIVE))
        return false;

    struct entity *owner = entity_at(route->owner);

    if (unlikely(slot_handle(&owner->slot) != owner_handle ||
                 !refs_are_exact(dest->refs, route->refs, owner->refs)))
        return false;
    /* A live route pins the other two, so none of them is to be freed. */
    dest->refs--;
    route->refs--;
    owner->refs--;
    return true;
}

void reference_collect(struct table *table, object_handle handle)
{
    void *object = object_resolve(table, kind_of(handle), handle);

    if (object)
        collect(table, kind_of(handle), object);
}
