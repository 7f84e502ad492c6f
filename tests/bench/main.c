/* Times one routing table on one family: bench 4|6 [ROUTE-FILE]. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/meters.h"
#include "bench/subject.h"
#include "bench/work.h"

static void report(const char *column, double value)
{
    if (!subject_traits.only_looks_up || strcmp(column, "lookup ns") == 0)
        print_figure(subject_traits.name, column, value);
}

static void measure_changes_and_walk(const struct work *work)
{
    double start = seconds_now();

    must_hold(subject_walk(WALK_BATCH) == work->total_length, "the walk");
    report("walk ns", lap(&start, work->count));
    must_hold(subject_walk(32) == work->total_length, "the walk in batches of 32");
    report("walk by 32 ns", lap(&start, work->count));
    for (uint32_t i = 0; i < work->count; i++)
        subject_delete(work->deletions[i].added_as, &work->deletions[i].network);
    report("delete ns", lap(&start, work->count));
    must_hold(subject_walk(WALK_BATCH) == 0, "the emptied table");
}

static void measure(const struct work *work)
{
    uint32_t wrong = 0;

    subject_start(&work->networks);

    const double empty = resident_bytes();

    subject_open(&work->networks);

    double start = seconds_now();

    for (uint32_t i = 0; i < work->count; i++)
        subject_add(i, &work->adds[i]);
    report("add ns", lap(&start, work->count));

    const double bytes = (resident_bytes() - empty) / work->count;

    start = seconds_now();
    for (uint32_t i = 0; i < LOOKUPS; i++)
        wrong += subject_lookup(&work->lookups[i].address) != work->lookups[i].answer;
    report("lookup ns", lap(&start, LOOKUPS));
    must_hold(wrong == 0, "a lookup");
    if (!subject_traits.only_looks_up)
        measure_changes_and_walk(work);
    report("bytes a route", bytes);
    subject_close();
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "4") != 0 && strcmp(argv[1], "6") != 0)) {
        fputs("usage: bench 4|6 [ROUTE-FILE]\n", stderr);
        return EXIT_FAILURE;
    }

    struct work work = work_plan(argv[1][0] == '4' ? 32 : 128, argc == 3 ? argv[2] : NULL);

    if (work.count > 0) {
        printf("%u prefixes\n", work.count);
        work_plan_lookups(&work);
        measure(&work);
    }
    work_free(&work);
    return EXIT_SUCCESS;
}
