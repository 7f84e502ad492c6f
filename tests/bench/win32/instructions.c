/* Counts the x64 DLL's instructions by single-stepping: bench-instructions 4|6 [ROUTE-FILE].
 * Other work on the machine cannot change the count. */
#include <windows.h>

#include <psapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <x86intrin.h>

#include "bench/meters.h"
#include "bench/subject.h"
#include "bench/work.h"

enum {
    TRAP_FLAG = 0x100,
    /* A step costs microseconds, so only samples are counted. */
    SAMPLED_LOOKUPS = 1000,
    SAMPLED_CHANGES = 200,
    SAMPLED_WALK = 1024,
};

static MODULEINFO program;
static volatile bool stepping;
static volatile uint32_t steps;

/* Whatever runs outside this program is the library, or something that the library called. */
static LONG WINAPI count_step(EXCEPTION_POINTERS *exception)
{
    static uintptr_t previous;
    const uintptr_t address = (uintptr_t)exception->ExceptionRecord->ExceptionAddress;

    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
        return EXCEPTION_CONTINUE_SEARCH;
    /* A string instruction traps at each repetition, and counts once. */
    if (address != previous && address - (uintptr_t)program.lpBaseOfDll >= program.SizeOfImage)
        steps++;
    previous = address;
    if (stepping)
        exception->ContextRecord->EFlags |= TRAP_FLAG;
    else
        exception->ContextRecord->EFlags &= ~(DWORD)TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static __attribute__((noinline)) void start_counting(void)
{
    steps = 0;
    stepping = true;
    __writeeflags(__readeflags() | TRAP_FLAG);
}

static void report_count(const char *row, const char *column, uint32_t operations)
{
    stepping = false;
    must_hold(steps >= operations, "the count of steps");
    print_figure(row, column, (double)steps / operations);
}

static uint32_t at_most(uint32_t limit, uint32_t count)
{
    return count < limit ? count : limit;
}

/* The last adds and the first deletions are counted, since they meet a full table. */
static void measure(const struct work *work, const char *row)
{
    const uint32_t changes = at_most(SAMPLED_CHANGES, work->count);
    uint32_t wrong = 0;

    subject_start(&work->networks);
    subject_open(&work->networks);
    for (uint32_t i = 0; i < work->count; i++) {
        if (i == work->count - changes)
            start_counting();
        subject_add(i, &work->adds[i]);
    }
    report_count(row, "add", changes);

    start_counting();
    for (uint32_t i = 0; i < SAMPLED_LOOKUPS; i++)
        wrong += subject_lookup(&work->lookups[i].address) != work->lookups[i].answer;
    report_count(row, "lookup", SAMPLED_LOOKUPS);
    must_hold(wrong == 0, "a lookup");

    start_counting();
    for (uint32_t i = 0; i < changes; i++)
        subject_delete(work->deletions[i].added_as, &work->deletions[i].network);
    report_count(row, "delete", changes);
    subject_close();
}

/* A table of neighbouring prefixes from the middle of the real one is as dense, and short. */
static void measure_walk(const struct networks *networks, const char *row)
{
    const uint32_t count = at_most(SAMPLED_WALK, networks->count);
    const struct network *sample = &networks->items[(networks->count - count) / 2];
    uint64_t total_length = 0;

    subject_start(networks);
    subject_open(networks);
    for (uint32_t i = 0; i < count; i++) {
        subject_add(i, &sample[i]);
        total_length += sample[i].length;
    }
    start_counting();

    const uint64_t walked = subject_walk(WALK_BATCH);

    report_count(row, "walk", count);
    must_hold(walked == total_length, "the walk");
    subject_close();
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "4") != 0 && strcmp(argv[1], "6") != 0)) {
        fputs("usage: bench-instructions 4|6 [ROUTE-FILE]\n", stderr);
        return EXIT_FAILURE;
    }
    must_hold(GetModuleInformation(GetCurrentProcess(), GetModuleHandleW(NULL), &program,
                                   sizeof program) &&
                  AddVectoredExceptionHandler(1, count_step),
              "preparing to step");

    const bool is_ipv4 = argv[1][0] == '4';
    const char *row = is_ipv4 ? "IPv4" : "IPv6";
    struct work work = work_plan(is_ipv4 ? 32 : 128, argc == 3 ? argv[2] : NULL);

    if (work.count > 0) {
        work_plan_lookups(&work);
        measure(&work, row);
        measure_walk(&work.networks, row);
    }
    work_free(&work);
    return EXIT_SUCCESS;
}
