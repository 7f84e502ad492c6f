/*
 * rtm-keeper.exe is rtm-run's hand inside a prefix, under --all. Wine ends the services soon after
 * the last ordinary program, and without a word. So the keeper is an ordinary program that lives as
 * long as rtm-run, and stops them properly when it is told to. It also adds the stored routes.
 */
#include <stdlib.h>
#include <windows.h>

#include "report.h"
#include "routes.h"
#include "start.h"
#include "stop.h"

static HANDLE stop_ordered;
static HANDLE hurry_ordered;

/* An ordinary exit can crash, or be killed for its slowness, while other threads run. */
static int end_now(int status)
{
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    return status;
}

/* In a thread of its own, so that the keeper ends with rtm-run whatever it is waiting for. */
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

    HANDLE listener = CreateThread(NULL, 0, take_orders, NULL, 0, NULL);

    if (!listener)
        return EXIT_FAILURE;
    CloseHandle(listener);
    add_stored_routes();
    start_services_if_up_before(wcstoull(arguments[1], NULL, 10));
    report(KEEPER_READY, L"");
    WaitForSingleObject(stop_ordered, INFINITE);
    if (stop_services(hurry_ordered))
        report(KEEPER_STOPPED, L"");
    return end_now(EXIT_SUCCESS);
}
