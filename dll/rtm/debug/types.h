/* The types of RTMv2's arguments, and the checks that look at a whole call. */
#ifndef RTM_DEBUG_TYPES_H
#define RTM_DEBUG_TYPES_H

#include <rtmv2.h>

#include "rtm/debug/objects.h"
#include "rtm/debug/trace.h"

/* handle_types.c. An array's length is the argument before it. */
extern const struct debug_type arg_registration, arg_entity, arg_dest, arg_optional_dest, arg_route,
    arg_own_route, arg_hop, arg_own_hop, arg_optional_own_hop, arg_subscription, arg_list,
    arg_optional_list, arg_cursor, arg_dest_cursor, arg_route_cursor, arg_hop_cursor,
    arg_list_cursor;
extern const struct debug_type arg_new_handle, arg_optional_new_handle, arg_new_handles,
    arg_optional_new_handles, arg_route_variable, arg_hop_variable;
extern const struct debug_type arg_dests, arg_listable_routes, arg_counted_handles;

/* The object, or NULL after a finding that says why `name` does not hold one. */
void *debug_check_handle(struct debug_call *call, const char *name, enum object_kind kind,
                         object_handle handle);
/* False after a finding, for the status `otherwise`, that the caller is not the owner. */
bool debug_check_owner(struct debug_call *call, const char *name, object_handle handle,
                       object_id owner, enum status otherwise);
/* How many items an array has: the argument before it, or what that points to. */
uint32_t debug_item_count(const struct debug_argument *array);
void debug_show_handles(struct debug_text *line, const struct debug_argument *array);
/* False after a finding that it is NULL though not empty. */
bool debug_check_array(const struct debug_argument *array);

/* release_types.c */
extern const struct debug_type arg_released_entities, arg_released_routes, arg_released_hops,
    arg_released_handles, arg_released_dest_info, arg_released_dest_infos, arg_released_route_info,
    arg_released_hop_info;

/* address_types.c */
enum address_use {
    ADDRESS_OF_DEST,
    ADDRESS_TO_MATCH, /* of which a longest match is sought */
    ADDRESS_OF_HOP,
};

extern const struct debug_type arg_prefix, arg_address_to_match, arg_unchecked_address,
    arg_address_out, arg_required_address, arg_required_address_out, arg_ipv6, arg_ipv6_out;

bool debug_peek_address(RTM_NET_ADDRESS *address, uintptr_t pointer);
struct debug_word debug_net_address(const RTM_NET_ADDRESS *address);
struct debug_word debug_family(uint32_t family);
void debug_check_address(struct debug_call *call, const char *name, uintptr_t pointer,
                         enum address_use use);

/* record_types.c */
union dest_record {
    RTM_DEST_INFO info;
    uint8_t room[VIEW_COUNT * sizeof(RTM_DEST_INFO)]; /* for every view */
};

extern const struct debug_type arg_entity_info, arg_entity_info_out, arg_dest_info_out,
    arg_dest_infos_out, arg_route_info, arg_route_info_out, arg_criteria, arg_criteria_in_out,
    arg_hop_info, arg_hop_info_out;

/* Reads no further than the last hop in use. */
bool debug_peek_route(struct route_record *record, uintptr_t pointer);
/* Reads the record at *pointer, with its views if there can be so many, and steps past it. */
bool debug_peek_dest(union dest_record *record, uintptr_t *pointer);
void debug_show_dest_info(struct debug_text *line, const struct debug_argument *argument);
void debug_show_dest_infos(struct debug_text *line, const struct debug_argument *array);
void debug_show_route_info(struct debug_text *line, const struct debug_argument *argument);
void debug_show_hop_info(struct debug_text *line, const struct debug_argument *argument);
/* `name` is what the record's members follow, such as "RouteInfo->". */
bool debug_check_hop_count(struct debug_call *call, const char *name,
                           const struct route_record *record);
void debug_check_route(struct debug_call *call, const char *name,
                       const struct route_record *record);

/* value_types.c */
extern const struct debug_type arg_views, arg_known_views, arg_views_out, arg_protocol,
    arg_time_to_live, arg_hold_time, arg_batch_size, arg_dest_enum_flags, arg_route_enum_flags,
    arg_hop_enum_flags, arg_match_flags, arg_notify_flags, arg_blocking_flag,
    arg_route_flags_in_out, arg_route_flags_out, arg_hop_flags_out, arg_address_size,
    arg_ipv6_length, arg_methods, arg_method_input;

/* checks.c: each is named for the exports that it looks at. */
void debug_check_register(struct debug_call *call);
void debug_check_get_methods(struct debug_call *call);
void debug_check_invoke(struct debug_call *call);
void debug_check_block(struct debug_call *call);
void debug_check_opaque(struct debug_call *call);
void debug_check_dest_enum(struct debug_call *call);
void debug_check_route_enum(struct debug_call *call);
void debug_check_hop_enum(struct debug_call *call);
void debug_check_subscribe(struct debug_call *call);
void debug_check_unsubscribe(struct debug_call *call);
void debug_check_mark(struct debug_call *call);
void debug_check_search(struct debug_call *call);
void debug_check_route_search(struct debug_call *call);

/* change_checks.c: likewise. */
void debug_check_add_route(struct debug_call *call);
void debug_check_delete_route(struct debug_call *call);
void debug_check_update_route(struct debug_call *call);
void debug_check_hold(struct debug_call *call);
void debug_check_deregister(struct debug_call *call);
void debug_check_add_hop(struct debug_call *call);
void debug_check_find_hop(struct debug_call *call);
void debug_check_delete_hop(struct debug_call *call);
void debug_check_lock(struct debug_call *call);

#endif
