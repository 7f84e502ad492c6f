/*
 * The file is opened for each line, so it can be rotated with no signal. Protocols know only
 * standard error, so that becomes a pipe, from which a thread passes their lines on.
 */
#include "rtmhost/base/log.h"

#include <fcntl.h>
#include <io.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "common/output.h"
#include "lib/os/win32_thread.h"
#include "lib/text/wide.h"

enum {
    TEXT_SIZE = 2 * MAX_LINE,
    MAX_TRANSCRIPT = 64 * 1024,
    PIPE_SIZE = 64 * 1024,
    FLUSH_MILLISECONDS = 2000,
};

static const char *const severities[] = {"info", "warning", "error"};

static wchar_t file_path[MAX_LINE]; /* empty while there is no file */
static HANDLE first_error_stream;
static HANDLE pipe_input;
static HANDLE flushed;

static SRWLOCK transcript_lock = SRWLOCK_INIT;
static struct bytes *current_transcript;

static HANDLE open_file(void)
{
    return CreateFileW(file_path, FILE_APPEND_DATA,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_ALWAYS, 0,
                       NULL);
}

static void append_to_file(enum severity severity, const char *text)
{
    char line[TEXT_SIZE + 64];
    SYSTEMTIME now;
    DWORD written = 0;

    GetSystemTime(&now);

    const DWORD size =
        (DWORD)snprintf(line, sizeof line, "%04u-%02u-%02uT%02u:%02u:%02u.%03uZ %s %s\n", now.wYear,
                        now.wMonth, now.wDay, now.wHour, now.wMinute, now.wSecond,
                        now.wMilliseconds, severities[severity], text);
    HANDLE file = open_file();

    if (file != INVALID_HANDLE_VALUE) {
        WriteFile(file, line, size, &written, NULL);
        CloseHandle(file);
    }
    if (written != size || severity == LOG_ERROR)
        WriteFile(first_error_stream, line, size, &written, NULL);
}

void log_line(enum severity severity, const char *format, ...)
{
    char text[TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    if (file_path[0] != L'\0')
        append_to_file(severity, text);
    else
        message("%s", text);

    AcquireSRWLockExclusive(&transcript_lock);
    if (current_transcript && current_transcript->count < MAX_TRANSCRIPT)
        bytes_append(current_transcript, text, strlen(text) + 1);
    ReleaseSRWLockExclusive(&transcript_lock);
}

void log_transcribe(struct bytes *transcript)
{
    AcquireSRWLockExclusive(&transcript_lock);
    current_transcript = transcript;
    ReleaseSRWLockExclusive(&transcript_lock);
}

/*
 * A DLL has no way to give a severity but its text, such as rtutils.dll's "SOURCE: error event 7".
 * rtmhost's own lines do not come this way.
 */
static enum severity severity_of(const char *text)
{
    const char *colon = strstr(text, ": ");

    for (enum severity severity = LOG_ERROR; colon && severity > LOG_INFO; severity--) {
        if (strncmp(&colon[2], severities[severity], strlen(severities[severity])) == 0)
            return severity;
    }
    return LOG_INFO;
}

/* log_flush writes a NUL into the pipe, and waits until this thread has read that far. */
static DWORD WINAPI relay_lines(void *pipe_output)
{
    char chunk[MAX_LINE];
    char text[MAX_LINE + 1];
    size_t length = 0;

    for (DWORD size = 0; ReadFile(pipe_output, chunk, sizeof chunk, &size, NULL);) {
        for (size_t i = 0; i < size; i++) {
            const bool ends = strchr("\r\n", chunk[i]) != NULL;

            if (!ends)
                text[length++] = chunk[i];
            if (length == MAX_LINE || (ends && length > 0)) {
                text[length] = '\0';
                text_make_printable(text);
                append_to_file(severity_of(text), text);
                length = 0;
            }
            if (chunk[i] == '\0')
                SetEvent(flushed);
        }
    }
    return 0;
}

static bool divert_error_stream(void)
{
    HANDLE self = GetCurrentProcess();
    HANDLE pipe_output = NULL;

    /* A service has no stream to keep. */
    DuplicateHandle(self, GetStdHandle(STD_ERROR_HANDLE), self, &first_error_stream, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    flushed = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (!flushed || !CreatePipe(&pipe_output, &pipe_input, NULL, PIPE_SIZE) ||
        !CloseHandle(win32_thread_create(relay_lines, pipe_output)))
        return false;

    /* The C library, which protocols may share, has its own note of the stream. */
    return _dup2(_open_osfhandle((intptr_t)pipe_input, _O_WRONLY), STDERR_FILENO) == 0 &&
           SetStdHandle(STD_ERROR_HANDLE, pipe_input);
}

bool log_to_file(const wchar_t *path, struct problem *problem)
{
    if (GetFullPathNameW(path, COUNT_OF(file_path), file_path, NULL) < COUNT_OF(file_path)) {
        HANDLE file = open_file();

        if (file != INVALID_HANDLE_VALUE && CloseHandle(file) && divert_error_stream())
            return true;
    }

    const struct narrow reason = error_text(GetLastError());
    file_path[0] = L'\0';
    return fail(problem, "cannot log to %s (%s)", to_narrow(path).text, reason.text);
}

void log_flush(void)
{
    DWORD written = 0;

    (void)fflush(NULL); /* for protocols that share our C library */
    if (pipe_input && ResetEvent(flushed) && WriteFile(pipe_input, "", 1, &written, NULL))
        WaitForSingleObject(flushed, FLUSH_MILLISECONDS);
}
