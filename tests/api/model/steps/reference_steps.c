/* References that are kept from one step to a later one. */
#include "api/model/steps.h"

enum {
    SEVERAL = 4,
};

uint32_t spare_references(const struct object *object)
{
    return object->references - (object->kind == DEST ? ((const struct dest *)object)->cursors : 0);
}

void release(const struct entity *caller, struct object *object)
{
    const DWORD result = object->references > 0 ? NO_ERROR : ERROR_INVALID_HANDLE;
    HANDLE entity = caller->is.handle;

    if (object->kind == ENTITY)
        GIVES(result, RtmReleaseEntities(entity, 1, &object->handle));
    else if (object->kind == ROUTE)
        GIVES(result, RtmReleaseRoutes(entity, 1, &object->handle));
    else if (object->kind == HOP)
        GIVES(result, RtmReleaseNextHops(entity, 1, &object->handle));
    else
        GIVES(result, RtmReleaseDestInfo(entity, &(RTM_DEST_INFO){.DestHandle = object->handle}));
    object->references -= result == NO_ERROR;
}

void receive(const struct entity *caller, struct object *object)
{
    object->references++;
    if (one_in(8))
        SAY("  keep the reference to %s", object->name);
    else
        release(caller, object);
}

static struct object *any_referable(void)
{
    return any_object(below(HOP + 1), NULL);
}

void step_reference(void)
{
    const struct entity *caller = any_caller();
    struct object *objects[] = {any_referable(), any_referable()};
    HANDLE stale = one_in(8) ? model.stale[below(KINDS)] : NULL;
    HANDLE handles[] = {handle_of(objects[0]), handle_of(objects[1]), stale};

    if (!objects[0] || !objects[1])
        return;
    SAY("RtmReferenceHandles(%s, %s, %s%s)", caller->is.name, objects[0]->name, objects[1]->name,
        stale ? ", a stale one" : "");
    if (GIVES(stale ? ERROR_INVALID_HANDLE : NO_ERROR,
              RtmReferenceHandles(caller->is.handle, stale ? 3 : 2, handles))) {
        objects[0]->references++;
        objects[1]->references++;
    }
}

/* Every reference to one object, and then one too many. */
void step_release(void)
{
    const struct entity *caller = any_caller();
    struct object *object = any_referable();

    if (!object)
        return;
    SAY("%s releases %s %u times", caller->is.name, object->name, spare_references(object));
    while (spare_references(object) > 0)
        release(caller, object);
    if (object->references == 0)
        release(caller, object);
}

/* A surplus release among them is reported, and the others take effect. */
void step_release_several(void)
{
    const struct entity *caller = any_caller();
    const enum kind kind = one_in(2) ? ROUTE : HOP;
    HANDLE handles[SEVERAL];
    DWORD result = NO_ERROR;

    if (model.counts[kind] == 0)
        return;
    SAY("RtmRelease%s(%s) of", kind == ROUTE ? "Routes" : "NextHops", caller->is.name);
    for (uint32_t i = 0; i < SEVERAL; i++) {
        struct object *object = any_object(kind, NULL);

        SAY("  %s", object->name);
        handles[i] = object->handle;
        if (object->references > 0)
            object->references--;
        else
            result = ERROR_INVALID_HANDLE;
    }
    if (kind == ROUTE)
        GIVES(result, RtmReleaseRoutes(caller->is.handle, SEVERAL, handles));
    else
        GIVES(result, RtmReleaseNextHops(caller->is.handle, SEVERAL, handles));
}
