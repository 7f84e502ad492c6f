#include <stdio.h>

#include "keeper.h"
#include "lib/wire/summons.h"

#include <tlhelp32.h>

static bool start_thread_in(DWORD id, uint64_t routine)
{
    HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, id);
    HANDLE thread =
        process ? CreateRemoteThread(process, NULL, 0, (LPTHREAD_START_ROUTINE)(uintptr_t)routine,
                                     NULL, 0, NULL)
                : NULL;

    if (process)
        CloseHandle(process);
    return thread && CloseHandle(thread);
}

static void summon(DWORD id)
{
    char name[SUMMONS_NAME_BYTES];

    snprintf(name, sizeof name, SUMMONS_NAME, id);

    HANDLE section = OpenFileMappingA(FILE_MAP_WRITE, FALSE, name);

    if (!section)
        return;

    struct summons *summons = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, sizeof *summons);

    if (summons && summons->state != SUMMONS_UNWANTED) {
        summons->state = SUMMONS_CALLED;
        if (!start_thread_in(id, summons->idle_routine))
            report(KEEPER_WARNING "the Windows process %lu has a table, but cannot be told of this "
                                  "run. If it is still running, restart it.",
                   id);
    }
    if (summons)
        UnmapViewOfFile(summons);
    CloseHandle(section);
}

void summon_tables(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W process = {.dwSize = sizeof process};

    for (BOOL more = Process32FirstW(snapshot, &process); more;
         more = Process32NextW(snapshot, &process))
        summon(process.th32ProcessID);
    CloseHandle(snapshot);
}
