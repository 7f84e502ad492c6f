/* Reading files and the console through Win32, and naming the cause when that fails. */
#include "input.h"

#include "lib/text/wide.h"
#include "output.h"

static bool fail_with_system_error(DWORD error, struct problem *problem)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return fail(problem, "no such file");
    case ERROR_ACCESS_DENIED:
        return fail(problem, "permission denied");
    case ERROR_INVALID_NAME:
        return fail(problem, "not a valid file name");
    default:
        return fail(problem, "cannot be read (Windows error %lu)", error);
    }
}

/* A console's bytes are in a code page that may lack the characters typed, so read it as UTF-16. */
static bool read_console(HANDLE console, uint8_t *buffer, size_t capacity, size_t *size)
{
    enum {
        CTRL_D = 0x04,
        CTRL_Z = 0x1A
    };
    CONSOLE_READCONSOLE_CONTROL control = {.nLength = sizeof control,
                                           .dwCtrlWakeupMask = 1U << CTRL_D};
    wchar_t typed[MAX_LINE];
    DWORD count = 0;

    if (!ReadConsoleW(console, typed, COUNT_OF(typed), &count, &control))
        return false;
    /* The end of input, as Windows and Unix type it. */
    if (count == 0 || typed[0] == CTRL_Z || typed[0] == CTRL_D)
        return true;
    if (typed[count - 1] == CTRL_D)
        count--;
    *size = utf16_to_utf8(typed, count, (char *)buffer, capacity);
    return true;
}

static bool read_file(HANDLE file, uint8_t *buffer, size_t capacity, size_t *size)
{
    DWORD count = 0;
    const bool succeeded = ReadFile(file, buffer, (DWORD)capacity, &count, NULL);

    *size = count;
    return succeeded || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF;
}

static bool read_bytes(struct byte_source *source, uint8_t *buffer, size_t capacity, size_t *size,
                       struct problem *problem)
{
    const struct input *input = (const struct input *)source;

    /* Whoever writes the next command may be waiting for the last one's results. */
    if (input->before_read)
        input->before_read();
    output_flush();
    *size = 0;
    if (input->is_console ? read_console(input->handle, buffer, capacity, size)
                          : read_file(input->handle, buffer, capacity, size))
        return true;
    return fail_with_system_error(GetLastError(), problem);
}

void input_open_standard(struct input *input)
{
    DWORD mode = 0;

    *input = (struct input){.source = {read_bytes}, .handle = GetStdHandle(STD_INPUT_HANDLE)};
    input->is_console = GetConsoleMode(input->handle, &mode);
}

bool input_open(struct input *input, const wchar_t *path, struct problem *problem)
{
    const DWORD attributes = GetFileAttributesW(path);

    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
        return fail(problem, "is a directory");

    *input = (struct input){.source = {read_bytes}};
    input->handle =
        CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, NULL);
    return input->handle != INVALID_HANDLE_VALUE || fail_with_system_error(GetLastError(), problem);
}

bool input_open_named(struct input *input, const char *path, struct problem *problem)
{
    wchar_t wide[MAX_LINE + 1];

    if (!to_wide(path, wide, COUNT_OF(wide)))
        return fail_with_system_error(ERROR_INVALID_NAME, problem);
    return input_open(input, wide, problem);
}

void input_close(struct input *input)
{
    CloseHandle(input->handle);
}
