/*
 * Wine leaves Ctrl-C to the Unix terminal, whatever the console's mode. So it never comes as a key,
 * but always to a handler, on a thread of its own.
 */
#include "interrupt.h"

#include <stdatomic.h>
#include <wchar.h>

#include "lib/text/wide.h"
#include "lib/wire/wire.h"

static atomic_bool at_prompt;
static atomic_bool interrupted;
static HANDLE wakeup; /* set with `interrupted`, which is far cheaper to look at */

/* rtm-run passes SIGTERM and the like on as the same event. */
static bool run_is_stopping(void)
{
    static const wchar_t name[] = L"/" WIRE_STOP_FLAG;
    wchar_t path[WIRE_MAX_FOLDER + COUNT_OF(name)];
    const DWORD length = GetEnvironmentVariableW(L"" WIRE_VARIABLE, path, WIRE_MAX_FOLDER + 1);

    if (length == 0 || length > WIRE_MAX_FOLDER)
        return false;
    wmemcpy(&path[length], name, COUNT_OF(name));
    return GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
}

static BOOL WINAPI on_control(DWORD event)
{
    /* Not Ctrl-C's own character, which the console would turn into this event again. */
    static const INPUT_RECORD key = {
        .EventType = KEY_EVENT,
        .Event.KeyEvent = {.bKeyDown = TRUE, .wRepeatCount = 1, .wVirtualKeyCode = VK_CANCEL}};
    HANDLE keyboard = GetStdHandle(STD_INPUT_HANDLE);
    DWORD written = 0;

    if (event != CTRL_C_EVENT)
        return FALSE;
    /* The default handler's status is 0 in Wine 8, but STATUS_CONTROL_C_EXIT in Wine 10. */
    if (run_is_stopping())
        ExitProcess(0);
    if (at_prompt)
        return WriteConsoleInputW(keyboard, &key, 1, &written);
    /* The commands that were typed ahead may rely on the one that is stopped. */
    FlushConsoleInputBuffer(keyboard);
    /* cppcheck-suppress unreachableCode ; its table of Windows has that call down as noreturn */
    interrupted = true;
    return SetEvent(wakeup);
}

bool interrupt_catch(struct problem *problem)
{
    wakeup = CreateEventW(NULL, TRUE, FALSE, NULL);
    return (wakeup && SetConsoleCtrlHandler(on_control, TRUE)) ||
           fail(problem, "cannot catch Ctrl-C: %s", error_text(GetLastError()).text);
}

void interrupt_set_at_prompt(bool reading)
{
    interrupted = false;
    ResetEvent(wakeup);
    at_prompt = reading;
}

bool interrupt_check(struct problem *problem)
{
    return !interrupted || fail(problem, "interrupted");
}

bool interrupt_wait(HANDLE event, uint32_t milliseconds, bool *signalled, struct problem *problem)
{
    HANDLE awaited[2];
    DWORD count = 0;

    if (event)
        awaited[count++] = event;
    if (wakeup)
        awaited[count++] = wakeup;
    *signalled = false;
    if (count == 0)
        Sleep(milliseconds);
    else if (WaitForMultipleObjects(count, awaited, FALSE, milliseconds) == WAIT_OBJECT_0)
        *signalled = event != NULL;
    return *signalled || interrupt_check(problem);
}
