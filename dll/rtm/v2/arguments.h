/*
 * How the trace shows those types of argument that several of RTMv2's files have. An array's length
 * is the argument before it.
 */
#ifndef RTM_V2_ARGUMENTS_H
#define RTM_V2_ARGUMENTS_H

#include "rtm/debug/trace.h"

extern const struct debug_type arg_address, arg_ipv6, arg_handles, arg_entity_info, arg_dest_info,
    arg_dest_infos, arg_route_info, arg_hop_info, arg_views, arg_view_set, arg_protocol,
    arg_match_flags, arg_route_change;

/* Copies an address from a pointer that may be anything. False if it cannot be read. */
DEBUG_COLD bool peek_address(RTM_NET_ADDRESS *address, uintptr_t pointer);

#endif
