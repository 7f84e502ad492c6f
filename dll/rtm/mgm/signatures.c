/* How the debug channel shows the group manager's arguments. */
#include "rtm/debug/trace.h"
#include "rtm/mgm/mfe_records.h"

static void show_mfe(struct debug_text *line, const struct debug_argument *argument)
{
    MIB_IPMCAST_MFE record;

    if (os_peek(&record, argument->value, offsetof(MIB_IPMCAST_MFE, dwSrcMask)))
        debug_add(line, "%s", flow_in_words(mfe_record_flow(&record)).chars);
    else
        debug_show_pointer(line, argument);
}

static const struct debug_type mfe = {.show = show_mfe};
static const struct debug_type membership_flags = {
    .show = debug_show_flags,
    .names = (const struct debug_name[]){{MGM_JOIN_STATE_FLAG, "MGM_JOIN_STATE_FLAG"},
                                         {MGM_FORWARD_STATE_FLAG, "MGM_FORWARD_STATE_FLAG"},
                                         {0, NULL}}};
static const struct debug_type stats_flags = {
    .show = debug_show_flags,
    .names = (const struct debug_name[]){
        {MGM_MFE_STATS_0, "MGM_MFE_STATS_0"}, {MGM_MFE_STATS_1, "MGM_MFE_STATS_1"}, {0, NULL}}};
static const struct debug_type enum_type = {
    .show = debug_show_choice,
    .names = (const struct debug_name[]){
        {ANY_SOURCE, "ANY_SOURCE"}, {ALL_SOURCES, "ALL_SOURCES"}, {0, NULL}}};

#define IFACE &arg_number, &arg_ipv4
#define FLOW &arg_ipv4, &arg_ipv4, &arg_ipv4, &arg_ipv4
#define BUFFER &arg_number_in_out, &arg_pointer
#define BATCH BUFFER, &arg_number_out

DEBUG_SIGNATURE(MgmRegisterMProtocol, {&arg_pointer, &arg_hex, &arg_number, &arg_handle_out});
DEBUG_SIGNATURE(MgmDeRegisterMProtocol, {&arg_hex});
DEBUG_SIGNATURE(MgmTakeInterfaceOwnership, {&arg_hex, IFACE});
DEBUG_SIGNATURE(MgmReleaseInterfaceOwnership, {&arg_hex, IFACE});
DEBUG_SIGNATURE(MgmGetProtocolOnInterface, {IFACE, &arg_number_out, &arg_number_out});
DEBUG_SIGNATURE(MgmAddGroupMembershipEntry, {&arg_hex, FLOW, IFACE, &membership_flags});
DEBUG_SIGNATURE(MgmDeleteGroupMembershipEntry, {&arg_hex, FLOW, IFACE, &membership_flags});
DEBUG_SIGNATURE(MgmGroupEnumerationStart, {&arg_hex, &enum_type, &arg_handle_out});
DEBUG_SIGNATURE(MgmGroupEnumerationGetNext, {&arg_hex, BATCH});
DEBUG_SIGNATURE(MgmGroupEnumerationEnd, {&arg_hex});
DEBUG_SIGNATURE(MgmGetMfe, {&mfe, BUFFER});
DEBUG_SIGNATURE(MgmGetFirstMfe, {BATCH});
DEBUG_SIGNATURE(MgmGetNextMfe, {&mfe, BATCH});
DEBUG_SIGNATURE(MgmGetMfeStats, {&mfe, BUFFER, &stats_flags});
DEBUG_SIGNATURE(MgmGetFirstMfeStats, {BATCH, &stats_flags});
DEBUG_SIGNATURE(MgmGetNextMfeStats, {&mfe, BATCH, &stats_flags});
DEBUG_SIGNATURE(MgmSetMfe, {&arg_hex, &mfe});
DEBUG_SIGNATURE(MgmReportPacket, {IFACE, &arg_number, &arg_pointer});
