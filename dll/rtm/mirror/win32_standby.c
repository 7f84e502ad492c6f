#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdio.h>

#include "lib/debug/channel.h"
#include "lib/wire/summons.h"
#include "rtm/mirror/standby.h"

static struct {
    struct os_lock lock; /* for making the summons */
    HANDLE section;
    struct os_thread_task *task;
    struct summons *_Atomic summons;
} standby;

static void make_summons(struct os_thread_task *task)
{
    char name[SUMMONS_NAME_BYTES];

    snprintf(name, sizeof name, SUMMONS_NAME, GetCurrentProcessId());
    if (!standby.section)
        standby.section = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                             sizeof(struct summons), name);

    struct summons *summons = MapViewOfFile(standby.section, FILE_MAP_WRITE, 0, 0, sizeof *summons);

    if (!summons)
        return;
    /* An imported function's address is the system's own, and needs no loader's lock to get. */
    summons->idle_routine = (uintptr_t)SetLastError;
    standby.task = task;
    standby.summons = summons;
}

void standby_await_run(struct os_thread_task *task)
{
    const DWORD error = GetLastError();
    unsigned unwanted = SUMMONS_UNWANTED;

    os_lock_acquire(&standby.lock);
    if (!standby.summons)
        make_summons(task);
    os_lock_release(&standby.lock);
    if (standby.summons)
        atomic_compare_exchange_strong(&standby.summons->state, &unwanted, SUMMONS_AWAITED);
    else
        debug_log(LOG_CLASS_ERR, "mirror", "out of memory: the table cannot join a later rtm-run");
    SetLastError(error);
}

void standby_note_new_thread(void)
{
    struct summons *summons = standby.summons;
    unsigned called = SUMMONS_CALLED;

    if (summons && atomic_compare_exchange_strong(&summons->state, &called, SUMMONS_UNWANTED) &&
        !os_thread_start(standby.task))
        summons->state = SUMMONS_CALLED;
}

void standby_end(void)
{
    if (standby.summons)
        UnmapViewOfFile(standby.summons);
    if (standby.section)
        CloseHandle(standby.section);
}
