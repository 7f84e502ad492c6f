/* One exchange with the running router. All of it has one deadline, so no router can hang a caller.
 */
#include "router.h"

#include <string.h>

#include "lib/router/block.h"

struct connection {
    HANDLE pipe;
    ULONGLONG deadline;
};

static DWORD time_left(const struct connection *connection)
{
    const ULONGLONG now = GetTickCount64();
    return connection->deadline > now ? (DWORD)(connection->deadline - now) : 0;
}

static DWORD open_pipe(HANDLE *pipe)
{
    *pipe = CreateFileW(ADMIN_PIPE, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED, NULL);
    return *pipe == INVALID_HANDLE_VALUE ? GetLastError() : NO_ERROR;
}

bool router_is_running(void)
{
    HANDLE pipe = NULL;
    const DWORD status = open_pipe(&pipe);

    if (status == NO_ERROR)
        CloseHandle(pipe);
    return status == NO_ERROR || status == ERROR_PIPE_BUSY;
}

static DWORD connect_to_router(struct connection *connection)
{
    enum {
        LOOK_AGAIN_MILLISECONDS = 250 /* the wait does not end if the router does */
    };
    DWORD status;

    connection->deadline = GetTickCount64() + ADMIN_ROUTER_MILLISECONDS;
    while ((status = open_pipe(&connection->pipe)) == ERROR_PIPE_BUSY) {
        if (time_left(connection) == 0)
            return ERROR_TIMEOUT;
        WaitNamedPipeW(ADMIN_PIPE, LOOK_AGAIN_MILLISECONDS);
    }
    return status == ERROR_FILE_NOT_FOUND ? RPC_S_UNKNOWN_IF : status;
}

/* A message arrives whole, so fewer bytes than were asked for is a fault of the router's. */
static DWORD transfer(const struct connection *connection, bool is_write, void *data, DWORD size)
{
    OVERLAPPED request = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD status = NO_ERROR;
    DWORD done = 0;

    if (!request.hEvent)
        return GetLastError();

    const BOOL finished = is_write ? WriteFile(connection->pipe, data, size, NULL, &request)
                                   : ReadFile(connection->pipe, data, size, NULL, &request);
    if (!finished && GetLastError() != ERROR_IO_PENDING) {
        status = RPC_S_CALL_FAILED;
    } else {
        if (WaitForSingleObject(request.hEvent, time_left(connection)) != WAIT_OBJECT_0)
            CancelIoEx(connection->pipe, &request);
        if (!GetOverlappedResult(connection->pipe, &request, &done, TRUE))
            status = GetLastError() == ERROR_OPERATION_ABORTED ? ERROR_TIMEOUT : RPC_S_CALL_FAILED;
        else if (done != size)
            status = RPC_S_PROTOCOL_ERROR;
    }
    CloseHandle(request.hEvent);
    return status;
}

static DWORD send_request(const struct connection *connection, struct subject subject,
                          const BYTE *block)
{
    const uint32_t size = block ? block_size(block) : 0;
    struct admin_request *request = buffer_allocate(sizeof *request + size);

    if (!request)
        return ERROR_NOT_ENOUGH_MEMORY;
    *request = (struct admin_request){.version = ADMIN_VERSION,
                                      .verb = subject.verb,
                                      .transport = subject.transport,
                                      .block_size = size};
    if (subject.interface_name)
        wcscpy(request->interface_name, subject.interface_name);
    if (block)
        memcpy(&request[1], block, size);

    const DWORD status = transfer(connection, true, request, sizeof *request + size);
    buffer_free(request);
    return status;
}

static DWORD receive_block(const struct connection *connection, uint32_t size, BYTE **block)
{
    if (size == 0 || size > ADMIN_MAX_BLOCK)
        return RPC_S_PROTOCOL_ERROR;
    *block = buffer_allocate(size);
    if (!*block)
        return ERROR_NOT_ENOUGH_MEMORY;

    DWORD status = transfer(connection, false, *block, size);
    if (status == NO_ERROR && !is_block(*block, size))
        status = RPC_S_PROTOCOL_ERROR;
    if (status != NO_ERROR)
        withdraw_block(block, NULL);
    return status;
}

/* This end reads the pipe as bytes, so it can take the reply's head before its block. */
static DWORD exchange(struct subject subject, const BYTE *sent, BYTE **received)
{
    struct connection connection;
    struct admin_reply reply = {0};
    DWORD status = connect_to_router(&connection);

    if (status != NO_ERROR)
        return status;
    status = send_request(&connection, subject, sent);
    if (status == NO_ERROR)
        status = transfer(&connection, false, &reply, sizeof reply);
    if (status == NO_ERROR)
        status = reply.status;
    if (status == NO_ERROR && received)
        status = receive_block(&connection, reply.block_size, received);
    CloseHandle(connection.pipe);
    return status;
}

DWORD router_get(struct subject subject, BYTE **block, DWORD *size)
{
    const DWORD status = exchange(subject, NULL, block);

    if (status == NO_ERROR && size)
        *size = block_size(*block);
    return status;
}

DWORD router_set(struct subject subject, const BYTE *block)
{
    return exchange(subject, block, NULL);
}
