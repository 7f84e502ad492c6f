/* Expectations. One that fails ends its test, from whichever thread. */
#ifndef HARNESS_EXPECT_H
#define HARNESS_EXPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "harness/api.h"
#include "harness/platform.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct place {
    const char *file;
    int line;
    const char *expression;
};
#define PLACE(expression) ((struct place){__FILE__, __LINE__, expression})

/* Words separated by spaces. Results are compared in this form, so that a failure shows them. */
struct text {
    char chars[512];
};

#define EXPECT(condition) expect_equal(PLACE(#condition), (condition) ? 1 : 0, 1)
#define EXPECT_EQ(actual, wanted) expect_equal(PLACE(#actual), (int64_t)(actual), (int64_t)(wanted))
#define EXPECT_TEXT(actual, wanted) expect_text(PLACE(#actual), (actual).chars, wanted)

/* For inferred tests only: the documentation does not promise one handle value for an object. */
#define EXPECT_SAME(actual, wanted) expect_same(PLACE(#actual), actual, wanted)

/* A call's result. In an inferred test these also hold what it does to the thread's last error. */
#define FAILS(call, error) (reset_last_error(), expect_result(PLACE(#call), call, error))
#define OK(call) (reset_last_error(), expect_result(PLACE(#call), call, NO_ERROR))

/* Polls until the condition holds, with a deadline that only a real fault reaches. */
#define AWAIT(condition)                                  \
    for (uint64_t began_ = monotonic_ms(); !(condition);) \
    keep_waiting(PLACE(#condition), began_)

/* That a timer did not fire early. Nothing in the suite expects one to be punctual. */
#define EXPECT_ELAPSED(since, duration) expect_elapsed(PLACE("time since " #since), since, duration)

/* Outputs are filled with 0xcc first, so that what a call left alone can be told. */
#define POISON_BYTE 0xcc
#define POISON(object) memset(&(object), POISON_BYTE, sizeof(object))
#define UNTOUCHED_FROM(object, offset) is_poisoned(&(object), offset, sizeof(object))
#define UNTOUCHED(object) UNTOUCHED_FROM(object, 0)

void expect_equal(struct place place, int64_t actual, int64_t wanted);
void expect_text(struct place place, const char *actual, const char *wanted);
void expect_same(struct place place, const void *actual, const void *wanted);
void expect_result(struct place place, DWORD actual, DWORD wanted);
void expect_elapsed(struct place place, uint64_t since, uint32_t duration);
void keep_waiting(struct place place, uint64_t began);
void reset_last_error(void);
bool is_poisoned(const void *object, size_t from, size_t to);

/* Names the row of a table that is being tried, for the failure message. */
__attribute__((format(printf, 1, 2))) void note_case(const char *format, ...);

__attribute__((format(printf, 2, 3))) void append_word(struct text *text, const char *format, ...);

#endif
