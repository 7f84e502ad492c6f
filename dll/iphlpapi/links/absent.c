/*
 * The calls for what this machine does not have, or does not let a program change. Wine's DLL would
 * abort the process in them, or report a success and do nothing.
 */
#include "names.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define DECLINE(name, reason, ...)        \
    DWORD WINAPI name(__VA_ARGS__)        \
    {                                     \
        return decline(__func__, reason); \
    }

#define DECLARE_AND_DECLINE(name, reason, ...) \
    DWORD WINAPI name(__VA_ARGS__);            \
    DECLINE(name, reason, __VA_ARGS__)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares parameters. */
#define ESTATS(block) UCHAR *block, ULONG block##_version, ULONG block##_size

#define NEIGHBOURS "the machine's neighbours can only be flushed"
#define ANYCAST "there are no anycast addresses"
#define UNLISTED "that is not listed"
#define TEREDO "there is no Teredo"
#define MEDIA_SENSE "Linux always senses a carrier"
#define RESERVATIONS "there are no reservations of ports"
#define COMPARTMENTS "there is only one compartment"
#define GLOBAL_DNS "only an interface has DNS settings"
#define FILTERS "Wine has no packet filter"

DECLINE(CreateIpNetEntry, NEIGHBOURS, MIB_IPNETROW *row)
DECLINE(SetIpNetEntry, NEIGHBOURS, MIB_IPNETROW *row)
DECLINE(DeleteIpNetEntry, NEIGHBOURS, MIB_IPNETROW *row)
DECLINE(CreateIpNetEntry2, NEIGHBOURS, const MIB_IPNET_ROW2 *row)
DECLINE(SetIpNetEntry2, NEIGHBOURS, MIB_IPNET_ROW2 *row)
DECLINE(DeleteIpNetEntry2, NEIGHBOURS, const MIB_IPNET_ROW2 *row)
DECLINE(ResolveNeighbor, "ResolveIpNetEntry2 replaces it", SOCKADDR *address, void *mac,
        ULONG *size)
DECLINE(CreateAnycastIpAddressEntry, ANYCAST, const MIB_ANYCASTIPADDRESS_ROW *row)
DECLINE(SetTcpEntry, "a connection cannot be ended from outside", MIB_TCPROW *row)
DECLINE(DisableMediaSense, MEDIA_SENSE, HANDLE *handle, OVERLAPPED *overlapped)
DECLINE(RestoreMediaSense, MEDIA_SENSE, OVERLAPPED *overlapped, DWORD *count)
DECLINE(GetTeredoPort, TEREDO, USHORT *port)
DECLINE(NotifyTeredoPortChange, TEREDO, PTEREDO_PORT_CHANGE_CALLBACK callback, void *context,
        BOOLEAN initial, HANDLE *handle)
DECLINE(GetIpPathEntry, UNLISTED, MIB_IPPATH_ROW *row)
DECLINE(GetIpPathTable, UNLISTED, ADDRESS_FAMILY family, MIB_IPPATH_TABLE **table)
DECLINE(GetMulticastIpAddressEntry, UNLISTED, MIB_MULTICASTIPADDRESS_ROW *row)
DECLINE(GetMulticastIpAddressTable, UNLISTED, ADDRESS_FAMILY family,
        MIB_MULTICASTIPADDRESS_TABLE **table)
DECLINE(GetIpNetworkConnectionBandwidthEstimates, UNLISTED, NET_IFINDEX index,
        ADDRESS_FAMILY family, MIB_IP_NETWORK_CONNECTION_BANDWIDTH_ESTIMATES *estimates)
DECLINE(GetIpErrorString, UNLISTED, IP_STATUS status, WCHAR *text, DWORD *size)
DECLINE(NhpAllocateAndGetInterfaceInfoFromStack, "GetIfTable2 replaces it",
        IP_INTERFACE_NAME_INFO **table, DWORD *count, BOOL sorted, HANDLE heap, DWORD flags)
DECLINE(CreatePersistentTcpPortReservation, RESERVATIONS, USHORT first, USHORT count,
        ULONG64 *token)
DECLINE(CreatePersistentUdpPortReservation, RESERVATIONS, USHORT first, USHORT count,
        ULONG64 *token)
DECLINE(LookupPersistentTcpPortReservation, RESERVATIONS, USHORT first, USHORT count,
        ULONG64 *token)
DECLINE(LookupPersistentUdpPortReservation, RESERVATIONS, USHORT first, USHORT count,
        ULONG64 *token)
DECLINE(DeletePersistentTcpPortReservation, RESERVATIONS, USHORT first, USHORT count)
DECLINE(DeletePersistentUdpPortReservation, RESERVATIONS, USHORT first, USHORT count)
DECLINE(GetNetworkInformation, UNLISTED, const GUID *network, NET_IF_COMPARTMENT_ID *compartment,
        ULONG *site, WCHAR *name, ULONG size)
DECLINE(SetNetworkInformation, COMPARTMENTS, const GUID *network, NET_IF_COMPARTMENT_ID compartment,
        const WCHAR *name)
DECLINE(GetOwnerModuleFromTcpEntry, UNLISTED, MIB_TCPROW_OWNER_MODULE *row,
        TCPIP_OWNER_MODULE_INFO_CLASS kind, void *owner, DWORD *size)
DECLINE(GetOwnerModuleFromTcp6Entry, UNLISTED, MIB_TCP6ROW_OWNER_MODULE *row,
        TCPIP_OWNER_MODULE_INFO_CLASS kind, void *owner, DWORD *size)
DECLINE(GetOwnerModuleFromUdpEntry, UNLISTED, MIB_UDPROW_OWNER_MODULE *row,
        TCPIP_OWNER_MODULE_INFO_CLASS kind, void *owner, DWORD *size)
DECLINE(GetOwnerModuleFromUdp6Entry, UNLISTED, MIB_UDP6ROW_OWNER_MODULE *row,
        TCPIP_OWNER_MODULE_INFO_CLASS kind, void *owner, DWORD *size)
DECLINE(GetPerTcpConnectionEStats, UNLISTED, MIB_TCPROW *row, TCP_ESTATS_TYPE type,
        ESTATS(settings), ESTATS(constants), ESTATS(counters))
DECLINE(GetPerTcp6ConnectionEStats, UNLISTED, MIB_TCP6ROW *row, TCP_ESTATS_TYPE type,
        ESTATS(settings), ESTATS(constants), ESTATS(counters))
DECLINE(SetPerTcp6ConnectionEStats, UNLISTED, MIB_TCP6ROW *row, TCP_ESTATS_TYPE type,
        ESTATS(settings), ULONG offset)
DECLARE_AND_DECLINE(GetDnsSettings, GLOBAL_DNS, void *settings)
DECLARE_AND_DECLINE(SetDnsSettings, GLOBAL_DNS, const void *settings)

/* fltdefs.h is left out, since it would export these under further names. */
DECLARE_AND_DECLINE(PfCreateInterface, FILTERS, DWORD name, DWORD in_action, DWORD out_action,
                    BOOL logs, BOOL is_unique, HANDLE *filter)
DECLARE_AND_DECLINE(PfDeleteInterface, FILTERS, HANDLE filter)
DECLARE_AND_DECLINE(PfAddFiltersToInterface, FILTERS, HANDLE filter, DWORD in_count, void *in,
                    DWORD out_count, void *out, HANDLE *handles)
DECLARE_AND_DECLINE(PfRemoveFiltersFromInterface, FILTERS, HANDLE filter, DWORD in_count, void *in,
                    DWORD out_count, void *out)
DECLARE_AND_DECLINE(PfRemoveFilterHandles, FILTERS, HANDLE filter, DWORD count, HANDLE *handles)
DECLARE_AND_DECLINE(PfUnBindInterface, FILTERS, HANDLE filter)
DECLARE_AND_DECLINE(PfBindInterfaceToIndex, FILTERS, HANDLE filter, DWORD index, DWORD type,
                    BYTE *address)
DECLARE_AND_DECLINE(PfBindInterfaceToIPAddress, FILTERS, HANDLE filter, DWORD type, BYTE *address)
DECLARE_AND_DECLINE(PfRebindFilters, FILTERS, HANDLE filter, void *addresses)
DECLARE_AND_DECLINE(PfAddGlobalFilterToInterface, FILTERS, HANDLE filter, DWORD kind)
DECLARE_AND_DECLINE(PfRemoveGlobalFilterFromInterface, FILTERS, HANDLE filter, DWORD kind)
DECLARE_AND_DECLINE(PfMakeLog, FILTERS, HANDLE event)
DECLARE_AND_DECLINE(PfSetLogBuffer, FILTERS, BYTE *buffer, DWORD size, DWORD threshold, DWORD count,
                    DWORD *logged, DWORD *lost, DWORD *used)
DECLARE_AND_DECLINE(PfDeleteLog, FILTERS, void)
DECLARE_AND_DECLINE(PfGetInterfaceStatistics, FILTERS, HANDLE filter, void *statistics, DWORD *size,
                    BOOL resets)
DECLARE_AND_DECLINE(PfTestPacket, FILTERS, HANDLE in, HANDLE out, DWORD size, BYTE *packet,
                    DWORD *action)

/* GetDnsSettings gives nothing to free. */
VOID WINAPI FreeDnsSettings(void *settings);
VOID WINAPI FreeDnsSettings(void *settings)
{
}

IP_ADAPTER_ORDER_MAP *WINAPI GetAdapterOrderMap(void)
{
    SetLastError(decline(__func__, UNLISTED));
    return NULL;
}

NET_IF_COMPARTMENT_ID WINAPI GetSessionCompartmentId(ULONG session)
{
    return ONLY_COMPARTMENT;
}

DWORD WINAPI SetSessionCompartmentId(ULONG session, NET_IF_COMPARTMENT_ID compartment)
{
    return SetCurrentThreadCompartmentId(compartment);
}

/* NOLINTEND(misc-unused-parameters) */

static DWORD give_empty_table(const char *call, void **table, size_t size)
{
    if (!table)
        return refuse(call, "the place for the table is NULL");
    *table = os_alloc(size);
    return *table ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

DWORD WINAPI GetAnycastIpAddressTable(ADDRESS_FAMILY family, MIB_ANYCASTIPADDRESS_TABLE **table)
{
    const DWORD error = check_family(__func__, family);

    if (table)
        *table = NULL;
    return error != NO_ERROR ? error : give_empty_table(__func__, (void **)table, sizeof **table);
}

/* cppcheck-suppress constParameter ; the API declares it so */
DWORD WINAPI GetAnycastIpAddressEntry(MIB_ANYCASTIPADDRESS_ROW *row)
{
    return row ? ERROR_NOT_FOUND : refuse(__func__, "the row is NULL");
}

DWORD WINAPI DeleteAnycastIpAddressEntry(const MIB_ANYCASTIPADDRESS_ROW *row)
{
    return row ? ERROR_NOT_FOUND : refuse(__func__, "the row is NULL");
}

/* No interface is shown as lying on another. */
DWORD WINAPI GetIfStackTable(MIB_IFSTACK_TABLE **table)
{
    return give_empty_table(__func__, (void **)table, sizeof **table);
}

DWORD WINAPI GetInvertedIfStackTable(MIB_INVERTEDIFSTACK_TABLE **table)
{
    return give_empty_table(__func__, (void **)table, sizeof **table);
}

/* Programs flush so that their routes take effect, which on Linux they do at once. */
DWORD WINAPI FlushIpPathTable(ADDRESS_FAMILY family)
{
    return check_family(__func__, family);
}

NET_IF_COMPARTMENT_ID WINAPI GetCurrentThreadCompartmentId(void)
{
    return ONLY_COMPARTMENT;
}

DWORD WINAPI SetCurrentThreadCompartmentId(NET_IF_COMPARTMENT_ID compartment)
{
    return compartment <= ONLY_COMPARTMENT ? NO_ERROR : decline(__func__, COMPARTMENTS);
}
