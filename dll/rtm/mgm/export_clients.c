/* The exports for registration and for the ownership of interfaces. */
#include "rtm/debug/worker.h"
#include "rtm/mgm/iface.h"
#include "rtm/mgm/ownership.h"
#include "rtm/mgm/request.h"

DWORD WINAPI MgmRegisterMProtocol(PROUTING_PROTOCOL_CONFIG prpiInfo, DWORD dwProtocolId,
                                  DWORD dwComponentId, HANDLE *phProtocol)
{
    TRACE_CALL(MgmRegisterMProtocol, prpiInfo, dwProtocolId, dwComponentId, phProtocol);
    struct request request = request_begin();
    struct client *client = NULL;

    REQUEST_REQUIRE(&request, prpiInfo);
    REQUEST_REQUIRE(&request, phProtocol);
    if (request_ok(&request))
        request.status = client_register(prpiInfo, dwProtocolId, dwComponentId, &client);
    if (client)
        *phProtocol = (HANDLE)slot_handle(&client->slot);
    return request_end(&request);
}

DWORD WINAPI MgmDeRegisterMProtocol(HANDLE hProtocol)
{
    TRACE_CALL(MgmDeRegisterMProtocol, hProtocol);
    struct request request = request_begin();
    struct client *client = request_client(&request, hProtocol);

    if (request_ok(&request))
        request.status = client_deregister(client);

    const DWORD result = request_end(&request);

    /* The thread that watched its callbacks must not keep the DLL loaded. */
    if (DEBUG_IS_ON())
        debug_worker_adjust();
    return result;
}

DWORD WINAPI MgmTakeInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr)
{
    TRACE_CALL(MgmTakeInterfaceOwnership, hProtocol, dwIfIndex, dwIfNextHopAddr);
    struct request request = request_begin();
    const struct client *client = request_client(&request, hProtocol);

    if (request_ok(&request))
        request.status = ownership_take(client, (struct iface_name){dwIfIndex, dwIfNextHopAddr});
    return request_end(&request);
}

DWORD WINAPI MgmReleaseInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr)
{
    TRACE_CALL(MgmReleaseInterfaceOwnership, hProtocol, dwIfIndex, dwIfNextHopAddr);
    struct request request = request_begin();
    const struct client *client = request_client(&request, hProtocol);

    if (request_ok(&request))
        request.status = ownership_release(client, (struct iface_name){dwIfIndex, dwIfNextHopAddr});
    return request_end(&request);
}

DWORD WINAPI MgmGetProtocolOnInterface(DWORD dwIfIndex, DWORD dwIfNextHopAddr,
                                       PDWORD pdwIfProtocolId, PDWORD pdwIfComponentId)
{
    TRACE_CALL(MgmGetProtocolOnInterface, dwIfIndex, dwIfNextHopAddr, pdwIfProtocolId,
               pdwIfComponentId);
    struct request request = request_begin();

    REQUEST_REQUIRE(&request, pdwIfProtocolId);
    REQUEST_REQUIRE(&request, pdwIfComponentId);
    if (!request_ok(&request))
        return request_end(&request);

    const struct iface *iface = iface_find((struct iface_name){dwIfIndex, dwIfNextHopAddr});

    if (iface) {
        *pdwIfProtocolId = iface_owner(iface)->protocol;
        *pdwIfComponentId = iface_owner(iface)->component;
    } else {
        request.status = STATUS_NOT_FOUND;
    }
    return request_end(&request);
}
