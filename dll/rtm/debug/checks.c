/* What can be wrong with a call that changes no route or hop, beyond each argument by itself. */
#include "core/events/subscription.h"
#include "rtm/debug/types.h"

void debug_check_register(struct debug_call *call)
{
    RTM_ENTITY_INFO info;

    if (!os_peek(&info, call->arguments[0].value, sizeof info))
        return;
    if (info.AddressFamily != AF_INET && info.AddressFamily != AF_INET6)
        debug_finding(call, STATUS_BAD_FAMILY,
                      "RtmEntityInfo->AddressFamily is %u, neither AF_INET (%d) nor AF_INET6 (%d)",
                      info.AddressFamily, AF_INET, AF_INET6);
    /* Only the outcome can tell these. */
    if (!call->returned)
        return;
    debug_finding(call, STATUS_DUPLICATE_ENTITY,
                  "RtmEntityInfo->EntityId %s is already registered with instance %u of %s",
                  debug_entity_id(info.EntityId.EntityId).chars, info.RtmInstanceId,
                  debug_family(info.AddressFamily).chars);
    if (os_process_is_exiting())
        debug_finding(call, STATUS_LIMIT, "the process is exiting");
    debug_finding(call, STATUS_LIMIT,
                  "RtmEntityInfo names a new table, but the process has its limit of %d tables",
                  MAX_TABLES);
}

/* NULL unless the EntityHandle is still registered. */
static const struct entity *check_callee(struct debug_call *call)
{
    const object_handle handle = call->arguments[1].value;
    const struct entity *callee = debug_resolve(call->table, KIND_ENTITY, handle);

    if (!callee || callee->state == ENTITY_ACTIVE)
        return callee;
    debug_finding(call, STATUS_DELETED_OBJECT, "EntityHandle %s has deregistered",
                  debug_handle(call->table, handle).chars);
    return NULL;
}

void debug_check_get_methods(struct debug_call *call)
{
    check_callee(call);
    debug_check_array(&call->arguments[3]);
}

void debug_check_invoke(struct debug_call *call)
{
    const struct entity *callee = check_callee(call);
    RTM_ENTITY_METHOD_TYPE wanted;

    if (!callee || !os_peek(&wanted, call->arguments[2].value, sizeof wanted))
        return;
    if (callee->methods_blocked)
        debug_may_wait(
            call, debug_word("entity %s to resume its methods", debug_entity(callee->slot.id).chars)
                      .chars);
    for (uint32_t i = 0; i < callee->method_count; i++) {
        if ((wanted >> i & 1) && callee->methods[i])
            return;
    }
    debug_finding(call, STATUS_OK,
                  "Input->MethodType 0x%x names none of the %u methods of entity %s, so none ran",
                  (uint32_t)wanted, callee->method_count, debug_entity(callee->slot.id).chars);
}

void debug_check_block(struct debug_call *call)
{
    if (call->arguments[1].value)
        debug_finding(call, STATUS_OK,
                      "TargetHandle is ignored: methods are blocked or resumed for every target");
}

void debug_check_opaque(struct debug_call *call)
{
    if (!call->caller->opaque_slot_bit)
        debug_finding(
            call, STATUS_NOT_FOUND,
            "the caller has no opaque slot: it registered with ReserveOpaquePointer FALSE");
}

/* The address is the argument after the flags. */
static void check_extent(const struct debug_argument *flags, enum address_use use)
{
    const struct debug_argument *start = flags + 1;
    RTM_NET_ADDRESS address;

    if (flags->value & (RTM_ENUM_NEXT | RTM_ENUM_RANGE))
        debug_check_address(flags->call, start->name, start->value, use);
    else if (debug_peek_address(&address, start->value) && address.NumBits > 0 &&
             address.AddressFamily == flags->call->table->name.family)
        debug_finding(flags->call, STATUS_OK,
                      "%s %s is ignored, since EnumFlags has neither NEXT nor RANGE", start->name,
                      debug_net_address(&address).chars);
}

void debug_check_dest_enum(struct debug_call *call)
{
    check_extent(&call->arguments[2], ADDRESS_OF_DEST);
}

void debug_check_route_enum(struct debug_call *call)
{
    if (!call->arguments[1].value)
        check_extent(&call->arguments[3], ADDRESS_OF_DEST);
}

void debug_check_hop_enum(struct debug_call *call)
{
    check_extent(&call->arguments[1], ADDRESS_OF_HOP);
}

void debug_check_subscribe(struct debug_call *call)
{
    if (call->returned)
        debug_finding(call, STATUS_LIMIT, "the table has its limit of %d subscriptions",
                      MAX_SUBSCRIPTIONS);
}

static const struct subscription *subscription_of(const struct debug_call *call)
{
    return debug_resolve(call->table, KIND_SUBSCRIPTION, call->arguments[1].value);
}

void debug_check_unsubscribe(struct debug_call *call)
{
    const struct subscription *subscription = subscription_of(call);

    if (subscription && subscription->ending)
        debug_finding(call, STATUS_DELETED_OBJECT,
                      "NotifyHandle is already being deregistered by another call");
}

void debug_check_mark(struct debug_call *call)
{
    const struct subscription *subscription = subscription_of(call);

    if (subscription && call->arguments[3].value && !subscription->request.only_marked)
        debug_finding(call, STATUS_OK,
                      "the mark filters nothing: NotifyHandle was registered without "
                      "RTM_NOTIFY_ONLY_MARKED_DESTS");
}

/* A search that passes over a route is no misuse, but the trace says why it did. */
static void trace_hidden_route(const struct debug_call *call, const struct debug_argument *views)
{
    const struct debug_argument *sought = &call->arguments[1];
    const struct table *table = call->table;
    const view_set filter = views_filter((uint32_t)views->value);
    RTM_NET_ADDRESS address;
    struct prefix prefix;

    if (call->returned || !debug_shows(LOG_CLASS_TRACE) ||
        !debug_peek_address(&address, sought->value) ||
        address.AddressFamily != table->name.family ||
        address.NumBits > table->name.address_size * 8)
        return;
    prefix_make(&prefix, address.AddrBits, table->name.address_size, address.NumBits);

    const struct dest *dest = dest_longest(table, prefix.bytes, prefix.length, VIEWS_ANY);

    if (dest && dest->length < prefix.length && sought->type == &arg_prefix)
        debug_log(LOG_CLASS_TRACE, call->function, "%s covers it, but is no exact match",
                  debug_dest(table, dest).chars);
    else if (dest && !dest_best_route(dest, filter))
        debug_log(LOG_CLASS_TRACE, call->function, "%s matches, but has no route in TargetViews",
                  debug_dest(table, dest).chars);
}

void debug_check_search(struct debug_call *call)
{
    trace_hidden_route(call, &call->arguments[3]);
}

void debug_check_route_search(struct debug_call *call)
{
    trace_hidden_route(call, &call->arguments[5]);
}
