#include "harness/catalogue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/suite.h"

enum {
    MAX_TESTS = 2048
};

static const char *const basis_names[BASIS_COUNT] = {"documented", "inferred"};
static struct test tests[MAX_TESTS];
static size_t count;
static size_t left_out_count; /* these follow the selected ones */
static const struct test *running;

static void enrol_for_family(const struct test *test, USHORT test_family)
{
    if (count == MAX_TESTS) {
        (void)fputs("too many tests: raise MAX_TESTS\n", stderr);
        abort();
    }
    const char *slash = strrchr(test->file, '/');
    const char *area = (slash ? slash + 1 : test->file) + strlen("test_");
    struct test *entry = &tests[count++];

    *entry = *test;
    entry->family = test_family;
    (void)snprintf(entry->name, sizeof entry->name, "%s/%.*s/%s/%s", basis_names[test->basis],
                   (int)strcspn(area, "."), area, test->behaviour,
                   test_family == AF_INET ? "ipv4" : "ipv6");
}

void enrol_test(const struct test *test)
{
    if (test->family != AF_INET6)
        enrol_for_family(test, AF_INET);
    if (test->family != AF_INET)
        enrol_for_family(test, AF_INET6);
}

/* Constructors run in an order that differs between linkers. */
static int by_place_in_source(const void *left, const void *right)
{
    const struct test *a = left;
    const struct test *b = right;
    int files = strcmp(a->file, b->file);

    if (files != 0)
        return files;
    return a->line != b->line ? a->line - b->line : a->family - b->family;
}

static bool is_option_of_a_test(const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (tests[i].option && strcmp(tests[i].option, word) == 0)
            return true;
    return false;
}

static bool parse_options(int argc, char **argv, struct options *options)
{
    *options = (struct options){0};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--documented") == 0)
            options->documented_only = options->isolate = true;
        else if (strcmp(argv[i], "--isolate") == 0)
            options->isolate = true;
        else if (strcmp(argv[i], "--list") == 0)
            options->list = true;
        else if (is_option_of_a_test(argv[i]))
            options->asked_for = argv[i];
        else if (argv[i][0] != '-' && !options->filter)
            options->filter = argv[i];
        else
            return false;
    }
    return true;
}

static void keep_selected(const struct options *options)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (options->documented_only && tests[i].basis != BASIS_DOCUMENTED)
            continue;
        if (!options->filter || strstr(tests[i].name, options->filter))
            tests[kept++] = tests[i];
    }
    count = kept;
    qsort(tests, count, sizeof tests[0], by_place_in_source);
}

static void leave_out_unasked(const char *asked_for)
{
    for (size_t i = 0; i < count;) {
        const struct test test = tests[i];

        if (!test.option || (asked_for && strcmp(test.option, asked_for) == 0)) {
            i++;
            continue;
        }
        memmove(&tests[i], &tests[i + 1], (count + left_out_count - i - 1) * sizeof test);
        tests[--count + left_out_count++] = test;
    }
}

void name_tests_left_out(void)
{
    for (size_t i = count; i < count + left_out_count; i++)
        printf("LEFT OUT %s: it takes %s\n", tests[i].name, tests[i].option);
}

struct options select_tests(int argc, char **argv)
{
    struct options options;

    if (!parse_options(argc, argv, &options)) {
        (void)fprintf(stderr, "usage: %s [--documented] [--isolate] [--list] [PART-OF-NAME]\n",
                      argv[0]);
        exit(EXIT_FAILURE);
    }
    keep_selected(&options);
    if (count == 0) {
        (void)fputs("no test has such a name; --list shows them\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (options.list) {
        for (size_t i = 0; i < count; i++)
            puts(tests[i].name);
        exit(EXIT_SUCCESS);
    }
    leave_out_unasked(options.asked_for);
    return options;
}

size_t test_count(void)
{
    return count;
}

const struct test *test_at(size_t index)
{
    return &tests[index];
}

void run_test(size_t index)
{
    running = &tests[index];
    note_case("%s", "");
    fixture_setup(running->family);
    running->body();
    fixture_teardown();
}

const struct test *running_test(void)
{
    return running;
}

bool running_inferred_test(void)
{
    return running->basis == BASIS_INFERRED;
}

int report(const struct tally *tally)
{
    unsigned passed = 0;
    unsigned failed = 0;

    for (size_t basis = 0; basis < BASIS_COUNT; basis++) {
        printf("%s: %u of %u as expected\n", basis_names[basis], tally->passed[basis],
               tally->passed[basis] + tally->failed[basis]);
        passed += tally->passed[basis];
        failed += tally->failed[basis];
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed == 0 && passed > 0 && passed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
