/* Which objects there are, and how long each lasts. */
#include <stdio.h>
#include <stdlib.h>

#include "api/model/model.h"
#include "api/model/trace.h"

struct model model;

static const struct {
    const char *name;
    size_t size;
} kinds[KINDS] = {
    [ENTITY] = {"entity", sizeof(struct entity)},
    [DEST] = {"dest", sizeof(struct dest)},
    [ROUTE] = {"route", sizeof(struct route)},
    [HOP] = {"hop", sizeof(struct hop)},
    [LIST] = {"list", sizeof(struct list)},
    [CURSOR] = {"enum", sizeof(struct cursor)},
    [SUBSCRIPTION] = {"subscription", sizeof(struct subscription)},
};

struct object *object_new(enum kind kind, struct entity *owner, HANDLE handle, uint64_t tag)
{
    HOLDS((uintptr_t)handle >= 0x10000);
    for (enum kind other = 0; other < KINDS; other++)
        HOLDS(!object_with(other, handle) && handle != model.stale[other]);

    struct object *object = calloc(1, kinds[kind].size);

    HOLDS(object && model.counts[kind] < MAX_OF_A_KIND);
    *object = (struct object){kind, handle, owner, .live = kind != DEST, .tag = tag};
    snprintf(object->name, sizeof object->name, "%s%u", kinds[kind].name, ++model.made[kind]);
    model.objects[kind][model.counts[kind]++] = object;
    if (kind != DEST)
        SAY("  that is %s", object->name);
    return object;
}

struct object *object_with(enum kind kind, const void *handle)
{
    for (uint32_t i = 0; i < model.counts[kind]; i++) {
        if (model.objects[kind][i]->handle == handle)
            return model.objects[kind][i];
    }
    return NULL;
}

HANDLE handle_of(const void *object)
{
    return object ? ((const struct object *)object)->handle : NULL;
}

const char *name_of(const void *object)
{
    return object ? ((const struct object *)object)->name : "NULL";
}

struct object *object_at(enum kind kind, uint32_t index)
{
    return index < model.counts[kind] ? model.objects[kind][index] : NULL;
}

struct entity *entity_at(uint32_t index)
{
    return (struct entity *)object_at(ENTITY, index);
}

struct dest *dest_at(uint32_t index)
{
    return (struct dest *)object_at(DEST, index);
}

struct route *route_at(uint32_t index)
{
    return (struct route *)object_at(ROUTE, index);
}

struct hop *hop_at(uint32_t index)
{
    return (struct hop *)object_at(HOP, index);
}

struct subscription *subscription_at(uint32_t index)
{
    return (struct subscription *)object_at(SUBSCRIPTION, index);
}

uint32_t live_count(enum kind kind)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < model.counts[kind]; i++)
        count += model.objects[kind][i]->live;
    return count;
}

struct entity *witness(void)
{
    for (uint32_t i = 0; i < model.counts[ENTITY]; i++) {
        if (entity_at(i)->is.live)
            return entity_at(i);
    }
    return NULL;
}

static void keep(struct object *object)
{
    if (!object || object->needed)
        return;
    object->needed = true;
    keep((struct object *)object->owner);
    if (object->kind == HOP)
        keep((struct object *)((struct hop *)object)->remote);
    if (object->kind == ROUTE) {
        struct route *route = (struct route *)object;

        keep(&route->dest->is);
        keep((struct object *)route->values.neighbour);
        for (uint32_t i = 0; i < route->values.hop_count; i++)
            keep(&route->values.hops[i]->is);
    }
}

static bool stays_by_itself(const struct object *object)
{
    const struct dest *dest = (const struct dest *)object;

    if (object->live || object->references > 0)
        return true;
    if (object->kind == ROUTE)
        return is_held((const struct route *)object);
    if (object->kind == HOP)
        return ((const struct hop *)object)->shared_locks > 0;
    return object->kind == DEST && (dest->lock_count > 0 || dest->marks || dest->pending);
}

static void drop(struct object *object, HANDLE caller)
{
    if (caller && RtmReferenceHandles(caller, 1, &object->handle) != ERROR_INVALID_HANDLE)
        fail("nothing keeps %s, but its handle still works", object->name);
    model.stale[object->kind] = object->handle;
    free(object);
}

void model_collect(void)
{
    HANDLE caller = handle_of(witness());

    /* A table goes with its last entity, whatever is referenced. */
    for (enum kind kind = 0; caller && kind < KINDS; kind++) {
        for (uint32_t i = 0; i < model.counts[kind]; i++) {
            if (stays_by_itself(model.objects[kind][i]))
                keep(model.objects[kind][i]);
        }
    }
    for (enum kind kind = 0; kind < KINDS; kind++) {
        uint32_t kept = 0;

        for (uint32_t i = 0; i < model.counts[kind]; i++) {
            struct object *object = model.objects[kind][i];

            if (object->needed) {
                object->needed = false;
                model.objects[kind][kept++] = object;
            } else {
                drop(object, caller);
            }
        }
        model.counts[kind] = kept;
    }
}
