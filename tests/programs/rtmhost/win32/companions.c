/* A client of rtutils.dll and mprapi.dll. The script checks what it leaves in files and on stderr.
 */
#include "stock.h"

#include <rtutils.h>

enum {
    WAIT_MS = 60000,
    ITEM_COUNT = 50,
};

static HANDLE done;
static DWORD main_thread;

static void set_tracing(const char *client, const char *name, DWORD value)
{
    char key[128] = "Software\\Microsoft\\Tracing";

    if (client)
        APPEND(key, "\\%s", client);
    EXPECT(RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, name, REG_DWORD, &value, sizeof value) ==
           NO_ERROR);
}

static DWORD trace_list(DWORD id, const wchar_t *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const DWORD count = TraceVprintfExW(id, TRACE_NO_STDINFO, format, arguments);
    va_end(arguments);
    return count;
}

static void check_trace_lines(void)
{
    const DWORD id = TraceRegisterExW(L"Both", TRACE_USE_CONSOLE | TRACE_USE_FILE);
    BYTE bytes[18] = {1, 2, 3, 4, [16] = 0xAB, 0xCD};
    HANDLE console = NULL;

    EXPECT(TracePrintfExA(id, TRACE_NO_STDINFO, "%s %S %04x", "narrow", L"wide", 255) == 16);
    EXPECT(TracePrintfExW(id, TRACE_USE_MSEC, L"%s %S", L"wide \u00e9", "narrow") == 34);
    EXPECT(TracePrintfA(id, "plain %d\n", 1) > 0 && TracePrintfW(id, L"plain %d", 2) > 0);
    EXPECT(trace_list(id, L"list %d", 3) == 6);
    EXPECT(TracePutsExA(id, TRACE_USE_DATE, "100%s \x1b") > 0);
    EXPECT(TraceDumpExA(id, TRACE_NO_STDINFO, bytes, sizeof bytes, 4, FALSE, "dump ") ==
           sizeof bytes);
    EXPECT(TraceDumpExW(id, 0, bytes, sizeof bytes, 3, FALSE, NULL) == 0);
    EXPECT(TracePutsExW(id, 0, NULL) == 0 && TracePrintfA(id, NULL) == 0);
    EXPECT(TraceGetConsoleA(id, &console) == NO_ERROR && console == GetStdHandle(STD_ERROR_HANDLE));
    EXPECT(TraceDeregisterExW(id, TRACE_NO_SYNCH) == 0);
    EXPECT(TracePutsExA(id, 0, "after deregistering") == 0 && TraceDeregisterA(id) != 0);
    EXPECT(TracePutsExA(INVALID_TRACEID, 0, "no client") == 0 &&
           TracePutsExA(0, 0, "no client") == 0);
    EXPECT(TraceRegisterExA(NULL, 0) == INVALID_TRACEID &&
           GetLastError() == ERROR_INVALID_PARAMETER);
    EXPECT(TracePutsExA(TraceRegisterExA("../Out", TRACE_USE_FILE), 0, "kept in its folder") > 0);
}

static void check_trace_settings(void)
{
    const DWORD bare = TRACE_NO_STDINFO | TRACE_USE_MASK;

    EXPECT(TraceRegisterExA("Set", 0) != INVALID_TRACEID);
    EXPECT(TracePutsExA(TraceRegisterExA("Set", 0), 0, "off by default") == 0);
    set_tracing("Set", "EnableConsoleTracing", 1);
    EXPECT(TracePutsExA(TraceRegisterExA("Set", 0), 0, "off in the parent key") == 0);
    set_tracing(NULL, "EnableConsoleTracing", 1);
    EXPECT(TracePutsExA(TraceRegisterExA("Set", 0), bare | 0x80000000, "default mask") > 0);
    set_tracing("Set", "EnableFileTracing", 1);
    set_tracing("Set", "ConsoleTracingMask", 0x1FFFF);
    set_tracing("Set", "FileTracingMask", 0x20000);

    const DWORD id = TraceRegisterExA("Set", 0);
    EXPECT(TracePutsExA(id, bare | 0x10000, "console only") > 0);
    EXPECT(TracePutsExA(id, bare | 0x20000, "file only") > 0);
    EXPECT(TracePutsExA(id, bare | 0x40000, "neither") == 0);
    EXPECT(TracePutsExA(id, TRACE_NO_STDINFO | 0x40000, "unmasked") > 0);
    EXPECT(TracePutsExA(TraceRegisterExA("Set", TRACE_USE_FILE), bare | 0x40000, "bypassed") > 0);
}

static void check_event_log(void)
{
    HANDLE log = RouterLogRegisterA("Source");
    char *narrow[] = {"one", "two"};
    wchar_t *wide[] = {L"three", NULL};
    char module[MAX_PATH];
    char *text = NULL;

    RouterLogErrorA(log, 1, 2, narrow, 5);
    RouterLogWarningDataW(log, 2, 2, wide, 2, (BYTE *)"\x01\xff");
    RouterLogInformationStringA(log, 3, 2, narrow, ERROR_ACCESS_DENIED, 1);
    RouterLogEventExA(log, EVENTLOG_ERROR_TYPE, 0, 4, "%s%S%d%I%lx", "a", L"b", -1,
                      inet_addr("10.0.0.1"), 255);
    RouterLogEventExW(log, EVENTLOG_ERROR_TYPE, 0, 5, L"%s%S", L"c", "d");
    RouterLogEventW(log, EVENTLOG_ERROR_TYPE, 6, 3, NULL, 0);
    RouterLogEventA(NULL, EVENTLOG_ERROR_TYPE, 7, 0, NULL, 0);
    LogErrorW(8, 1, wide, 2);
    LogEventA(EVENTLOG_WARNING_TYPE, 9, 1, narrow);
    RouterAssert("x > 0", "file.c", 12, "why");

    GetModuleFileNameA(NULL, module, sizeof module);
    RegSetKeyValueA(HKEY_LOCAL_MACHINE,
                    "System\\CurrentControlSet\\Services\\EventLog\\System\\Source",
                    "EventMessageFile", REG_EXPAND_SZ, module, (DWORD)strlen(module) + 1);
    RouterLogInformationA(log, 10, 2, narrow, 0);
    RouterLogDeregisterA(log);

    EXPECT(RouterGetErrorStringA(ERROR_ACCESS_DENIED, &text) == NO_ERROR &&
           strcmp(text, "Access denied.") == 0);
    EXPECT(HeapFree(GetProcessHeap(), 0, text));
    EXPECT(RouterGetErrorStringA(0x12345678, &text) != NO_ERROR && !text);
}

static void CALLBACK complete(ULONG_PTR unused)
{
    (void)unused;
    ReleaseSemaphore(done, 1, NULL);
}

/* cppcheck-suppress constParameter */
static void WINAPI work(void *alertable)
{
    EXPECT(GetCurrentThreadId() != main_thread);
    if (alertable)
        QueueUserAPC(complete, GetCurrentThread(), 0);
    else
        complete(0);
}

static void WINAPI written(DWORD error, DWORD size, OVERLAPPED *request)
{
    EXPECT(error == NO_ERROR && size == 3 && request->Offset == 7);
    complete(0);
}

static void check_work_items(void)
{
    HANDLE file = CreateFileA("overlapped", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_FLAG_OVERLAPPED, NULL);
    OVERLAPPED request = {.Offset = 7};

    done = CreateSemaphoreA(NULL, 0, MAXLONG, NULL);
    main_thread = GetCurrentThreadId();
    for (UINT_PTR i = 0; i < ITEM_COUNT; i++)
        EXPECT(QueueWorkItem(work, (void *)(i % 2), (BOOL)(i % 2)) == NO_ERROR);
    EXPECT(SetIoCompletionProc(file, written) == NO_ERROR);
    WriteFile(file, "abc", 3, NULL, &request);

    size_t finished = 0;
    while (finished <= ITEM_COUNT && WaitForSingleObject(done, WAIT_MS) == WAIT_OBJECT_0)
        finished++;
    EXPECT(finished == ITEM_COUNT + 1 && WaitForSingleObject(done, 50) == WAIT_TIMEOUT);
    EXPECT(QueueWorkItem(NULL, NULL, FALSE) == ERROR_INVALID_PARAMETER);
}

static void check_names(void)
{
    HANDLE handle = NULL;
    wchar_t guid[39];
    wchar_t name[3];

    EXPECT(MprConfigServerConnect(NULL, NULL) == ERROR_INVALID_PARAMETER);
    EXPECT(MprConfigServerConnect(NULL, &handle) == NO_ERROR);
    EXPECT(MprConfigGetGuidName(handle, L"lo", guid, sizeof guid) == NO_ERROR);
    EXPECT(MprConfigGetFriendlyName(handle, _wcslwr(guid), name, 6) == NO_ERROR &&
           wcscmp(name, L"lo") == 0);
    EXPECT(MprConfigGetFriendlyName(handle, guid, name, 5) == ERROR_BUFFER_OVERFLOW);
    EXPECT(MprConfigGetFriendlyName(handle, L"{}", name, 6) == ERROR_NOT_FOUND);
    EXPECT(MprConfigGetFriendlyName(NULL, guid, name, 6) == ERROR_INVALID_PARAMETER);
    EXPECT(MprConfigGetFriendlyName(handle, NULL, name, 6) == ERROR_INVALID_PARAMETER);
    EXPECT(MprConfigGetFriendlyName(handle, guid, NULL, 6) == ERROR_INVALID_PARAMETER);
    MprConfigServerDisconnect(handle);
}

/* What Wine's own copy does too. */
static void print_admin_answers(void)
{
    HMODULE before = GetModuleHandleA("mprapi.dll");

    for (DWORD error = 900; error < 910; error++) {
        wchar_t *text = NULL;
        const DWORD status = MprAdminGetErrorString(error, &text);

        record("%lu: %lu %ls", error, status, text ? text : L"");
        LocalFree(text);
    }
    record("running: %d", MprAdminIsServiceRunning(NULL));
    EXPECT(GetModuleHandleA("mprapi.dll") == before);
}

int main(int count, char *arguments[])
{
    if (count > 1 && strcmp(arguments[1], "admin") == 0) {
        print_admin_answers();
        return 0;
    }
    check_trace_lines();
    check_trace_settings();
    check_event_log();
    check_work_items();
    check_names();
    record("checked");
    return 0;
}
