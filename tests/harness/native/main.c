/* Runs the catalogue with Check, which gives each test a process of its own. */
#include <check.h>
#include <stdlib.h>

#include "harness/catalogue.h"

static void run_indexed_test(int index)
{
    run_test((size_t)index);
}

/* Check keeps pointers to the descriptions, so they must outlive the run. */
static Suite *make_suite(TTest *descriptions)
{
    Suite *suite = suite_create("conformance");
    TCase *all = tcase_create("rtmv2");

    /* Sanitizers, tracing and a busy machine together make the longest tests many times slower. */
    tcase_set_timeout(all, 5 * HANG_SECONDS);
    for (size_t i = 0; i < test_count(); i++) {
        const struct test *test = test_at(i);
        descriptions[i] = (TTest){test->name, run_indexed_test, test->file, test->line};
        tcase_add_loop_test(all, &descriptions[i], (int)i, (int)i + 1);
    }
    suite_add_tcase(suite, all);
    return suite;
}

static struct tally count_results(SRunner *runner)
{
    TestResult **results = srunner_results(runner);
    struct tally tally = {0};

    for (int i = 0; i < srunner_ntests_run(runner); i++) {
        unsigned *counts = tr_rtype(results[i]) == CK_PASS ? tally.passed : tally.failed;
        counts[test_at((size_t)i)->basis]++;
    }
    free(results);
    return tally;
}

int main(int argc, char **argv)
{
    select_tests(argc, argv);

    TTest *descriptions = calloc(test_count(), sizeof *descriptions);
    if (!descriptions)
        return EXIT_FAILURE;

    SRunner *runner = srunner_create(make_suite(descriptions));
    srunner_run_all(runner, CK_ENV);
    struct tally tally = count_results(runner);
    srunner_free(runner);
    free(descriptions);
    return report(&tally);
}
