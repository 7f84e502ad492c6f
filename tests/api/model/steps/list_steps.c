#include "api/model/steps.h"

enum {
    MOST_LISTS = 6,
    MOST_INSERTED = 6,
};

void step_create_list(void)
{
    struct entity *caller = any_caller();
    HANDLE handle = NULL;

    if (model.counts[LIST] == MOST_LISTS)
        return;
    SAY("RtmCreateRouteList(%s)", caller->is.name);
    SUCCEEDS(RtmCreateRouteList(caller->is.handle, &handle));
    object_new(LIST, caller, handle, roll());
}

void step_insert_in_list(void)
{
    struct list *list = (struct list *)any_live(LIST, NULL);
    struct route *routes[MOST_INSERTED];
    HANDLE handles[MOST_INSERTED];
    uint32_t count = 0;

    if (!list)
        return;

    const struct entity *caller = caller_for(&list->is);

    if (one_in(5))
        list = NULL;

    bool valid = !list || list->is.owner == caller;

    SAY("RtmInsertInRouteList(%s, %s) of", caller->is.name, name_of(list));
    for (uint32_t tries = below(MOST_INSERTED + 1); tries > 0; tries--) {
        struct object *route = one_in(20) ? any_object(ROUTE, NULL) : any_live(ROUTE, caller);

        if (!route)
            continue;
        SAY("  %s", route->name);
        valid = valid && route->live && route->owner == caller;
        routes[count] = (struct route *)route;
        handles[count++] = route->handle;
    }
    if (!GIVES(valid ? NO_ERROR : ERROR_INVALID_HANDLE,
               RtmInsertInRouteList(caller->is.handle, handle_of(list), count, handles)))
        return;
    for (uint32_t i = 0; i < count; i++)
        route_move(routes[i], list);
}

void step_delete_list(void)
{
    struct list *list = (struct list *)any_live(LIST, NULL);

    if (!list)
        return;

    const struct entity *caller = caller_for(&list->is);

    SAY("RtmDeleteRouteList(%s, %s)", caller->is.name, list->is.name);
    if (!GIVES(list->is.owner == caller ? NO_ERROR : ERROR_INVALID_HANDLE,
               RtmDeleteRouteList(caller->is.handle, list->is.handle)))
        return;
    list->is.live = false;
    for (uint32_t i = 0; i < model.counts[ROUTE]; i++) {
        if (route_at(i)->list == list)
            route_move(route_at(i), NULL);
    }
}
