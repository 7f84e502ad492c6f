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
};

struct tally {
    unsigned passed[BASIS_COUNT];
    unsigned failed[BASIS_COUNT];
};

/* A test that takes longer has hung. It exceeds any single wait of a test, which explains more. */
enum {
    HANG_SECONDS = 90
};

#define DEFINE_TEST(behaviour_, basis_, family_)                      \
    static void behaviour_(void);                                     \
    __attribute__((constructor)) static void enrol_##behaviour_(void) \
    {                                                                 \
        enrol_test(&(struct test){.file = __FILE__,                   \
                                  .line = __LINE__,                   \
                                  .behaviour = #behaviour_,           \
                                  .basis = (basis_),                  \
                                  .body = (behaviour_),               \
                                  .family = (family_)});              \
    }                                                                 \
    static void behaviour_(void)

#define DOCUMENTED(behaviour) DEFINE_TEST(behaviour, BASIS_DOCUMENTED, 0)
#define INFERRED(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, 0)
#define INFERRED_IPV4(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, AF_INET)
#define INFERRED_IPV6(behaviour) DEFINE_TEST(behaviour, BASIS_INFERRED, AF_INET6)

/* Family 0 enrols the test for both. */
void enrol_test(const struct test *test);

/* Narrows the catalogue to the command line. Exits if that is wrong, or asks only for the list. */
struct options select_tests(int argc, char **argv);

size_t test_count(void);
const struct test *test_at(size_t index);

/* Runs one test between the fixture's setup and teardown. A failure does not return. */
void run_test(size_t index);
bool running_inferred_test(void);

/* Prints the summary, and returns the exit status. */
int report(const struct tally *tally);

#endif
