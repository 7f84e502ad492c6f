#include "rtmtun/adapter.h"

#include <stdio.h>
#include <string.h>
#include <winternl.h>

#include "lib/debug/channel.h"
#include "lib/wire/client.h"
#include "rtmtun/keys.h"
#include "rtmtun/logger.h"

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
                                    "registry keys behind. Run rtm-install --tunnel again");
        return;
    }
    CloseHandle(sweeper.hThread);
    CloseHandle(sweeper.hProcess);
}

/* The sweeper comes first, so that there is no moment at which a kill would leave the keys. */
static uint32_t add_keys(struct handle_observer *observer, const struct tunnel_adapter *created)
{
    static atomic_bool has_made_one;

    if (!atomic_exchange(&has_made_one, true)) {
        start_sweeper();
        add_pipe_link();
    }
    return keys_add(created, &((struct rtmtun_adapter *)observer)->claim);
}

static void delete_keys(struct handle_observer *observer)
{
    HANDLE claim = ((struct rtmtun_adapter *)observer)->claim;

    if (claim)
        keys_sweep(claim);
}

void WINAPI WintunCloseAdapter(WINTUN_ADAPTER_HANDLE adapter)
{
    if (adapter)
        handle_close(adapter->handle);
    os_free(adapter);
}

/* Gives a Windows error, or else the adapter. */
static DWORD open_handle(const struct tunnel_message *question, struct rtmtun_adapter **opened)
{
    struct tunnel_message message = *question;
    struct wire_search run;

    if (!client_find_run(NULL, &run)) {
        if (question->frame.code != TUNNEL_CREATE)
            return ERROR_NOT_FOUND;
        debug_log(LOG_CLASS_ERR, "rtmtun",
                  "an adapter can be made only under rtm-run --allow tunnel");
        return ERROR_ACCESS_DENIED;
    }

    struct rtmtun_adapter *adapter = os_alloc(sizeof *adapter);

    if (!adapter)
        return ERROR_NOT_ENOUGH_MEMORY;
    adapter->observer = (struct handle_observer){add_keys, delete_keys};

    const DWORD error = handle_open(&run, &message, &adapter->observer, &adapter->handle);

    if (error) {
        os_free(adapter);
        return error;
    }
    adapter->index = message.adapter.index;
    *opened = adapter;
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

WINTUN_ADAPTER_HANDLE WINAPI WintunCreateAdapter(LPCWSTR name, LPCWSTR type, const GUID *guid)
{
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
    *luid = (NET_LUID){
        .Info = {.NetLuidIndex = adapter->index & 0xFFFFFF, .IfType = HELPER_TYPE_VIRTUAL}};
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
