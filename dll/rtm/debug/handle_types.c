/* Arguments that are handles, arrays of them, or places for them. `detail` is their kind. */
#include "core/access/cursor.h"
#include "core/events/subscription.h"
#include "rtm/debug/types.h"

enum {
    HANDLES_SHOWN = 4,
};

static void show_handle(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%s", debug_handle(argument->call->table, argument->value).chars);
}

static bool peek_handle(object_handle *handle, const struct debug_argument *array, uint32_t index)
{
    return os_peek(handle, array->value + (uintptr_t)index * sizeof *handle, sizeof *handle);
}

static void show_some(struct debug_text *line, const struct debug_argument *array, uint32_t count)
{
    object_handle handle;

    if (count > 0 && !peek_handle(&handle, array, 0)) {
        debug_show_pointer(line, array);
        return;
    }
    debug_add(line, "[");
    for (uint32_t i = 0; i < count && i < HANDLES_SHOWN && peek_handle(&handle, array, i); i++)
        debug_add(line, "%s%s", i > 0 ? " " : "", debug_handle(array->call->table, handle).chars);
    debug_add(line, count > HANDLES_SHOWN ? " ...]" : "]");
}

uint32_t debug_item_count(const struct debug_argument *array)
{
    const struct debug_argument *before = array - 1;
    uint32_t count = (uint32_t)before->value;

    return before->type == &arg_number || os_peek(&count, before->value, sizeof count) ? count : 0;
}

void debug_show_handles(struct debug_text *line, const struct debug_argument *array)
{
    show_some(line, array, debug_item_count(array));
}

static void show_handle_at(struct debug_text *line, const struct debug_argument *argument)
{
    show_some(line, argument, 1);
}

void *debug_check_handle(struct debug_call *call, const char *name, enum object_kind kind,
                         object_handle handle)
{
    void *object = debug_resolve(call->table, kind, handle);

    if (!object)
        debug_finding(call, STATUS_BAD_HANDLE, "%s %s", name,
                      debug_handle_fault(call->table, kind, handle).chars);
    return object;
}

bool debug_check_owner(struct debug_call *call, const char *name, object_handle handle,
                       object_id owner, enum status otherwise)
{
    if (owner == call->caller->slot.id)
        return true;
    debug_finding(call, otherwise, "%s %s belongs to another entity, %s, not to the caller, %s",
                  name, debug_handle(call->table, handle).chars, debug_entity(owner).chars,
                  debug_entity(call->caller->slot.id).chars);
    return false;
}

static void *resolve(const struct debug_argument *argument)
{
    return debug_check_handle(argument->call, argument->name, argument->type->detail,
                              argument->value);
}

static void check_valid(const struct debug_argument *argument)
{
    resolve(argument);
}

static void check_valid_or_null(const struct debug_argument *argument)
{
    if (argument->value)
        resolve(argument);
}

static void check_registration(const struct debug_argument *argument)
{
    const struct entity *entity = resolve(argument);

    if (entity && entity->state != ENTITY_ACTIVE)
        debug_finding(argument->call, STATUS_DELETED_OBJECT, "%s %s was already deregistered",
                      argument->name, debug_handle(argument->call->table, argument->value).chars);
    if (entity && entity->state != ENTITY_GONE)
        argument->call->caller = entity;
}

static object_id owner_of(enum object_kind kind, const void *object)
{
    switch (kind) {
    case KIND_ROUTE:
        return ((const struct route *)object)->owner;
    case KIND_HOP:
        return ((const struct hop *)object)->owner;
    case KIND_CURSOR:
        return ((const struct cursor *)object)->owner;
    case KIND_ROUTE_LIST:
        return ((const struct route_list *)object)->owner;
    default:
        return ((const struct subscription *)object)->owner;
    }
}

static void check_own(const struct debug_argument *argument)
{
    const enum object_kind kind = argument->type->detail;
    const void *object = resolve(argument);

    if (object)
        debug_check_owner(argument->call, argument->name, argument->value, owner_of(kind, object),
                          kind <= KIND_HOP ? STATUS_NOT_OWNER : STATUS_FOREIGN_HANDLE);
}

static void check_own_or_null(const struct debug_argument *argument)
{
    if (argument->value)
        check_own(argument);
}

static void check_cursor(const struct debug_argument *argument)
{
    static const struct {
        const struct debug_type *type;
        const char *items;
        const char *export;
    } sorts[] = {
        [CURSOR_DESTS] = {&arg_dest_cursor, "destinations", "RtmGetEnumDests"},
        [CURSOR_ROUTES] = {&arg_route_cursor, "routes", "RtmGetEnumRoutes"},
        [CURSOR_HOPS] = {&arg_hop_cursor, "next hops", "RtmGetEnumNextHops"},
        [CURSOR_LIST] = {&arg_list_cursor, "a route list", "RtmGetListEnumRoutes"},
    };
    struct debug_call *call = argument->call;
    const struct cursor *cursor = debug_resolve(call->table, KIND_CURSOR, argument->value);

    check_own(argument);
    if (cursor && sorts[cursor->kind].type != argument->type)
        debug_finding(call, STATUS_BAD_HANDLE, "%s %s enumerates %s, and is read with %s",
                      argument->name, debug_handle(call->table, argument->value).chars,
                      sorts[cursor->kind].items, sorts[cursor->kind].export);
}

/* An add's in/out variable counts as NULL unless it names an object. */
static void check_variable(const struct debug_argument *argument)
{
    const enum object_kind kind = argument->type->detail;
    object_handle handle;

    if (!peek_handle(&handle, argument, 0))
        return;

    const void *object = debug_resolve(argument->call->table, kind, handle);

    if (object)
        debug_check_owner(argument->call, debug_word("*%s", argument->name).chars, handle,
                          owner_of(kind, object), STATUS_NOT_OWNER);
}

bool debug_check_array(const struct debug_argument *array)
{
    if (array->value || debug_item_count(array) == 0)
        return true;
    debug_finding(array->call, STATUS_NULL_POINTER, "%s is NULL, though %s is %u", array->name,
                  array[-1].name, debug_item_count(array));
    return false;
}

static bool check_item(const struct debug_argument *array, uint32_t index, object_handle handle)
{
    struct debug_call *call = array->call;
    const bool for_list = array->type == &arg_listable_routes;
    const void *object = debug_resolve(call->table, array->type->detail, handle);
    const struct route *route = object;

    if (object &&
        (!for_list || (route->owner == call->caller->slot.id && route->state == ROUTE_LIVE)))
        return true;

    const struct debug_word name = debug_word("%s[%u]", array->name, index);

    if (!object)
        debug_check_handle(call, name.chars, array->type->detail, handle);
    else if (debug_check_owner(call, name.chars, handle, route->owner, STATUS_FOREIGN_HANDLE))
        debug_finding(call, STATUS_DELETED_OBJECT, "%s %s was deleted, or has expired", name.chars,
                      debug_handle(call->table, handle).chars);
    return false;
}

static void check_items(const struct debug_argument *array)
{
    const uint32_t count = debug_check_array(array) ? debug_item_count(array) : 0;
    object_handle handle;

    for (uint32_t i = 0; i < count; i++) {
        if (!peek_handle(&handle, array, i) || !check_item(array, i, handle))
            break;
    }
}

#define HANDLE_OF(kind, check)                                    \
    {                                                             \
        .show = show_handle, .examine = (check), .detail = (kind) \
    }
#define ARRAY_OF(kind)                                                       \
    {                                                                        \
        .show = debug_show_handles, .examine = check_items, .detail = (kind) \
    }
#define VARIABLE_OF(kind)                                                                 \
    {                                                                                     \
        .show = show_handle_at, .show_output = show_handle_at, .examine = check_variable, \
        .detail = (kind)                                                                  \
    }

const struct debug_type arg_registration = {.show = show_handle,
                                            .examine = check_registration,
                                            .detail = KIND_ENTITY,
                                            .leads_to_table = true};
const struct debug_type arg_entity = HANDLE_OF(KIND_ENTITY, check_valid);
const struct debug_type arg_dest = HANDLE_OF(KIND_DEST, check_valid);
const struct debug_type arg_optional_dest = HANDLE_OF(KIND_DEST, check_valid_or_null);
const struct debug_type arg_route = HANDLE_OF(KIND_ROUTE, check_valid);
const struct debug_type arg_own_route = HANDLE_OF(KIND_ROUTE, check_own);
const struct debug_type arg_hop = HANDLE_OF(KIND_HOP, check_valid);
const struct debug_type arg_own_hop = HANDLE_OF(KIND_HOP, check_own);
const struct debug_type arg_optional_own_hop = HANDLE_OF(KIND_HOP, check_own_or_null);
const struct debug_type arg_subscription = HANDLE_OF(KIND_SUBSCRIPTION, check_own);
const struct debug_type arg_list = HANDLE_OF(KIND_ROUTE_LIST, check_own);
const struct debug_type arg_optional_list = HANDLE_OF(KIND_ROUTE_LIST, check_own_or_null);
const struct debug_type arg_cursor = HANDLE_OF(KIND_CURSOR, check_own);
const struct debug_type arg_dest_cursor = HANDLE_OF(KIND_CURSOR, check_cursor);
const struct debug_type arg_route_cursor = HANDLE_OF(KIND_CURSOR, check_cursor);
const struct debug_type arg_hop_cursor = HANDLE_OF(KIND_CURSOR, check_cursor);
const struct debug_type arg_list_cursor = HANDLE_OF(KIND_CURSOR, check_cursor);

const struct debug_type arg_route_variable = VARIABLE_OF(KIND_ROUTE);
const struct debug_type arg_hop_variable = VARIABLE_OF(KIND_HOP);

const struct debug_type arg_dests = ARRAY_OF(KIND_DEST);
const struct debug_type arg_listable_routes = ARRAY_OF(KIND_ROUTE);
const struct debug_type arg_counted_handles = ARRAY_OF(KIND_COUNTED);

const struct debug_type arg_new_handle = {
    .show = debug_show_pointer, .show_output = show_handle_at, .required = true};
const struct debug_type arg_optional_new_handle = {.show = debug_show_pointer,
                                                   .show_output = show_handle_at};
const struct debug_type arg_new_handles = {
    .show = debug_show_pointer, .show_output = debug_show_handles, .required = true};
const struct debug_type arg_optional_new_handles = {.show = debug_show_pointer,
                                                    .show_output = debug_show_handles};
