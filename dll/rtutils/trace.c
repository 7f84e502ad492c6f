/* Tracing: registers its clients, and writes their formatted text, plain text and dumps. */
#include "line.h"

#include <wchar.h>

#define TRACING_KEY L"Software\\Microsoft\\Tracing"
#define EVERY_COMPONENT 0xFFFF0000U

enum {
    MAX_CLIENTS = 256,
    NAME_SIZE = 64,
    BYTES_PER_LINE = 16,
};

/* An output is off if its handle is NULL. */
struct output {
    HANDLE handle;
    DWORD mask;
};

struct client {
    DWORD id; /* 0 for a free slot. Ids are not used again, so a stale one reaches nobody. */
    wchar_t name[NAME_SIZE];
    struct output console;
    struct output file;
};

BOOLEAN WINAPI RtlDllShutdownInProgress(void);

/* Clients register from their own DllMain, so tracing needs no set-up and starts no thread. */
static SRWLOCK lock = SRWLOCK_INIT;
static struct client clients[MAX_CLIENTS];
static DWORD last_id;

static struct client *slot_with(DWORD id)
{
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        if (clients[i].id == id)
            return &clients[i];
    }
    return NULL;
}

static struct client *find(DWORD id)
{
    return id != 0 ? slot_with(id) : NULL;
}

static DWORD setting(const wchar_t *key, const wchar_t *name, DWORD otherwise)
{
    DWORD value = 0;
    DWORD size = sizeof value;

    return RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_DWORD, NULL, &value, &size) ==
                   NO_ERROR
               ? value
               : otherwise;
}

/* `key` is the client's registry key, which may name a folder, or NULL for the default folder. */
static HANDLE open_log(const wchar_t *name, const wchar_t *key)
{
    struct line path = {0};
    DWORD size = MAX_PATH * sizeof(wchar_t);

    if (!key || RegGetValueW(HKEY_LOCAL_MACHINE, key, L"FileDirectory", RRF_RT_REG_SZ, NULL,
                             path.text, &size) != NO_ERROR)
        ExpandEnvironmentStringsW(L"%SystemRoot%\\tracing", path.text, MAX_PATH);
    CreateDirectoryW(path.text, NULL);
    path.length = wcslen(path.text);

    const size_t name_start = path.length + 1;
    line_format(&path, L"\\%s.LOG", name);
    for (size_t i = name_start; i < path.length; i++) {
        if (wcschr(L"\\/:*?\"<>|", path.text[i]))
            path.text[i] = L'_';
    }

    HANDLE file = CreateFileW(path.text, FILE_APPEND_DATA,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_ALWAYS, 0, NULL);
    return file != INVALID_HANDLE_VALUE ? file : NULL;
}

/* False, with the last error set, if the caller asked for a file and cannot have it. */
static bool open_outputs(struct client *client, DWORD flags)
{
    bool to_console = flags & TRACE_USE_CONSOLE;
    struct line key = {0};

    client->console.mask = client->file.mask = EVERY_COMPONENT;
    if (flags & TRACE_USE_FILE) {
        client->file.handle = open_log(client->name, NULL);
        if (!client->file.handle)
            return false;
    } else if (!to_console) {
        line_format(&key, TRACING_KEY L"\\%s", client->name);
        to_console = setting(key.text, L"EnableConsoleTracing", 0) &&
                     setting(TRACING_KEY, L"EnableConsoleTracing", 0);
        client->console.mask = setting(key.text, L"ConsoleTracingMask", EVERY_COMPONENT);
        client->file.mask = setting(key.text, L"FileTracingMask", EVERY_COMPONENT);
        if (setting(key.text, L"EnableFileTracing", 0))
            client->file.handle = open_log(client->name, key.text);
    }

    wchar_t forced[2] = {0};
    if (GetEnvironmentVariableW(L"RTUTILS_TRACE", forced, 2) == 1 && forced[0] == L'1') {
        to_console = true;
        client->console.mask = EVERY_COMPONENT;
    }
    client->console.handle = to_console ? GetStdHandle(STD_ERROR_HANDLE) : NULL;
    return true;
}

static void close_outputs(const struct client *client)
{
    if (client->file.handle)
        CloseHandle(client->file.handle);
}

static DWORD register_client(struct text name, DWORD flags)
{
    struct client client = {0};
    struct line wide = {0};

    line_add(&wide, name);
    if (wide.length == 0) {
        SetLastError(ERROR_INVALID_PARAMETER);
        return INVALID_TRACEID;
    }
    wmemcpy(client.name, wide.text, NAME_SIZE - 1);
    if (!open_outputs(&client, flags))
        return INVALID_TRACEID;

    AcquireSRWLockExclusive(&lock);
    struct client *slot = last_id < INVALID_TRACEID - 1 ? slot_with(0) : NULL;
    if (slot) {
        client.id = ++last_id;
        *slot = client;
    }
    ReleaseSRWLockExclusive(&lock);

    if (slot)
        return client.id;
    close_outputs(&client);
    SetLastError(ERROR_NO_SYSTEM_RESOURCES);
    return INVALID_TRACEID;
}

/*
 * A client may trace and deregister as the process exits. The other threads are dead by then. If
 * one of them died while releasing the lock, the next release would spin for ever.
 */
static void lock_unless_exiting(void)
{
    if (!RtlDllShutdownInProgress())
        AcquireSRWLockExclusive(&lock);
}

static void unlock_unless_exiting(void)
{
    if (!RtlDllShutdownInProgress())
        ReleaseSRWLockExclusive(&lock);
}

static DWORD deregister_client(DWORD id)
{
    lock_unless_exiting();

    struct client *client = find(id);
    if (client) {
        close_outputs(client);
        *client = (struct client){0};
    }
    unlock_unless_exiting();
    return client ? NO_ERROR : ERROR_INVALID_PARAMETER;
}

static DWORD get_console(DWORD id, HANDLE *console)
{
    AcquireSRWLockShared(&lock);
    const struct client *client = console ? find(id) : NULL;
    if (client)
        *console = client->console.handle;
    ReleaseSRWLockShared(&lock);
    return client ? NO_ERROR : ERROR_INVALID_PARAMETER;
}

static bool takes(const struct output *output, DWORD flags)
{
    return output->handle &&
           (!(flags & TRACE_USE_MASK) || (flags & output->mask & EVERY_COMPONENT));
}

/* Whether a line with these flags would go anywhere. */
static bool client_wants(DWORD id, DWORD flags)
{
    lock_unless_exiting();

    const struct client *client = find(id);
    const bool wanted = client && (takes(&client->console, flags) || takes(&client->file, flags));
    unlock_unless_exiting();
    return wanted;
}

static void add_prefix(struct line *line, const struct client *client, DWORD flags)
{
    SYSTEMTIME now;

    GetLocalTime(&now);
    line_format(line, L"[%s] ", client->name);
    if (flags & TRACE_USE_DATE)
        line_format(line, L"%04u-%02u-%02u ", now.wYear, now.wMonth, now.wDay);
    line_format(line, L"%02u:%02u:%02u", now.wHour, now.wMinute, now.wSecond);
    line_format(line, flags & TRACE_USE_MSEC ? L".%03u: " : L": ", now.wMilliseconds);
}

/* Returns the number of characters written, prefix included, or 0. */
static DWORD client_write(DWORD id, DWORD flags, const struct line *text)
{
    const DWORD error = GetLastError(); /* callers trace a failure first, and look at it after */
    struct line line = {0};
    DWORD length = 0;
    bool written = false;

    lock_unless_exiting();

    const struct client *client = find(id);
    if (client) {
        if (!(flags & TRACE_NO_STDINFO))
            add_prefix(&line, client, flags);
        line_add(&line, WIDE(text->text));
        length = (DWORD)line.length;
        line_trim(&line);
        written |= takes(&client->console, flags) && line_write(&line, client->console.handle);
        written |= takes(&client->file, flags) && line_write(&line, client->file.handle);
    }
    unlock_unless_exiting();
    SetLastError(error);
    return written ? length : 0;
}

static DWORD trace_format(DWORD id, DWORD flags, struct text format, va_list arguments)
{
    if (!text_is_given(format) || !client_wants(id, flags))
        return 0;

    struct line line = {0};
    line_format_list(&line, format, arguments);
    return client_write(id, flags, &line);
}

static DWORD trace_text(DWORD id, DWORD flags, struct text text)
{
    if (!text_is_given(text) || !client_wants(id, flags))
        return 0;

    struct line line = {0};
    line_add(&line, text);
    return client_write(id, flags, &line);
}

/* Each group is one little-endian number. */
static void add_groups(struct line *line, const BYTE *bytes, DWORD count, DWORD group_size)
{
    for (DWORD start = 0; start < count; start += group_size) {
        line_add(line, WIDE(start > 0 ? L" " : L""));
        for (DWORD i = min(start + group_size, count); i-- > start;)
            line_format(line, L"%02X", bytes[i]);
    }
}

/* Returns the number of bytes shown. */
static DWORD trace_dump(DWORD id, DWORD flags, const BYTE *bytes, DWORD count, DWORD group_size,
                        BOOL with_address, struct text prefix)
{
    DWORD shown = 0;

    if (!bytes || (group_size != 1 && group_size != 2 && group_size != 4) ||
        !client_wants(id, flags))
        return 0;
    while (shown < count) {
        const DWORD size = min(count - shown, BYTES_PER_LINE);
        struct line line = {0};

        line_add(&line, prefix);
        if (with_address)
            line_format(&line, L"%p: ", &bytes[shown]);
        add_groups(&line, &bytes[shown], size, group_size);
        if (client_write(id, flags, &line) == 0)
            break;
        shown += size;
    }
    return shown;
}

/* The exports come in two forms that differ only in their kind of string. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_TRACE_CALLS(form, character, TEXT_OF)                                             \
    DWORD WINAPI TraceRegisterEx##form(const character *name, DWORD flags)                       \
    {                                                                                            \
        return register_client(TEXT_OF(name), flags);                                            \
    }                                                                                            \
    DWORD WINAPI TraceDeregister##form(DWORD id)                                                 \
    {                                                                                            \
        return deregister_client(id);                                                            \
    }                                                                                            \
    DWORD WINAPI TraceDeregisterEx##form(DWORD id, DWORD flags)                                  \
    {                                                                                            \
        (void)flags;                                                                             \
        return deregister_client(id);                                                            \
    }                                                                                            \
    DWORD WINAPI TraceGetConsole##form(DWORD id, LPHANDLE console)                               \
    {                                                                                            \
        return get_console(id, console);                                                         \
    }                                                                                            \
    DWORD WINAPI TraceVprintfEx##form(DWORD id, DWORD flags, const character *format,            \
                                      va_list arguments)                                         \
    {                                                                                            \
        return trace_format(id, flags, TEXT_OF(format), arguments);                              \
    }                                                                                            \
    DWORD TracePrintfEx##form(DWORD id, DWORD flags, const character *format, ...)               \
    {                                                                                            \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        const DWORD count = trace_format(id, flags, TEXT_OF(format), arguments);                 \
        va_end(arguments);                                                                       \
        return count;                                                                            \
    }                                                                                            \
    DWORD TracePrintf##form(DWORD id, const character *format, ...)                              \
    {                                                                                            \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        const DWORD count = trace_format(id, 0, TEXT_OF(format), arguments);                     \
        va_end(arguments);                                                                       \
        return count;                                                                            \
    }                                                                                            \
    DWORD WINAPI TracePutsEx##form(DWORD id, DWORD flags, const character *text)                 \
    {                                                                                            \
        return trace_text(id, flags, TEXT_OF(text));                                             \
    }                                                                                            \
    DWORD WINAPI TraceDumpEx##form(DWORD id, DWORD flags, LPBYTE bytes, DWORD count,             \
                                   DWORD group_size, BOOL with_address, const character *prefix) \
    {                                                                                            \
        return trace_dump(id, flags, bytes, count, group_size, with_address, TEXT_OF(prefix));   \
    }

DEFINE_TRACE_CALLS(A, char, NARROW)
DEFINE_TRACE_CALLS(W, wchar_t, WIDE)
/* NOLINTEND(bugprone-macro-parentheses) */
