/* How the debug channel shows the arguments. A route gets a line of its own, once its family is
 * known. */
#include <rtm.h>

#include "rtm/debug/trace.h"

static const struct debug_type arg_family = {
    .show = debug_show_choice,
    .names = (const struct debug_name[]){{RTM_PROTOCOL_FAMILY_IPX, "IPX"},
                                         {RTM_PROTOCOL_FAMILY_IP, "IP"},
                                         {0, NULL}},
};

static const struct debug_type arg_client_flags = {
    .show = debug_show_flags,
    .names = (const struct debug_name[]){{RTM_PROTOCOL_SINGLE_ROUTE, "SINGLE_ROUTE"}, {0, NULL}},
};

static const struct debug_type arg_filter = {
    .show = debug_show_flags,
    .names = (const struct debug_name[]){{RTM_ONLY_THIS_NETWORK, "THIS_NETWORK"},
                                         {RTM_ONLY_THIS_INTERFACE, "THIS_INTERFACE"},
                                         {RTM_ONLY_THIS_PROTOCOL, "THIS_PROTOCOL"},
                                         {RTM_ONLY_BEST_ROUTES, "BEST_ROUTES"},
                                         {0, NULL}},
};

static const struct debug_type arg_time_to_live = {
    .show = debug_show_choice,
    .names = (const struct debug_name[]){{INFINITE, "INFINITE"}, {0, NULL}},
};

DEBUG_SIGNATURE(RtmRegisterClient, {&arg_family, &arg_number, &arg_pointer, &arg_client_flags},
                .result = &arg_pointer);
DEBUG_SIGNATURE(RtmDeregisterClient, {&arg_pointer});
DEBUG_SIGNATURE(RtmAddRoute, {&arg_pointer, &arg_required, &arg_time_to_live, &arg_number_out,
                              &arg_pointer, &arg_pointer});
DEBUG_SIGNATURE(RtmDeleteRoute, {&arg_pointer, &arg_required, &arg_number_out, &arg_pointer});
DEBUG_SIGNATURE(RtmBlockDeleteRoutes, {&arg_pointer, &arg_filter, &arg_pointer});
DEBUG_SIGNATURE(RtmDequeueRouteChangeMessage,
                {&arg_pointer, &arg_number_out, &arg_pointer, &arg_pointer});
DEBUG_SIGNATURE(RtmCreateEnumerationHandle, {&arg_family, &arg_filter, &arg_pointer},
                .result = &arg_pointer);
DEBUG_SIGNATURE(RtmEnumerateGetNextRoute, {&arg_pointer, &arg_required});
DEBUG_SIGNATURE(RtmCloseEnumerationHandle, {&arg_pointer});
DEBUG_SIGNATURE(RtmGetFirstRoute, {&arg_family, &arg_filter, &arg_required});
DEBUG_SIGNATURE(RtmGetNextRoute, {&arg_family, &arg_filter, &arg_required});
DEBUG_SIGNATURE(RtmIsRoute, {&arg_family, &arg_required, &arg_pointer}, .result = &arg_bool);
DEBUG_SIGNATURE(RtmLookupIPDestination, {&arg_ipv4, &arg_pointer}, .result = &arg_bool);
DEBUG_SIGNATURE(RtmGetNetworkCount, {&arg_family}, .result = &arg_number);
DEBUG_SIGNATURE(RtmGetRouteAge, {&arg_required}, .result = &arg_number);
