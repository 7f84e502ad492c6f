/* The functions behind SUPPORT_FUNCTIONS, as a protocol calls them. */
#include "rtmhost/proto/support.h"

#include "rtmhost/mib/mib.h"
#include "rtmhost/proto/protocol.h"

enum {
    TABLE_SIZE = 512, /* DLLs built with newer headers copy a longer table */
};

/* The one known member that SUPPORT_FUNCTIONS_60 adds. */
typedef DWORD(WINAPI *validate_route_ex_function)(DWORD protocol, DWORD sub_protocol,
                                                  DWORD transport, PVOID route, GUID *domain,
                                                  PVOID dest);

/* On x86 the structure ends in padding, which is where its twelfth pointer goes. */
enum {
    VALIDATE_ROUTE_EX_OFFSET = offsetof(SUPPORT_FUNCTIONS, HasMulticastBoundary) + sizeof(void *)
};

static uint32_t router_id;

void support_set_router_id(uint32_t id)
{
    router_id = id;
}

/* A live protocol with this id, IPv4's before IPv6's. */
static const struct protocol *find_live(uint32_t id)
{
    const struct protocol *found = NULL;

    for (const struct protocol *protocol = protocols; protocol; protocol = protocol->next) {
        if (protocol->id == id && protocol_is_live(protocol) &&
            (!found || protocol->family == FAMILY_IPV4))
            found = protocol;
    }
    return found;
}

static DWORD WINAPI demand_dial_request(DWORD protocol, DWORD index)
{
    (void)protocol;
    return state_has_interface(index) ? ERROR_CAN_NOT_COMPLETE : ERROR_INVALID_PARAMETER;
}

static DWORD WINAPI set_interface_receive_type(DWORD protocol, DWORD index, DWORD type,
                                               BOOL activate)
{
    (void)protocol;
    (void)activate;
    return state_has_interface(index) && type <= IR_PROMISCUOUS_MULTICAST ? NO_ERROR
                                                                          : ERROR_INVALID_PARAMETER;
}

static DWORD validate(DWORD protocol, enum family family, RTM_ROUTE_INFO *route,
                      const RTM_NET_ADDRESS *dest)
{
    if (dest)
        family = dest->AddressFamily == AF_INET6 ? FAMILY_IPV6 : FAMILY_IPV4;
    if (!route || (dest && dest->NumBits > full_length(family)))
        return ERROR_INVALID_PARAMETER;
    route->PrefInfo.Preference = state_preference(family, protocol);
    return NO_ERROR;
}

static DWORD WINAPI validate_route(DWORD protocol, PVOID route, PVOID dest)
{
    const struct protocol *running = find_live(protocol);
    return validate(protocol, running ? running->family : FAMILY_IPV4, route, dest);
}

static DWORD WINAPI validate_route_ex(DWORD protocol, DWORD sub_protocol, DWORD transport,
                                      PVOID route, GUID *domain, PVOID dest)
{
    (void)sub_protocol;
    (void)domain;
    return validate(protocol, transport == TRANSPORT_IPV6 ? FAMILY_IPV6 : FAMILY_IPV4, route, dest);
}

/*
 * A MIB call for a protocol goes straight to it, on the caller's thread. Handing it to the
 * protocol's thread would deadlock whenever that is inside a DLL that waits for the caller.
 */
static const MPR_ROUTING_CHARACTERISTICS *mib_of(DWORD id)
{
    static const MPR_ROUTING_CHARACTERISTICS nobody;
    static const MPR_ROUTING_CHARACTERISTICS manager = {
        .pfnMibCreateEntry = mib_set,
        .pfnMibDeleteEntry = mib_delete,
        .pfnMibSetEntry = mib_set,
        .pfnMibGetEntry = mib_get,
        .pfnMibGetFirstEntry = mib_get_first,
        .pfnMibGetNextEntry = mib_get_next,
    };
    const struct protocol *protocol = find_live(id);

    if (id == IPRTRMGR_PID)
        return &manager;
    return protocol ? &protocol->calls : &nobody;
}

static DWORD lacking_function(DWORD id)
{
    return find_live(id) ? ERROR_CAN_NOT_COMPLETE : ERROR_INVALID_PARAMETER;
}

static DWORD WINAPI entry_create(DWORD id, DWORD size, LPVOID entry)
{
    const PMIB_CREATE call = mib_of(id)->pfnMibCreateEntry;
    return call ? call(size, entry) : lacking_function(id);
}

static DWORD WINAPI entry_delete(DWORD id, DWORD size, LPVOID entry)
{
    const PMIB_DELETE call = mib_of(id)->pfnMibDeleteEntry;
    return call ? call(size, entry) : lacking_function(id);
}

static DWORD WINAPI entry_set(DWORD id, DWORD size, LPVOID entry)
{
    const PMIB_SET call = mib_of(id)->pfnMibSetEntry;
    return call ? call(size, entry) : lacking_function(id);
}

static DWORD WINAPI entry_get(DWORD id, DWORD size, LPVOID query, LPDWORD out_size, LPVOID out)
{
    const PMIB_GET call = mib_of(id)->pfnMibGetEntry;
    return call ? call(size, query, out_size, out) : lacking_function(id);
}

static DWORD WINAPI entry_get_first(DWORD id, DWORD size, LPVOID query, LPDWORD out_size,
                                    LPVOID out)
{
    const PMIB_GET_FIRST call = mib_of(id)->pfnMibGetFirstEntry;
    return call ? call(size, query, out_size, out) : lacking_function(id);
}

static DWORD WINAPI entry_get_next(DWORD id, DWORD size, LPVOID query, LPDWORD out_size, LPVOID out)
{
    const PMIB_GET_NEXT call = mib_of(id)->pfnMibGetNextEntry;
    return call ? call(size, query, out_size, out) : lacking_function(id);
}

static DWORD WINAPI get_router_id(void)
{
    return router_id;
}

static BOOL WINAPI has_multicast_boundary(DWORD index, DWORD group)
{
    (void)index;
    (void)group;
    return FALSE;
}

SUPPORT_FUNCTIONS *support_functions(void)
{
    const validate_route_ex_function twelfth = validate_route_ex;
    SUPPORT_FUNCTIONS *table = allocate_zeroed(TABLE_SIZE);

    *table = (SUPPORT_FUNCTIONS){
        .dwVersion = MS_ROUTER_VERSION,
        .DemandDialRequest = demand_dial_request,
        .SetInterfaceReceiveType = set_interface_receive_type,
        .ValidateRoute = validate_route,
        .MIBEntryCreate = entry_create,
        .MIBEntryDelete = entry_delete,
        .MIBEntrySet = entry_set,
        .MIBEntryGet = entry_get,
        .MIBEntryGetFirst = entry_get_first,
        .MIBEntryGetNext = entry_get_next,
        .GetRouterId = get_router_id,
        .HasMulticastBoundary = has_multicast_boundary,
    };
    memcpy((uint8_t *)table + VALIDATE_ROUTE_EX_OFFSET, &twelfth, sizeof twelfth);
    return table;
}
