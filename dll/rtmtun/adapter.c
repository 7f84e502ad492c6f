#include "rtmtun/adapter.h"

#include <stdio.h>
#include <string.h>
#include <winternl.h>

#include "lib/debug/channel.h"
#include "lib/wire/client.h"
#include "rtmtun/keys.h"
#include "rtmtun/logger.h"
#include "rtmtun/reader.h"

#define DESCRIPTION_END L" Tunnel"

enum {
    DRIVER_VERSION = 14, /* 0.14 */
    NAME_CHARS = 128,    /* with the NUL */
};

WINTUN_CREATE_ADAPTER_FUNC WintunCreateAdapter;
WINTUN_OPEN_ADAPTER_FUNC WintunOpenAdapter;
WINTUN_CLOSE_ADAPTER_FUNC WintunCloseAdapter;
WINTUN_DELETE_DRIVER_FUNC WintunDeleteDriver;
WINTUN_GET_ADAPTER_LUID_FUNC WintunGetAdapterLUID;
WINTUN_GET_RUNNING_DRIVER_VERSION_FUNC WintunGetRunningDriverVersion;

NTSTATUS NTAPI NtCreateSymbolicLinkObject(HANDLE *link, ACCESS_MASK access,
                                          OBJECT_ATTRIBUTES *attributes, UNICODE_STRING *target);

struct rtmtun_adapter {
    atomic_uint holders;
    uint32_t index;
    struct wire_connection connection;
    struct reader reader;
    struct os_lock turn; /* to ask, and to close */
    bool is_closed;
    enum tunnel_verb verb; /* of the last question */
    /* The reader fills in these two, and then sets the event. */
    struct tunnel_message item;
    DWORD error;
    HANDLE answered;
};

static const DWORD error_of_status[TUNNEL_STATUS_COUNT] = {
    [TUNNEL_NO_ADAPTER] = ERROR_NOT_FOUND,
    [TUNNEL_GUID_IN_USE] = ERROR_ALREADY_EXISTS,
    [TUNNEL_HAS_SESSION] = ERROR_ALREADY_INITIALIZED,
    [TUNNEL_NAME_IN_USE] = ERROR_DUP_NAME,
    [TUNNEL_NOT_ALLOWED] = ERROR_ACCESS_DENIED,
    [TUNNEL_DRY_RUN] = ERROR_NOT_SUPPORTED,
    [TUNNEL_TOO_MANY] = ERROR_NO_SYSTEM_RESOURCES,
    [TUNNEL_FAILED] = ERROR_GEN_FAILURE,
};

static const struct frame *receive(const struct rtmtun_adapter *adapter, struct inbox *inbox)
{
    const char *fault = NULL;
    const struct frame *frame;

    while (!(frame = inbox_take(inbox, &fault)) && !fault) {
        if (!wire_fill(inbox, &adapter->connection.down))
            return NULL;
    }
    if (frame)
        fault = tunnel_check_answer(frame);
    if (fault)
        debug_log(LOG_CLASS_ERR, "rtmtun", "rtm-run sent %s", fault);
    return fault ? NULL : frame;
}

/* The keys are made and deleted here, so that they last for just as long as the link. */
static void read_answers(void *context)
{
    struct rtmtun_adapter *adapter = context;
    _Alignas(struct frame) uint8_t bytes[2 * WIRE_MAX_BODY];
    struct inbox inbox = {.bytes = bytes, .capacity = sizeof bytes};
    HANDLE claim = NULL;

    for (const struct frame *frame; (frame = receive(adapter, &inbox)) != NULL;) {
        if (frame->kind == TUNNEL_RENAMED) {
            keys_rename(frame_body(frame));
        } else if (frame->kind != WIRE_END) {
            memcpy(&adapter->item, frame, frame_bytes(frame));
        } else {
            adapter->error = error_of_status[frame->code];
            if (!adapter->error && adapter->verb == TUNNEL_CREATE)
                adapter->error = keys_add(&adapter->item.adapter, &claim);
            SetEvent(adapter->answered);
        }
    }
    if (claim)
        keys_sweep(claim);
}

DWORD adapter_ask(struct rtmtun_adapter *adapter, const struct tunnel_message *question,
                  struct tunnel_message *answer)
{
    static const atomic_bool never = false;
    const HANDLE events[] = {adapter->answered, adapter->reader.thread};
    DWORD error = ERROR_HANDLE_EOF;

    if (!os_lock_acquire_unless_dead(&adapter->turn))
        return error;
    adapter->verb = question->frame.code;
    if (!adapter->is_closed &&
        os_fifo_write(&adapter->connection.up, (const uint8_t *)question,
                      (uint32_t)frame_bytes(&question->frame), &never) &&
        WaitForMultipleObjects(ARRAYSIZE(events), events, FALSE, INFINITE) == WAIT_OBJECT_0) {
        error = adapter->error;
        *answer = adapter->item;
    }
    os_lock_release(&adapter->turn);
    return error;
}

void adapter_hold(struct rtmtun_adapter *adapter)
{
    adapter->holders++;
}

void adapter_release(struct rtmtun_adapter *adapter)
{
    if (--adapter->holders == 0)
        os_free(adapter);
}

void WINAPI WintunCloseAdapter(WINTUN_ADAPTER_HANDLE adapter)
{
    if (!adapter || !os_lock_acquire_unless_dead(&adapter->turn))
        return;
    adapter->is_closed = true;
    /* rtm-run removes the link before it closes its end. */
    os_fifo_close(&adapter->connection.up);
    reader_join(&adapter->reader);
    os_fifo_close(&adapter->connection.down);
    CloseHandle(adapter->answered);
    os_lock_release(&adapter->turn);
    adapter_release(adapter);
}

static DWORD connect_adapter(struct rtmtun_adapter *adapter, DWORD error_without_run)
{
    const enum wire_outcome outcome = client_connect_to(WIRE_TUNNEL, &adapter->connection);

    if (outcome != WIRE_CONNECTED)
        return outcome == WIRE_NO_RUN ? error_without_run : ERROR_TIMEOUT;
    adapter->answered = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (adapter->answered && reader_start(&adapter->reader, read_answers, adapter))
        return 0;
    if (adapter->answered)
        CloseHandle(adapter->answered);
    wire_disconnect(&adapter->connection);
    return ERROR_NOT_ENOUGH_MEMORY;
}

/* Asks a connection's first question. Gives a Windows error, or else the handle. */
static DWORD open_handle(const struct tunnel_message *question, struct rtmtun_adapter **handle)
{
    struct rtmtun_adapter *adapter = os_alloc(sizeof *adapter);
    const bool creates = question->frame.code == TUNNEL_CREATE;
    struct tunnel_message answer;
    DWORD error = adapter
                      ? connect_adapter(adapter, creates ? ERROR_ACCESS_DENIED : ERROR_NOT_FOUND)
                      : ERROR_NOT_ENOUGH_MEMORY;

    if (error == ERROR_ACCESS_DENIED)
        debug_log(LOG_CLASS_ERR, "rtmtun",
                  "an adapter can be made only under rtm-run --allow tunnel");
    if (error) {
        os_free(adapter);
        return error;
    }
    adapter->holders = 1;
    error = adapter_ask(adapter, question, &answer);
    if (error) {
        WintunCloseAdapter(adapter);
        return error;
    }
    adapter->index = answer.adapter.index;
    *handle = adapter;
    return 0;
}

static bool is_name(const WCHAR *name)
{
    return name && wcsnlen(name, NAME_CHARS) < NAME_CHARS;
}

static void put_name(char narrow[HELPER_NAME_BYTES], const WCHAR *name)
{
    WideCharToMultiByte(CP_UTF8, 0, name, -1, narrow, HELPER_NAME_BYTES, NULL, NULL);
}

static void put_description(char narrow[HELPER_NAME_BYTES], const WCHAR *type)
{
    WCHAR description[NAME_CHARS];
    const size_t length = wcsnlen(type, NAME_CHARS - ARRAYSIZE(DESCRIPTION_END));

    memcpy(description, type, length * sizeof *type);
    memcpy(description + length, DESCRIPTION_END, sizeof DESCRIPTION_END);
    put_name(narrow, description);
}

/* wireguard-go opens its pipe under this name, minding the case, and Wine has only "PIPE". */
static void add_pipe_link(void)
{
    UNICODE_STRING name;
    UNICODE_STRING target;
    OBJECT_ATTRIBUTES attributes;
    HANDLE link; /* stays open for as long as the process lives */

    RtlInitUnicodeString(&name, L"\\??\\pipe");
    RtlInitUnicodeString(&target, L"\\Device\\NamedPipe");
    InitializeObjectAttributes(&attributes, &name, OBJ_OPENIF, NULL, NULL);
    NtCreateSymbolicLinkObject(&link, GENERIC_ALL, &attributes, &target);
}

/* It is detached, so that the Ctrl-C which ends the program does not end it too. */
static void start_sweeper(void)
{
    char folder[MAX_PATH] = "";
    char command[2 * MAX_PATH];
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION sweeper;

    GetSystemDirectoryA(folder, sizeof folder);
    snprintf(command, sizeof command, "%s\\rtmtun.exe %lu", folder, GetCurrentProcessId());
    if (!CreateProcessA(NULL, command, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, folder, &startup,
                        &sweeper)) {
        logger_say(WINTUN_LOG_WARN, "Cannot start rtmtun.exe, so a crash would leave the adapter's "
                                    "registry keys behind. Run install.sh --tunnel again");
        return;
    }
    CloseHandle(sweeper.hThread);
    CloseHandle(sweeper.hProcess);
}

WINTUN_ADAPTER_HANDLE WINAPI WintunCreateAdapter(LPCWSTR name, LPCWSTR type, const GUID *guid)
{
    static atomic_bool has_made_one;
    struct tunnel_message question = tunnel_question(TUNNEL_CREATE);
    struct rtmtun_adapter *adapter;

    if (!is_name(name) || !is_name(type) || (!name[0] && !type[0]))
        return logger_fail(ERROR_INVALID_PARAMETER, "create the adapter");
    put_name(question.adapter.alias, name[0] ? name : type);
    put_description(question.adapter.description, type);
    if (guid)
        memcpy(question.adapter.guid, guid, sizeof *guid);

    const DWORD error = open_handle(&question, &adapter);

    if (error)
        return logger_fail(error, "create the adapter");
    if (!atomic_exchange(&has_made_one, true)) {
        start_sweeper();
        add_pipe_link();
    }
    logger_say(WINTUN_LOG_INFO, "Created the adapter, as a TUN link of Linux");
    return adapter;
}

WINTUN_ADAPTER_HANDLE WINAPI WintunOpenAdapter(LPCWSTR name)
{
    struct tunnel_message question = tunnel_question(TUNNEL_OPEN);
    struct rtmtun_adapter *adapter = NULL;

    if (!is_name(name))
        return logger_fail(ERROR_INVALID_PARAMETER, "open the adapter");
    put_name(question.adapter.alias, name);

    const DWORD error = name[0] ? open_handle(&question, &adapter) : ERROR_NOT_FOUND;

    return error ? logger_fail(error, "open the adapter") : adapter;
}

void WINAPI WintunGetAdapterLUID(WINTUN_ADAPTER_HANDLE adapter, NET_LUID *luid)
{
    *luid = (NET_LUID){.Info = {.NetLuidIndex = adapter->index, .IfType = HELPER_TYPE_VIRTUAL}};
}

/* The driver counts as running while the run has an adapter. */
static DWORD find_any_adapter(void)
{
    const struct tunnel_message question = tunnel_question(TUNNEL_FIND_ANY);
    struct rtmtun_adapter *handle = NULL;
    const DWORD error = open_handle(&question, &handle);

    WintunCloseAdapter(handle);
    return error;
}

DWORD WINAPI WintunGetRunningDriverVersion(void)
{
    const DWORD error = find_any_adapter();

    SetLastError(error == ERROR_NOT_FOUND ? ERROR_FILE_NOT_FOUND : error);
    return error ? 0 : DRIVER_VERSION;
}

BOOL WINAPI WintunDeleteDriver(void)
{
    const DWORD error = find_any_adapter();

    if (error != ERROR_NOT_FOUND)
        SetLastError(error ? error : ERROR_DEVICE_IN_USE);
    return error == ERROR_NOT_FOUND;
}
