/* One exchange with a running rtmhost. All of it has one deadline, so none can hang a caller. */
#include "lib/router/admin.h"

#include <string.h>

#include "lib/router/buffer.h"

enum {
    LOOK_AGAIN_MILLISECONDS = 250 /* WaitNamedPipe does not return when the server ends */
};

struct connection {
    HANDLE pipe;
    uint64_t deadline;
};

static DWORD time_left(uint64_t deadline)
{
    const uint64_t now = GetTickCount64();
    return deadline > now ? (DWORD)(deadline - now) : 0;
}

/* A pipe has one operation under way at most, so its own handle can be waited for. */
uint32_t admin_transfer(void *pipe, uint64_t deadline, bool is_write, void *data, uint32_t *size)
{
    OVERLAPPED operation = {0};
    DWORD done = 0;
    const BOOL finished = is_write ? WriteFile(pipe, data, *size, NULL, &operation)
                                   : ReadFile(pipe, data, *size, NULL, &operation);
    DWORD status = finished ? NO_ERROR : GetLastError();

    if (status == ERROR_IO_PENDING &&
        WaitForSingleObject(pipe, time_left(deadline)) != WAIT_OBJECT_0)
        CancelIo(pipe);
    if (status == NO_ERROR || status == ERROR_IO_PENDING || status == ERROR_MORE_DATA)
        status = GetOverlappedResult(pipe, &operation, &done, TRUE) ? NO_ERROR : GetLastError();
    *size = done;
    return status == ERROR_OPERATION_ABORTED ? ERROR_TIMEOUT : status;
}

static DWORD open_pipe(const wchar_t *name, HANDLE *pipe)
{
    *pipe = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED, NULL);
    return *pipe == INVALID_HANDLE_VALUE ? GetLastError() : NO_ERROR;
}

bool admin_router_runs(void)
{
    HANDLE pipe = NULL;
    const DWORD status = open_pipe(ADMIN_PIPE, &pipe);

    if (status == NO_ERROR)
        CloseHandle(pipe);
    return status == NO_ERROR || status == ERROR_PIPE_BUSY;
}

static DWORD connect_to(const wchar_t *name, struct connection *connection)
{
    DWORD status;

    while ((status = open_pipe(name, &connection->pipe)) == ERROR_PIPE_BUSY) {
        if (time_left(connection->deadline) == 0)
            return ERROR_TIMEOUT;
        WaitNamedPipeW(name, LOOK_AGAIN_MILLISECONDS);
    }
    return status == ERROR_FILE_NOT_FOUND ? RPC_S_UNKNOWN_IF : status;
}

/* A message arrives whole, so fewer bytes than were asked for is a fault of the server's. */
static DWORD transfer(const struct connection *connection, bool is_write, void *data, uint32_t size)
{
    uint32_t done = size;
    const DWORD status =
        admin_transfer(connection->pipe, connection->deadline, is_write, data, &done);

    if (status != NO_ERROR)
        return status == ERROR_TIMEOUT ? status : RPC_S_CALL_FAILED;
    return done == size ? NO_ERROR : RPC_S_PROTOCOL_ERROR;
}

static DWORD send_request(const struct connection *connection, const struct admin_call *call)
{
    const uint32_t size = block_size(call->block);
    struct admin_request *request = buffer_allocate(sizeof *request + size);

    if (!request)
        return ERROR_NOT_ENOUGH_MEMORY;
    *request = (struct admin_request){.version = ADMIN_VERSION,
                                      .verb = call->verb,
                                      .transport = call->transport,
                                      .block_size = size};
    if (call->interface_name)
        wcscpy(request->interface_name, call->interface_name);
    if (call->block)
        memcpy(&request[1], call->block, size);

    const DWORD status = transfer(connection, true, request, sizeof *request + size);
    buffer_free(request);
    return status;
}

static DWORD receive_block(const struct connection *connection, uint32_t size, uint8_t **answer)
{
    if (size == 0 || size > ADMIN_MAX_BLOCK)
        return RPC_S_PROTOCOL_ERROR;

    uint8_t *block = buffer_allocate(size);
    DWORD status = block ? transfer(connection, false, block, size) : ERROR_NOT_ENOUGH_MEMORY;

    if (status == NO_ERROR && block_fault(block, size))
        status = RPC_S_PROTOCOL_ERROR;
    if (status == NO_ERROR)
        *answer = block;
    else
        buffer_free(block);
    return status;
}

/* The client reads the pipe as bytes, so it can take the reply's head before its block. */
uint32_t admin_ask(const struct admin_call *call, uint8_t **answer)
{
    const uint32_t patience = call->milliseconds ? call->milliseconds : ADMIN_ROUTER_MILLISECONDS;
    struct connection connection = {.deadline = GetTickCount64() + patience};
    struct admin_reply reply = {0};
    ULONG server = 0;
    DWORD status = connect_to(call->pipe ? call->pipe : ADMIN_PIPE, &connection);

    if (status != NO_ERROR)
        return status;
    if (call->process && GetNamedPipeServerProcessId(connection.pipe, &server))
        *call->process =
            OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, server);
    status = send_request(&connection, call);
    if (status == NO_ERROR)
        status = transfer(&connection, false, &reply, sizeof reply);
    if (status == NO_ERROR)
        status = reply.status;
    if (status == NO_ERROR && answer)
        status = receive_block(&connection, reply.block_size, answer);
    CloseHandle(connection.pipe);
    return status;
}
