#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "keeper.h"
#include "lib/os/win32_thread.h"

static HANDLE stop_ordered;
static HANDLE hurry_ordered;

/* Each line is one write, so the lines of two threads do not mix. */
void report(const char *format, ...)
{
    char line[KEEPER_LINE_BYTES];
    va_list arguments;
    DWORD written;

    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *newline = line; (newline = strchr(newline, '\n')) != NULL;)
        *newline = ' ';

    const size_t length = strlen(line);

    line[length] = '\n';
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), line, (DWORD)length + 1, &written, NULL);
}

/* An ordinary exit can crash, or be killed for its slowness, while other threads run. */
static int end_now(int status)
{
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return status;
}

/* Orders have their own thread, so that the keeper ends with rtm-run, whatever else it awaits. */
static DWORD WINAPI take_orders(void *unused)
{
    char order;
    DWORD count;

    (void)unused;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), &order, 1, &count, NULL) && count == 1) {
        if (order == KEEPER_STOP)
            SetEvent(stop_ordered);
        else if (order == KEEPER_HURRY)
            SetEvent(hurry_ordered);
    }
    return (DWORD)end_now(EXIT_FAILURE);
}

int wmain(int count, wchar_t **arguments);

int wmain(int count, wchar_t **arguments)
{
    stop_ordered = CreateEventW(NULL, TRUE, FALSE, NULL);
    hurry_ordered = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (count != 2 || !stop_ordered || !hurry_ordered)
        return EXIT_FAILURE;

    HANDLE listener = win32_thread_create(take_orders, NULL);

    if (!listener)
        return EXIT_FAILURE;
    CloseHandle(listener);
    summon_tables();
    add_stored_routes();
    start_services_if_up_before(wcstoull(arguments[1], NULL, 10));
    report(KEEPER_READY);
    keep_router_running(stop_ordered);
    if (stop_services(hurry_ordered))
        report(KEEPER_STOPPED);
    return end_now(EXIT_SUCCESS);
}
