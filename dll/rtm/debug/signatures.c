/* The parameters of RTMv2's exports, in the order of rtmv2.h. */
#include "rtm/debug/types.h"

/* Entities and their methods. */
DEBUG_SIGNATURE(RtmRegisterEntity,
                {&arg_entity_info, &arg_methods, &arg_pointer, &arg_bool, &arg_required,
                 &arg_new_handle},
                .examine = debug_check_register);
DEBUG_SIGNATURE(RtmDeregisterEntity, {&arg_registration}, .examine = debug_check_deregister);
DEBUG_SIGNATURE(RtmGetRegisteredEntities,
                {&arg_registration, &arg_number_in_out, &arg_optional_new_handles, &arg_pointer});
DEBUG_SIGNATURE(RtmReleaseEntities, {&arg_registration, &arg_number, &arg_released_entities});
DEBUG_SIGNATURE(RtmGetEntityInfo, {&arg_registration, &arg_entity, &arg_entity_info_out});
DEBUG_SIGNATURE(RtmReleaseEntityInfo, {&arg_registration, &arg_entity_info});
DEBUG_SIGNATURE(RtmGetEntityMethods,
                {&arg_registration, &arg_entity, &arg_number_in_out, &arg_pointer},
                .examine = debug_check_get_methods);
DEBUG_SIGNATURE(RtmInvokeMethod,
                {&arg_registration, &arg_entity, &arg_method_input, &arg_number_in_out,
                 &arg_required},
                .examine = debug_check_invoke);
DEBUG_SIGNATURE(RtmBlockMethods, {&arg_registration, &arg_pointer, &arg_number, &arg_blocking_flag},
                .examine = debug_check_block);

/* Next hops. */
DEBUG_SIGNATURE(RtmAddNextHop,
                {&arg_registration, &arg_hop_info, &arg_hop_variable, &arg_hop_flags_out},
                .examine = debug_check_add_hop);
DEBUG_SIGNATURE(RtmFindNextHop,
                {&arg_registration, &arg_hop_info, &arg_optional_new_handle, &arg_pointer},
                .examine = debug_check_find_hop);
DEBUG_SIGNATURE(RtmDeleteNextHop, {&arg_registration, &arg_optional_own_hop, &arg_hop_info},
                .examine = debug_check_delete_hop);
DEBUG_SIGNATURE(RtmGetNextHopInfo, {&arg_registration, &arg_hop, &arg_hop_info_out});
DEBUG_SIGNATURE(RtmReleaseNextHopInfo, {&arg_registration, &arg_released_hop_info});
DEBUG_SIGNATURE(RtmReleaseNextHops, {&arg_registration, &arg_number, &arg_released_hops});
DEBUG_SIGNATURE(RtmGetNextHopPointer, {&arg_registration, &arg_own_hop, &arg_required});
DEBUG_SIGNATURE(RtmLockNextHop,
                {&arg_registration, &arg_own_hop, &arg_bool, &arg_bool, &arg_pointer},
                .examine = debug_check_lock);

/* Routes. */
DEBUG_SIGNATURE(RtmAddRouteToDest,
                {&arg_registration, &arg_route_variable, &arg_unchecked_address, &arg_route_info,
                 &arg_time_to_live, &arg_optional_list, &arg_hex, &arg_pointer,
                 &arg_route_flags_in_out},
                .examine = debug_check_add_route);
DEBUG_SIGNATURE(RtmDeleteRouteToDest, {&arg_registration, &arg_own_route, &arg_route_flags_out},
                .examine = debug_check_delete_route);
DEBUG_SIGNATURE(RtmGetRouteInfo,
                {&arg_registration, &arg_route, &arg_route_info_out, &arg_address_out});
DEBUG_SIGNATURE(RtmReleaseRouteInfo, {&arg_registration, &arg_released_route_info});
DEBUG_SIGNATURE(RtmReleaseRoutes, {&arg_registration, &arg_number, &arg_released_routes});
DEBUG_SIGNATURE(RtmIsBestRoute, {&arg_registration, &arg_route, &arg_views_out});
DEBUG_SIGNATURE(RtmGetRoutePointer, {&arg_registration, &arg_own_route, &arg_required});
DEBUG_SIGNATURE(RtmLockRoute,
                {&arg_registration, &arg_own_route, &arg_bool, &arg_bool, &arg_pointer},
                .examine = debug_check_lock);
DEBUG_SIGNATURE(RtmUpdateAndUnlockRoute,
                {&arg_registration, &arg_own_route, &arg_time_to_live, &arg_optional_list, &arg_hex,
                 &arg_pointer, &arg_route_flags_out},
                .examine = debug_check_update_route);

/* Destinations and searches. */
DEBUG_SIGNATURE(RtmGetDestInfo,
                {&arg_registration, &arg_dest, &arg_protocol, &arg_views, &arg_dest_info_out});
DEBUG_SIGNATURE(RtmReleaseDestInfo, {&arg_registration, &arg_released_dest_info});
DEBUG_SIGNATURE(RtmLockDestination, {&arg_registration, &arg_dest, &arg_bool, &arg_bool},
                .examine = debug_check_lock);
DEBUG_SIGNATURE(RtmHoldDestination, {&arg_registration, &arg_dest, &arg_views, &arg_hold_time},
                .examine = debug_check_hold);
DEBUG_SIGNATURE(RtmGetOpaqueInformationPointer, {&arg_registration, &arg_dest, &arg_handle_out},
                .examine = debug_check_opaque);
DEBUG_SIGNATURE(RtmGetExactMatchDestination,
                {&arg_registration, &arg_prefix, &arg_protocol, &arg_views, &arg_dest_info_out},
                .examine = debug_check_search);
DEBUG_SIGNATURE(RtmGetMostSpecificDestination,
                {&arg_registration, &arg_address_to_match, &arg_protocol, &arg_views,
                 &arg_dest_info_out},
                .examine = debug_check_search);
DEBUG_SIGNATURE(RtmGetLessSpecificDestination,
                {&arg_registration, &arg_dest, &arg_protocol, &arg_views, &arg_dest_info_out});
DEBUG_SIGNATURE(RtmGetExactMatchRoute,
                {&arg_registration, &arg_prefix, &arg_match_flags, &arg_criteria_in_out,
                 &arg_number, &arg_views, &arg_optional_new_handle},
                .examine = debug_check_route_search);

/* Enumerations and lists. */
DEBUG_SIGNATURE(RtmCreateDestEnum,
                {&arg_registration, &arg_known_views, &arg_dest_enum_flags, &arg_unchecked_address,
                 &arg_protocol, &arg_new_handle},
                .examine = debug_check_dest_enum);
DEBUG_SIGNATURE(RtmGetEnumDests,
                {&arg_registration, &arg_dest_cursor, &arg_batch_size, &arg_dest_infos_out});
DEBUG_SIGNATURE(RtmReleaseDests, {&arg_registration, &arg_number, &arg_released_dest_infos});
DEBUG_SIGNATURE(RtmCreateRouteEnum,
                {&arg_registration, &arg_optional_dest, &arg_known_views, &arg_route_enum_flags,
                 &arg_unchecked_address, &arg_match_flags, &arg_criteria, &arg_number,
                 &arg_new_handle},
                .examine = debug_check_route_enum);
DEBUG_SIGNATURE(RtmGetEnumRoutes,
                {&arg_registration, &arg_route_cursor, &arg_batch_size, &arg_new_handles});
DEBUG_SIGNATURE(RtmCreateNextHopEnum,
                {&arg_registration, &arg_hop_enum_flags, &arg_unchecked_address, &arg_new_handle},
                .examine = debug_check_hop_enum);
DEBUG_SIGNATURE(RtmGetEnumNextHops,
                {&arg_registration, &arg_hop_cursor, &arg_batch_size, &arg_new_handles});
DEBUG_SIGNATURE(RtmDeleteEnumHandle, {&arg_registration, &arg_cursor});
DEBUG_SIGNATURE(RtmCreateRouteList, {&arg_registration, &arg_new_handle});
DEBUG_SIGNATURE(RtmInsertInRouteList,
                {&arg_registration, &arg_optional_list, &arg_number, &arg_listable_routes});
DEBUG_SIGNATURE(RtmDeleteRouteList, {&arg_registration, &arg_list});
DEBUG_SIGNATURE(RtmCreateRouteListEnum, {&arg_registration, &arg_list, &arg_new_handle});
DEBUG_SIGNATURE(RtmGetListEnumRoutes,
                {&arg_registration, &arg_list_cursor, &arg_batch_size, &arg_new_handles});

/* Change notification. */
DEBUG_SIGNATURE(RtmRegisterForChangeNotification,
                {&arg_registration, &arg_known_views, &arg_notify_flags, &arg_pointer,
                 &arg_new_handle},
                .examine = debug_check_subscribe);
DEBUG_SIGNATURE(RtmDeregisterFromChangeNotification, {&arg_registration, &arg_subscription},
                .examine = debug_check_unsubscribe);
DEBUG_SIGNATURE(RtmGetChangedDests,
                {&arg_registration, &arg_subscription, &arg_batch_size, &arg_dest_infos_out});
DEBUG_SIGNATURE(RtmReleaseChangedDests,
                {&arg_registration, &arg_subscription, &arg_number, &arg_released_dest_infos});
DEBUG_SIGNATURE(RtmIgnoreChangedDests,
                {&arg_registration, &arg_subscription, &arg_number, &arg_dests});
DEBUG_SIGNATURE(RtmGetChangeStatus,
                {&arg_registration, &arg_subscription, &arg_dest, &arg_number_out});
DEBUG_SIGNATURE(RtmMarkDestForChangeNotification,
                {&arg_registration, &arg_subscription, &arg_dest, &arg_bool},
                .examine = debug_check_mark);
DEBUG_SIGNATURE(RtmIsMarkedForChangeNotification,
                {&arg_registration, &arg_subscription, &arg_dest, &arg_number_out});

/* References and converters. */
DEBUG_SIGNATURE(RtmReferenceHandles, {&arg_registration, &arg_number, &arg_counted_handles});
DEBUG_SIGNATURE(RtmDereferenceHandles, {&arg_registration, &arg_number, &arg_released_handles});
DEBUG_SIGNATURE(RtmConvertNetAddressToIpv6AddressAndLength,
                {&arg_required_address, &arg_ipv6_out, &arg_number_out, &arg_address_size});
DEBUG_SIGNATURE(RtmConvertIpv6AddressAndLengthToNetAddress,
                {&arg_required_address_out, &arg_ipv6, &arg_ipv6_length, &arg_address_size});
