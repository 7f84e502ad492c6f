/* Telling what a sequence does, and ending it at the first difference from the model. */
#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include <rtmv2.h>
#include <stdbool.h>
#include <stdint.h>

extern bool tracing;
/* The name of what is being read back, or NULL, for the message of a failure. */
extern const char *auditing;

/* One line of the trace. Its arguments cost nothing unless it is printed. */
#define SAY(...) (tracing ? say(__VA_ARGS__) : (void)0)

/* Holds a call's result, and what it does to the last error. True if it was to succeed. */
#define GIVES(expected, call) (before_call(), check_result(call, expected, #call, HERE))
#define SUCCEEDS(call) ((void)GIVES(NO_ERROR, call))
#define SAME(actual, expected) check_same(actual, expected, #actual, HERE)
#define HOLDS(condition) ((condition) ? (void)0 : fail("%s: not so: %s", HERE, #condition))

#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)
#define HERE __FILE__ ":" QUOTE_VALUE(__LINE__)

__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);
/* The text lasts for the next few calls. */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);
const char *address_text(const RTM_NET_ADDRESS *address);

void before_call(void);
bool check_result(DWORD actual, DWORD expected, const char *call, const char *where);
void check_same(uint64_t actual, uint64_t expected, const char *what, const char *where);

#endif
