#include "harness/expect.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>

#include "harness/catalogue.h"

enum {
    AWAIT_DEADLINE_MS = 30000,
    /* Two ticks of the coarsest clock that a DLL may reasonably use. */
    CLOCK_SLACK_MS = 32,
    EARLIER_ERROR = 0x20001234
};

static struct text current_case;

__attribute__((format(printf, 2, 3))) static void fail_at(struct place place, const char *format,
                                                          ...)
{
    char problem[3 * sizeof(struct text)];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    ck_abort_msg("%s:%d: %s %s%s%s", place.file, place.line, place.expression, problem,
                 current_case.chars[0] ? "; case: " : "", current_case.chars);
}

void expect_equal(struct place place, int64_t actual, int64_t wanted)
{
    if (actual != wanted)
        fail_at(place, "is %.0f, expected %.0f", (double)actual, (double)wanted);
}

void expect_text(struct place place, const char *actual, const char *wanted)
{
    if (strcmp(actual, wanted) != 0)
        fail_at(place, "is \"%s\", expected \"%s\"", actual, wanted);
}

void expect_same(struct place place, const void *actual, const void *wanted)
{
    if (!running_inferred_test())
        fail_at(place, "compares handles in a documented test");
    if (actual != wanted)
        fail_at(place, "is %p, expected %p", actual, wanted);
}

void reset_last_error(void)
{
    SetLastError(EARLIER_ERROR);
}

void expect_result(struct place place, DWORD actual, DWORD wanted)
{
    DWORD last_error = GetLastError();

    expect_equal(place, actual, wanted);
    if (running_inferred_test() && last_error != (wanted == NO_ERROR ? EARLIER_ERROR : wanted))
        fail_at(place, "returned %u but left last error %u", (unsigned)actual,
                (unsigned)last_error);
    /* This may be nested in the arguments or the callback of a call that is checked next. */
    reset_last_error();
}

void expect_elapsed(struct place place, uint64_t since, uint32_t duration)
{
    uint64_t elapsed = monotonic_ms() - since;

    if (elapsed + CLOCK_SLACK_MS < duration)
        fail_at(place, "is %u ms, expected %u or more", (unsigned)elapsed, (unsigned)duration);
}

void keep_waiting(struct place place, uint64_t began)
{
    if (monotonic_ms() - began > AWAIT_DEADLINE_MS)
        fail_at(place, "did not come true in %d ms", AWAIT_DEADLINE_MS);
    sleep_ms(1);
}

bool is_poisoned(const void *object, size_t from, size_t to)
{
    const unsigned char *bytes = object;

    for (size_t i = from; i < to; i++)
        if (bytes[i] != POISON_BYTE)
            return false;
    return true;
}

void note_case(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(current_case.chars, sizeof current_case.chars, format, arguments);
    va_end(arguments);
}

void append_word(struct text *text, const char *format, ...)
{
    size_t used = strlen(text->chars);
    va_list arguments;

    EXPECT(used + 2 < sizeof text->chars);
    if (used > 0)
        text->chars[used++] = ' ';
    va_start(arguments, format);
    (void)vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}
