/* The exports for registration and for the ownership of interfaces. */
#include "rtm/mgm/checks.h"
#include "rtm/mgm/iface.h"
#include "rtm/mgm/ownership.h"

DWORD WINAPI MgmRegisterMProtocol(PROUTING_PROTOCOL_CONFIG prpiInfo, DWORD dwProtocolId,
                                  DWORD dwComponentId, HANDLE *phProtocol)
{
    TRACE_CALL(ARG(pointer, prpiInfo), ARG(hex, dwProtocolId), ARG(number, dwComponentId),
               OUT_ARG(hex, phProtocol));
    struct call call = mgm_call_begin();
    struct client *client = NULL;

    call_require(&call, NAMED(prpiInfo));
    call_require(&call, NAMED(phProtocol));
    if (call_ok(&call))
        call.status = client_create(prpiInfo, dwProtocolId, dwComponentId, &client);
    if (client)
        *phProtocol = (HANDLE)slot_handle(&client->slot);
    return call_end(&call);
}

DWORD WINAPI MgmDeRegisterMProtocol(HANDLE hProtocol)
{
    TRACE_CALL(ARG(hex, hProtocol));
    struct call call = mgm_call_begin();
    struct client *client = call_client(&call, hProtocol);

    if (call_ok(&call))
        call.status = client_delete(client);

    const DWORD result = call_end(&call);

    /* The thread that watched its callbacks must not keep the DLL loaded. */
    if (DEBUG_IS_ON())
        debug_watchdog_adjust();
    return result;
}

DWORD WINAPI MgmTakeInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(number, dwIfIndex), ARG(ipv4, dwIfNextHopAddr));
    struct call call = mgm_call_begin();
    const struct client *client = call_client(&call, hProtocol);

    if (call_ok(&call))
        call.status = ownership_take(client, (struct iface_name){dwIfIndex, dwIfNextHopAddr});
    return call_end(&call);
}

DWORD WINAPI MgmReleaseInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(number, dwIfIndex), ARG(ipv4, dwIfNextHopAddr));
    struct call call = mgm_call_begin();
    const struct client *client = call_client(&call, hProtocol);

    if (call_ok(&call))
        call.status = ownership_release(client, (struct iface_name){dwIfIndex, dwIfNextHopAddr});
    return call_end(&call);
}

DWORD WINAPI MgmGetProtocolOnInterface(DWORD dwIfIndex, DWORD dwIfNextHopAddr,
                                       PDWORD pdwIfProtocolId, PDWORD pdwIfComponentId)
{
    TRACE_CALL(ARG(number, dwIfIndex), ARG(ipv4, dwIfNextHopAddr), OUT_ARG(number, pdwIfProtocolId),
               OUT_ARG(number, pdwIfComponentId));
    struct call call = mgm_call_begin();

    call_require(&call, NAMED(pdwIfProtocolId));
    call_require(&call, NAMED(pdwIfComponentId));
    if (!call_ok(&call))
        return call_end(&call);

    const struct iface *iface = iface_find((struct iface_name){dwIfIndex, dwIfNextHopAddr});

    if (iface) {
        *pdwIfProtocolId = iface_owner(iface)->protocol;
        *pdwIfComponentId = iface_owner(iface)->component;
    } else {
        call.status = STATUS_NOT_FOUND;
    }
    return call_end(&call);
}
