/* Logs events and failed assertions, and gives the system's words for an error code. */
#include "line.h"

#include <stdlib.h>
#include <wchar.h>

#define SOURCES_KEY L"System\\CurrentControlSet\\Services\\EventLog\\System\\"

enum {
    MAX_INSERTS = 99, /* a message can refer to %1 to %99 */
    SOURCE_SIZE = 128,
};

struct source {
    wchar_t name[SOURCE_SIZE];
};

/* The insertion strings, end to end in `storage`. */
struct inserts {
    size_t count;
    const wchar_t *at[MAX_INSERTS];
    struct line storage;
};

struct event {
    const struct source *source;
    DWORD type;
    DWORD id;
    DWORD error;
    const BYTE *data;
    DWORD data_size;
};

/* A caller's array of strings. At most one of the pointers is set. */
struct strings {
    DWORD count;
    char *const *narrow;
    wchar_t *const *wide;
};

static const struct source router = {L"Router"};

static void insert(struct inserts *inserts, struct text text)
{
    struct line *storage = &inserts->storage;

    if (inserts->count == MAX_INSERTS)
        return;
    inserts->at[inserts->count++] = &storage->text[storage->length];
    line_add(storage, text);
    if (storage->length < LINE_CAPACITY)
        storage->text[++storage->length] = L'\0';
}

/* Uses the message table that the source's installer named, as the Event Viewer would. */
static bool add_message(struct line *line, const struct event *event, const struct inserts *inserts)
{
    struct line text = {0};
    wchar_t file[MAX_PATH];
    DWORD size = sizeof file;
    DWORD_PTR arguments[MAX_INSERTS];

    line_format(&text, SOURCES_KEY L"%s", event->source->name);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, text.text, L"EventMessageFile", RRF_RT_REG_SZ, NULL, file,
                     &size) != NO_ERROR)
        return false;

    HMODULE module = LoadLibraryExW(file, NULL, LOAD_LIBRARY_AS_DATAFILE);
    if (!module)
        return false;
    for (size_t i = 0; i < MAX_INSERTS; i++)
        arguments[i] = (DWORD_PTR)(i < inserts->count ? inserts->at[i] : L"");
    text.length =
        FormatMessageW(FORMAT_MESSAGE_FROM_HMODULE | FORMAT_MESSAGE_ARGUMENT_ARRAY, module,
                       event->id, 0, text.text, LINE_CAPACITY, (va_list *)arguments);
    FreeLibrary(module);
    if (text.length == 0)
        return false;
    line_trim(&text);
    line_add(line, WIDE(L": "));
    line_add(line, WIDE(text.text));
    return true;
}

static const wchar_t *type_name(DWORD type)
{
    if (type == EVENTLOG_ERROR_TYPE)
        return L"error";
    return type == EVENTLOG_WARNING_TYPE ? L"warning" : L"information";
}

static void record(const struct event *event, const struct inserts *inserts)
{
    const DWORD error = GetLastError();
    struct line line = {0};

    if (!event->source)
        return;
    line_format(&line, L"%s: %s event %lu", event->source->name, type_name(event->type), event->id);

    const bool has_message = add_message(&line, event, inserts);
    for (size_t i = 0; !has_message && i < inserts->count; i++) {
        line_add(&line, WIDE(i == 0 ? L": " : L", "));
        line_add(&line, WIDE(inserts->at[i]));
    }
    if (event->error != NO_ERROR)
        line_format(&line, L" (error %lu)", event->error);
    for (DWORD i = 0; event->data && i < event->data_size && line.length < LINE_CAPACITY; i++)
        line_format(&line, i == 0 ? L"; data %02x" : L" %02x", event->data[i]);
    line_write(&line, GetStdHandle(STD_ERROR_HANDLE));
    SetLastError(error);
}

/* Puts the error's text at `error_position` among the strings, unless that is MAXDWORD. */
static void record_strings(struct event event, struct strings strings, DWORD error_position)
{
    const DWORD count = strings.narrow || strings.wide ? min(strings.count, MAX_INSERTS) : 0;
    struct inserts inserts = {0};

    for (DWORD i = 0; i <= count; i++) {
        if (error_position != MAXDWORD && i == min(error_position, count)) {
            struct line text = {0};

            if (!line_set_error(&text, event.error))
                line_format(&text, L"%lu", event.error);
            insert(&inserts, WIDE(text.text));
        }
        if (i < count)
            insert(&inserts, strings.wide ? WIDE(strings.wide[i]) : NARROW(strings.narrow[i]));
    }
    record(&event, &inserts);
}

/* False for a conversion that is not known, since the arguments after it cannot be found. */
static bool insert_argument(struct inserts *inserts, wchar_t conversion, bool is_wide,
                            va_list *arguments)
{
    struct line text = {0};

    if (conversion == L's' || conversion == L'S') {
        const void *string = va_arg(*arguments, const void *);
        line_add(&text, is_wide == (conversion == L's') ? WIDE(string) : NARROW(string));
    } else if (conversion == L'I') {
        const DWORD address = va_arg(*arguments, DWORD);
        line_format(&text, L"%lu.%lu.%lu.%lu", address & 0xFF, address >> 8 & 0xFF,
                    address >> 16 & 0xFF, address >> 24);
    } else if (conversion != L'\0' && wcschr(L"diuxX", conversion)) {
        line_format(&text, (const wchar_t[]){L'%', conversion, L'\0'}, va_arg(*arguments, DWORD));
    } else {
        return false;
    }
    insert(inserts, WIDE(text.text));
    return true;
}

/* Each conversion of the format makes one insertion string. %I is an IPv4 address. */
static void record_format(struct event event, struct text format, va_list arguments)
{
    struct inserts inserts = {0};
    struct line wide = {0};

    line_add(&wide, format);
    for (const wchar_t *at = wcschr(wide.text, L'%'); at; at = wcschr(at + 1, L'%')) {
        at += 1 + wcsspn(at + 1, L"0123456789");

        const wchar_t size = *at == L'l' || *at == L'w' || *at == L'h' ? *at++ : L'\0';
        const bool is_wide = size != L'\0' ? size != L'h' : format.wide != NULL;
        if (*at != L'%' && !insert_argument(&inserts, size != L'\0' && *at == L'S' ? L's' : *at,
                                            is_wide, &arguments))
            break;
    }
    record(&event, &inserts);
}

static HANDLE register_source(struct text name)
{
    struct line wide = {0};

    if (!text_is_given(name)) {
        SetLastError(ERROR_INVALID_PARAMETER);
        return NULL;
    }

    struct source *source = calloc(1, sizeof *source);
    line_add(&wide, name);
    if (source)
        wmemcpy(source->name, wide.text, SOURCE_SIZE - 1);
    return source;
}

VOID WINAPI RouterAssert(PSTR assertion, PSTR file, DWORD line, PSTR message)
{
    struct line text = {0};

    line_format(&text, L"%S:%lu: assertion failed: %S %S", file, line, assertion,
                message ? message : "");
    line_write(&text, GetStdHandle(STD_ERROR_HANDLE));
}

/* The caller frees the text, which is on the process heap. */
DWORD WINAPI RouterGetErrorStringW(DWORD error, LPWSTR *text)
{
    struct line line = {0};

    if (!text)
        return ERROR_INVALID_PARAMETER;
    *text = NULL;
    if (!line_set_error(&line, error))
        return ERROR_MR_MID_NOT_FOUND;
    *text = HeapAlloc(GetProcessHeap(), 0, (line.length + 1) * sizeof(wchar_t));
    if (!*text)
        return ERROR_NOT_ENOUGH_MEMORY;
    wmemcpy(*text, line.text, line.length + 1);
    return NO_ERROR;
}

DWORD WINAPI RouterGetErrorStringA(DWORD error, LPSTR *text)
{
    wchar_t *wide = NULL;

    if (!text)
        return ERROR_INVALID_PARAMETER;
    *text = NULL;

    const DWORD status = RouterGetErrorStringW(error, &wide);
    if (status != NO_ERROR)
        return status;

    const int size = WideCharToMultiByte(CP_ACP, 0, wide, -1, NULL, 0, NULL, NULL);
    *text = HeapAlloc(GetProcessHeap(), 0, (size_t)size);
    if (*text)
        WideCharToMultiByte(CP_ACP, 0, wide, -1, *text, size, NULL, NULL);
    HeapFree(GetProcessHeap(), 0, wide);
    return *text ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

/* The other exports come in two forms that differ only in their kind of string. */
#define EVENT(...) ((struct event){.source = log, .type = type, .id = id, __VA_ARGS__})
#define STRINGS(kind) ((struct strings){.count = count, .kind = strings})

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LOG_CALLS(form, character, kind)                                                  \
    HANDLE WINAPI RouterLogRegister##form(const character *source)                               \
    {                                                                                            \
        return register_source((struct text){.kind = source});                                   \
    }                                                                                            \
    VOID WINAPI RouterLogDeregister##form(HANDLE log)                                            \
    {                                                                                            \
        free(log);                                                                               \
    }                                                                                            \
    VOID WINAPI RouterLogEvent##form(HANDLE log, DWORD type, DWORD id, DWORD count,              \
                                     character **strings, DWORD error)                           \
    {                                                                                            \
        record_strings(EVENT(.error = error), STRINGS(kind), MAXDWORD);                          \
    }                                                                                            \
    VOID WINAPI RouterLogEventData##form(HANDLE log, DWORD type, DWORD id, DWORD count,          \
                                         character **strings, DWORD size, LPBYTE data)           \
    {                                                                                            \
        record_strings(EVENT(.data = data, .data_size = size), STRINGS(kind), MAXDWORD);         \
    }                                                                                            \
    VOID WINAPI RouterLogEventString##form(HANDLE log, DWORD type, DWORD id, DWORD count,        \
                                           character **strings, DWORD error, DWORD position)     \
    {                                                                                            \
        record_strings(EVENT(.error = error), STRINGS(kind), min(position, count));              \
    }                                                                                            \
    VOID WINAPI RouterLogEventValistEx##form(HANDLE log, DWORD type, DWORD error, DWORD id,      \
                                             const character *format, va_list arguments)         \
    {                                                                                            \
        record_format(EVENT(.error = error), (struct text){.kind = format}, arguments);          \
    }                                                                                            \
    VOID RouterLogEventEx##form(HANDLE log, DWORD type, DWORD error, DWORD id,                   \
                                const character *format, ...)                                    \
    {                                                                                            \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        RouterLogEventValistEx##form(log, type, error, id, format, arguments);                   \
        va_end(arguments);                                                                       \
    }                                                                                            \
    VOID WINAPI LogError##form(DWORD id, DWORD count, character **strings, DWORD error)          \
    {                                                                                            \
        record_strings(                                                                          \
            (struct event){                                                                      \
                .source = &router, .type = EVENTLOG_ERROR_TYPE, .id = id, .error = error},       \
            STRINGS(kind), MAXDWORD);                                                            \
    }                                                                                            \
    VOID WINAPI LogEvent##form(DWORD type, DWORD id, DWORD count, character **strings)           \
    {                                                                                            \
        record_strings((struct event){.source = &router, .type = type, .id = id}, STRINGS(kind), \
                       MAXDWORD);                                                                \
    }

DEFINE_LOG_CALLS(A, char, narrow)
DEFINE_LOG_CALLS(W, wchar_t, wide)
/* NOLINTEND(bugprone-macro-parentheses) */
