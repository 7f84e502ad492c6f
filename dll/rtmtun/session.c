/* The exports for sessions. */
#include "lib/tunnel/session.h"

#include "lib/wire/rings.h"
#include "rtmtun/adapter.h"
#include "rtmtun/logger.h"

WINTUN_START_SESSION_FUNC WintunStartSession;
WINTUN_END_SESSION_FUNC WintunEndSession;
WINTUN_GET_READ_WAIT_EVENT_FUNC WintunGetReadWaitEvent;
WINTUN_RECEIVE_PACKET_FUNC WintunReceivePacket;
WINTUN_RELEASE_RECEIVE_PACKET_FUNC WintunReleaseReceivePacket;
WINTUN_ALLOCATE_SEND_PACKET_FUNC WintunAllocateSendPacket;
WINTUN_SEND_PACKET_FUNC WintunSendPacket;

struct rtmtun_session {
    struct session *rings;
    HANDLE read_event;
};

static void set_event(void *event)
{
    SetEvent(event);
}

WINTUN_SESSION_HANDLE WINAPI WintunStartSession(WINTUN_ADAPTER_HANDLE adapter, DWORD capacity)
{
    if (!adapter || !is_ring_capacity(capacity))
        return logger_fail(ERROR_INVALID_PARAMETER, "start a session");

    struct rtmtun_session *session = os_alloc(sizeof *session);
    HANDLE event = CreateEventW(NULL, FALSE, FALSE, NULL);
    const DWORD error = session && event ? session_start(adapter->handle, capacity, set_event,
                                                         event, &session->rings)
                                         : ERROR_NOT_ENOUGH_MEMORY;

    if (!error) {
        session->read_event = event;
        return session;
    }
    if (event)
        CloseHandle(event);
    os_free(session);
    return logger_fail(error, "start a session");
}

void WINAPI WintunEndSession(WINTUN_SESSION_HANDLE session)
{
    if (!session)
        return;
    session_end(session->rings);
    CloseHandle(session->read_event);
    os_free(session);
}

HANDLE WINAPI WintunGetReadWaitEvent(WINTUN_SESSION_HANDLE session)
{
    return session->read_event;
}

BYTE *WINAPI WintunReceivePacket(WINTUN_SESSION_HANDLE session, DWORD *size)
{
    return session_receive(session->rings, (uint32_t *)size);
}

void WINAPI WintunReleaseReceivePacket(WINTUN_SESSION_HANDLE session, const BYTE *packet)
{
    session_release(session->rings, packet);
}

BYTE *WINAPI WintunAllocateSendPacket(WINTUN_SESSION_HANDLE session, DWORD size)
{
    return session_allocate(session->rings, size);
}

void WINAPI WintunSendPacket(WINTUN_SESSION_HANDLE session, const BYTE *packet)
{
    session_send(session->rings, packet);
}
