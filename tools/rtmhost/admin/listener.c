/* Both ends of such a pipe. No client can keep another waiting, or hold a thread for long. */
#include "rtmhost/admin/listener.h"

#include <wchar.h>

#include "lib/router/admin.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

enum {
    BUFFER_SIZE = 64 * 1024,
    MAX_CONNECTIONS = 16, /* served at a time; further clients find the pipe busy */
    CLAIM_MILLISECONDS = 1000,
    RETRY_MILLISECONDS = 1000,
    REPLY_MILLISECONDS = 120 * 1000,
    MAX_REPLY = 1024 * 1024,
};

struct server {
    const wchar_t *name;
    size_t max_request;
    pipe_handler handler;
    HANDLE vacancies; /* a semaphore */
    HANDLE listener;
};

struct connection {
    const struct server *server;
    HANDLE pipe;
};

/* Finishes the one operation under way on `pipe`, given what the call that began it returned. */
static DWORD finish(HANDLE pipe, BOOL done, OVERLAPPED *operation, DWORD milliseconds, DWORD *size)
{
    const DWORD status = done ? NO_ERROR : GetLastError();

    *size = 0;
    if (status != NO_ERROR && status != ERROR_IO_PENDING && status != ERROR_MORE_DATA)
        return status;
    if (status == ERROR_IO_PENDING && WaitForSingleObject(pipe, milliseconds) != WAIT_OBJECT_0)
        CancelIo(pipe);
    if (GetOverlappedResult(pipe, operation, size, TRUE))
        return NO_ERROR;
    return GetLastError() == ERROR_OPERATION_ABORTED ? ERROR_TIMEOUT : GetLastError();
}

/* A message of more than `limit` bytes is left unfinished, with ERROR_MORE_DATA. */
static DWORD read_message(HANDLE pipe, size_t limit, DWORD milliseconds, struct bytes *message)
{
    DWORD status = ERROR_MORE_DATA;

    while (status == ERROR_MORE_DATA && message->count <= limit) {
        uint8_t chunk[BUFFER_SIZE];
        OVERLAPPED operation = {0};
        DWORD size = 0;

        status = finish(pipe, ReadFile(pipe, chunk, sizeof chunk, NULL, &operation), &operation,
                        milliseconds, &size);
        bytes_append(message, chunk, size);
    }
    return message->count > limit ? ERROR_MORE_DATA : status;
}

static DWORD write_message(HANDLE pipe, const struct bytes *message)
{
    OVERLAPPED operation = {0};
    DWORD size = 0;

    return finish(pipe, WriteFile(pipe, message->at, (DWORD)message->count, NULL, &operation),
                  &operation, ADMIN_CLIENT_MILLISECONDS, &size);
}

static DWORD WINAPI converse(void *argument)
{
    struct connection *connection = argument;
    const struct server *server = connection->server;
    struct bytes request = {0};
    struct bytes reply = {0};
    const DWORD status =
        read_message(connection->pipe, server->max_request, ADMIN_CLIENT_MILLISECONDS, &request);

    if (status == NO_ERROR || status == ERROR_MORE_DATA) {
        server->handler(status == NO_ERROR ? &request : &(struct bytes){0}, &reply);
        ARRAY_CLEAR(&request);

        /* The read ends when the client closes, and so has the reply. */
        if (write_message(connection->pipe, &reply) == NO_ERROR)
            read_message(connection->pipe, server->max_request, ADMIN_CLIENT_MILLISECONDS,
                         &request);
    }
    ARRAY_CLEAR(&request);
    ARRAY_CLEAR(&reply);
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
        finish(connection->pipe, ConnectNamedPipe(connection->pipe, &operation), &operation,
               INFINITE, &size);
        WaitForSingleObject(server->vacancies, INFINITE);
        while ((server->listener = create_instance(server->name)) == INVALID_HANDLE_VALUE) {
            log_error("cannot listen for requests (%s)", error_text(GetLastError()).text);
            Sleep(RETRY_MILLISECONDS);
        }
        if (!CloseHandle(CreateThread(NULL, 0, converse, connection, 0, NULL)))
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

bool pipe_serve(const wchar_t *name, size_t max_request, pipe_handler handler)
{
    if (!claim_name(name))
        return false;

    struct server *server = allocate_zeroed(sizeof *server);
    *server = (struct server){name, max_request, handler,
                              CreateSemaphoreW(NULL, MAX_CONNECTIONS, MAX_CONNECTIONS, NULL),
                              create_instance(name)};
    if (server->vacancies && server->listener != INVALID_HANDLE_VALUE &&
        CloseHandle(CreateThread(NULL, 0, accept_clients, server, 0, NULL)))
        return true;
    log_error("cannot listen for requests (%s)", error_text(GetLastError()).text);
    free(server);
    return false;
}

static HANDLE connect_to(const wchar_t *name)
{
    HANDLE pipe;

    do
        pipe = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                           FILE_FLAG_OVERLAPPED, NULL);
    while (pipe == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
           WaitNamedPipeW(name, REPLY_MILLISECONDS));
    return pipe;
}

DWORD pipe_ask(const wchar_t *name, const struct bytes *request, struct bytes *reply,
               HANDLE *server)
{
    HANDLE pipe = connect_to(name);
    DWORD mode = PIPE_READMODE_MESSAGE;
    ULONG process = 0;

    *server = NULL;
    if (pipe == INVALID_HANDLE_VALUE)
        return GetLastError();
    if (GetNamedPipeServerProcessId(pipe, &process))
        *server = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process);

    DWORD status = SetNamedPipeHandleState(pipe, &mode, NULL, NULL) ? write_message(pipe, request)
                                                                    : GetLastError();
    if (status == NO_ERROR)
        status = read_message(pipe, MAX_REPLY, REPLY_MILLISECONDS, reply);
    CloseHandle(pipe);
    return status;
}
