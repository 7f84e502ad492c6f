/* The server's end of a pipe. No client can keep another waiting, or hold a thread for long. */
#include "rtmhost/admin/listener.h"

#include <winsock2.h>

#include "lib/os/win32_thread.h"
#include "lib/router/buffer.h"
#include "lib/text/wide.h"
#include "rtmhost/admin/requests.h"
#include "rtmhost/base/log.h"

enum {
    BUFFER_SIZE = 64 * 1024,
    MAX_CONNECTIONS = 16, /* served at a time; further clients find the pipe busy */
    MAX_REQUEST = sizeof(struct admin_request) + ADMIN_MAX_BLOCK,
    CLAIM_MILLISECONDS = 1000,
    RETRY_MILLISECONDS = 1000,
};

struct server {
    const wchar_t *name;
    HANDLE vacancies; /* a semaphore */
    HANDLE listener;
};

struct connection {
    const struct server *server;
    HANDLE pipe;
};

static DWORD transfer(HANDLE pipe, bool is_write, void *data, uint32_t *size)
{
    return admin_transfer(pipe, GetTickCount64() + ADMIN_CLIENT_MILLISECONDS, is_write, data, size);
}

/* A message that is longer than any request is left unfinished, with ERROR_MORE_DATA. */
static DWORD read_message(HANDLE pipe, struct bytes *message)
{
    DWORD status = ERROR_MORE_DATA;

    message->count = 0;
    while (status == ERROR_MORE_DATA && message->count <= MAX_REQUEST) {
        uint8_t chunk[BUFFER_SIZE];
        uint32_t size = sizeof chunk;

        status = transfer(pipe, false, chunk, &size);
        bytes_append(message, chunk, size);
    }
    return message->count > MAX_REQUEST ? ERROR_MORE_DATA : status;
}

/* Frees `block`. */
static DWORD send_reply(HANDLE pipe, DWORD status, uint8_t *block)
{
    const struct admin_reply head = {status, status == NO_ERROR ? block_size(block) : 0};
    struct bytes reply = {0};
    uint32_t size = sizeof head + head.block_size;

    bytes_append(&reply, &head, sizeof head);
    bytes_append(&reply, block, head.block_size);
    buffer_free(block);
    status = transfer(pipe, true, reply.at, &size);
    ARRAY_CLEAR(&reply);
    return status;
}

/* A client that sends less than a request's head speaks another protocol, and gets no reply. */
static DWORD WINAPI converse(void *argument)
{
    struct connection *connection = argument;
    const struct server *server = connection->server;
    struct bytes message = {0};
    uint8_t *answer = NULL;
    DWORD status = read_message(connection->pipe, &message);

    if ((status == NO_ERROR || status == ERROR_MORE_DATA) &&
        message.count >= sizeof(struct admin_request)) {
        status = status == NO_ERROR ? request_answer(&message, &answer) : ERROR_INVALID_PARAMETER;

        /* The read waits until the client has taken the reply, and closed its end. */
        if (send_reply(connection->pipe, status, answer) == NO_ERROR)
            read_message(connection->pipe, &message);
    }
    ARRAY_CLEAR(&message);
    CloseHandle(connection->pipe);
    ReleaseSemaphore(server->vacancies, 1, NULL);
    free(connection);
    return 0;
}

static HANDLE create_instance(const wchar_t *name)
{
    return CreateNamedPipeW(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED,
                            PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS,
                            PIPE_UNLIMITED_INSTANCES, BUFFER_SIZE, BUFFER_SIZE, 0, NULL);
}

/* The next instance is made before this one is served, so that the name never lapses. */
static DWORD WINAPI accept_clients(void *argument)
{
    struct server *server = argument;

    for (;;) {
        struct connection *connection = allocate_zeroed(sizeof *connection);
        OVERLAPPED operation = {0};
        DWORD size = 0;

        *connection = (struct connection){server, server->listener};
        if (!ConnectNamedPipe(connection->pipe, &operation) && GetLastError() == ERROR_IO_PENDING)
            GetOverlappedResult(connection->pipe, &operation, &size, TRUE);
        WaitForSingleObject(server->vacancies, INFINITE);
        while ((server->listener = create_instance(server->name)) == INVALID_HANDLE_VALUE) {
            log_error("cannot listen for requests (%s)", error_text(GetLastError()).text);
            Sleep(RETRY_MILLISECONDS);
        }
        if (!CloseHandle(win32_thread_create(converse, connection)))
            converse(connection);
    }
    return 0;
}

/*
 * A mutex of the same name decides who serves. It is owned by the caller's thread, which lasts as
 * long as the process. Unlike FILE_FLAG_FIRST_PIPE_INSTANCE, it can wait for a process that is just
 * ending, as the service's is when an installer restarts it.
 */
static bool claim_name(const wchar_t *name)
{
    wchar_t claim[MAX_PATH];

    (void)swprintf(claim, COUNT_OF(claim), L"Global\\%ls", wcsrchr(name, L'\\') + 1);

    HANDLE mutex = CreateMutexW(NULL, FALSE, claim);
    const DWORD result = WaitForSingleObject(mutex, CLAIM_MILLISECONDS);

    if (result == WAIT_OBJECT_0 || result == WAIT_ABANDONED)
        /* cppcheck-suppress resourceLeak */
        return true;
    CloseHandle(mutex);
    return false;
}

bool listener_start(const wchar_t *name)
{
    if (!claim_name(name))
        return false;

    struct server *server = allocate_zeroed(sizeof *server);
    *server = (struct server){name, CreateSemaphoreW(NULL, MAX_CONNECTIONS, MAX_CONNECTIONS, NULL),
                              create_instance(name)};
    if (server->vacancies && server->listener != INVALID_HANDLE_VALUE &&
        CloseHandle(win32_thread_create(accept_clients, server)))
        return true;
    log_error("cannot listen for requests (%s)", error_text(GetLastError()).text);
    free(server);
    return false;
}
