/*
 * The catalogue of tests, which both runners read.
 *
 * A DOCUMENTED test expects only what Microsoft's documentation states. An INFERRED one expects
 * what this project chose where that is silent. Each runs once for each address family, unless it
 * names one.
 */
#ifndef HARNESS_CATALOGUE_H
#define HARNESS_CATALOGUE_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/api.h"

enum basis {
    BASIS_DOCUMENTED,
    BASIS_INFERRED,
    BASIS_COUNT
};

struct test {
    const char *file;
    const char *behaviour;
    void (*body)(void);
    const char *option; /* if set, the test runs only when the command line has it */
    int line;
    enum basis basis;
    USHORT family;
    char name[160];
};

struct options {
    bool documented_only;
    bool isolate;
    bool list;
    const char *filter;
    const char *asked_for; /* the option of some tests */
};

/* What the suite's fixture tells the runner on Windows. */
struct tested {
    const char *dll;
    /* If set, undoes what would outlive a test that failed. It must expect nothing. */
    void (*clean_up)(void);
};
extern const struct tested tested;

struct tally {
    unsigned passed[BASIS_COUNT];
    unsigned failed[BASIS_COUNT];
};

/* A test that takes longer has hung. It exceeds any single wait of a test, which explains more. */
enum {
    HANG_SECONDS = 90
};

#define DEFINE_OPTIONAL_TEST(behaviour_, basis_, family_, option_)    \
    static void behaviour_(void);                                     \
    __attribute__((constructor)) static void enrol_##behaviour_(void) \
    {                                                                 \
        enrol_test(&(struct test){.file = __FILE__,                   \
                                  .line = __LINE__,                   \
                                  .behaviour = #behaviour_,           \
                                  .basis = (basis_),                  \
                                  .body = (behaviour_),               \
                                  .option = (option_),                \
                                  .family = (family_)});              \
    }                                                                 \
    static void behaviour_(void)

#define DEFINE_TEST(behaviour, basis, family) DEFINE_OPTIONAL_TEST(behaviour, basis, family, NULL)
#define DOCUMENTED(behaviour) DEFINE_TEST(behaviour, BASIS_DOCUMENTED, 0)
#define INFERRED(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, 0)
#define INFERRED_IPV4(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, AF_INET)
#define INFERRED_IPV6(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, AF_INET6)

/* Family 0 enrols the test for both. */
void enrol_test(const struct test *test);

/* Narrows the catalogue to the command line. Exits if that is wrong, or asks only for the list. */
struct options select_tests(int argc, char **argv);

/* Names the tests that select_tests dropped for want of their option. */
void name_tests_left_out(void);

size_t test_count(void);
const struct test *test_at(size_t index);

/* Runs one test between the fixture's setup and teardown. A failure does not return. */
void run_test(size_t index);
const struct test *running_test(void);
bool running_inferred_test(void);

/* Prints the summary, and returns the exit status. */
int report(const struct tally *tally);

#endif
