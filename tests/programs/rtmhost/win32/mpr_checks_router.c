/* The MprAdmin calls with no router, and then with a mock whose replies are good and bad. */
#include "mpr_checks.h"

#include "lib/router/admin.h"

/* What the mock says next. With a size of 0 it hangs up instead. */
static struct {
    struct admin_reply head;
    DWORD block[10];
} reply;
static DWORD reply_size;

static DWORD WINAPI answer_once(void *pipe)
{
    static BYTE request[1024];
    DWORD size = 0;

    ConnectNamedPipe(pipe, NULL);
    EXPECT(ReadFile(pipe, request, sizeof request, &size, NULL));
    if (reply_size > 0) {
        WriteFile(pipe, &reply, reply_size, &size, NULL);
        ReadFile(pipe, request, 1, &size, NULL); /* until the client closes */
    }
    CloseHandle(pipe);
    return 0;
}

static HANDLE make_pipe(void)
{
    return CreateNamedPipeW(ADMIN_PIPE, PIPE_ACCESS_DUPLEX,
                            PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE, 1, 1024, 1024, 0, NULL);
}

static DWORD get_from_mock(MPR_SERVER_HANDLE server, struct admin_reply head, DWORD sent)
{
    BYTE *block = STALE;
    DWORD size = 0;

    reply.head = head;
    reply_size = sent;
    memcpy(reply.block, seven, sizeof seven);

    HANDLE thread = CreateThread(NULL, 0, answer_once, make_pipe(), 0, NULL);
    const DWORD status = MprAdminTransportGetInfo(server, PID_IP, &block, &size, NULL, NULL);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    EXPECT(status == NO_ERROR ? is_same(block, size, seven) : !block);
    EXPECT(MprAdminBufferFree(block) == (block ? NO_ERROR : ERROR_INVALID_PARAMETER));
    return status;
}

static void check_replies(MPR_SERVER_HANDLE server)
{
    EXPECT(get_from_mock(server, (struct admin_reply){0, 40}, 48) == NO_ERROR);
    EXPECT(get_from_mock(server, (struct admin_reply){902, 0}, 8) == ERROR_UNKNOWN_PROTOCOL_ID);
    EXPECT(get_from_mock(server, (struct admin_reply){0, 40}, 0) == RPC_S_CALL_FAILED);
    EXPECT(get_from_mock(server, (struct admin_reply){0, 40}, 4) == RPC_S_PROTOCOL_ERROR);
    EXPECT(get_from_mock(server, (struct admin_reply){0, 40}, 47) == RPC_S_PROTOCOL_ERROR);
    EXPECT(get_from_mock(server, (struct admin_reply){0, 32}, 40) == RPC_S_PROTOCOL_ERROR);
    EXPECT(get_from_mock(server, (struct admin_reply){0, 0}, 8) == RPC_S_PROTOCOL_ERROR);
    EXPECT(get_from_mock(server, (struct admin_reply){0, MAXDWORD}, 48) == RPC_S_PROTOCOL_ERROR);
}

/* These are refused before any router is asked, so it takes none. */
static void check_arguments(MPR_SERVER_HANDLE server)
{
    BYTE *good = (BYTE *)seven;
    BYTE *block = NULL;
    DWORD size = 0;
    HANDLE link = NULL;

    INVALID(MprAdminTransportGetInfo(NULL, PID_IP, &block, &size, NULL, NULL));
    INVALID(MprAdminTransportGetInfo(server, PID_IP, NULL, &size, NULL, &size));
    INVALID(MprAdminTransportSetInfo(NULL, PID_IP, good, 40, NULL, 0));
    INVALID(MprAdminTransportSetInfo(server, PID_IP, NULL, 40, NULL, 40));
    INVALID(MprAdminTransportSetInfo(server, PID_IP, good, 39, NULL, 0));
    INVALID(MprAdminTransportSetInfo(server, PID_IP, good, 40, good, 39));
    INVALID(MprAdminTransportSetInfo(server, PID_IP, good, ADMIN_MAX_BLOCK + 1, NULL, 0));
    INVALID(MprAdminInterfaceGetHandle(server, NULL, &link, FALSE));
    INVALID(MprAdminInterfaceGetHandle(server, L"lo", NULL, FALSE));
    INVALID(MprAdminInterfaceTransportSetInfo(server, link, PID_IP, NULL, 0));
    EXPECT(MprAdminInterfaceTransportSetInfo(server, link, PID_IP, good, 40) ==
           ERROR_INVALID_HANDLE);
    EXPECT(MprAdminInterfaceTransportGetInfo(server, server, PID_IP, &block, &size) ==
           ERROR_INVALID_HANDLE);
}

void check_calls_to_a_router(void)
{
    MPR_SERVER_HANDLE server = STALE;
    MPR_SERVER_HANDLE second = NULL;

    EXPECT(!MprAdminIsServiceRunning(NULL));
    EXPECT(MprAdminServerConnect(NULL, NULL) == RPC_S_INVALID_BINDING);
    EXPECT(MprAdminServerConnect(NULL, &server) == RPC_S_UNKNOWN_IF && !server);
    MprAdminServerDisconnect(server);

    /* The first connection leaves the mock's one instance busy, which is still a router. */
    HANDLE pipe = make_pipe();
    EXPECT(MprAdminServerConnect(NULL, &server) == NO_ERROR && server);
    EXPECT(MprAdminIsServiceRunning(NULL) && !MprAdminIsServiceRunning(L"\\\\not this one"));
    EXPECT(MprAdminServerConnect(L"\\\\not this one", &second) == ERROR_NOT_SUPPORTED);
    CloseHandle(pipe);

    EXPECT(MprAdminTransportSetInfo(server, PID_IP, (BYTE *)seven, 40, NULL, 0) ==
           RPC_S_UNKNOWN_IF);
    check_arguments(server);
    check_replies(server);
    MprAdminServerDisconnect(server);
}

void check_a_silent_router(void)
{
    MPR_SERVER_HANDLE server = NULL;
    HANDLE pipe = make_pipe();

    EXPECT(MprAdminServerConnect(NULL, &server) == NO_ERROR);
    CloseHandle(pipe);
    pipe = make_pipe();
    EXPECT(MprAdminTransportSetInfo(server, PID_IP, (BYTE *)seven, 40, NULL, 0) == ERROR_TIMEOUT);
    CloseHandle(pipe);
}

/* The router has eth0, which is up, and eth1. Protocol 8 runs on both. */
void check_running_interfaces(void)
{
    MPR_SERVER_HANDLE server = NULL;
    MPR_INTERFACE_0 *rows = NULL;
    BYTE **buffer = (BYTE **)&rows;
    BYTE *block = NULL;
    DWORD count = 0;
    DWORD total = 0;

    EXPECT(MprAdminServerConnect(NULL, &server) == NO_ERROR);
    EXPECT(MprAdminInterfaceEnum(server, 1, buffer, MAXDWORD, &count, &total, NULL) ==
           ERROR_NOT_SUPPORTED);
    EXPECT(MprAdminInterfaceEnum(server, 0, buffer, 1, &count, &total, NULL) == ERROR_MORE_DATA);
    EXPECT(count == 1 && total == 2 && rows->dwConnectionState == ROUTER_IF_STATE_CONNECTED);
    EXPECT(MprAdminInterfaceTransportGetInfo(server, rows->hInterface, PID_IP, &block, NULL) ==
           NO_ERROR);
    EXPECT(MprInfoBlockFind(block, 8, NULL, NULL, NULL) == NO_ERROR);
}
