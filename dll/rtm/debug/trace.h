/*
 * What the debug channel says of a call.
 *
 * An export opens with TRACE_CALL, which lists its arguments with their types. While the channel is
 * on, that makes a record of the call on the export's stack, which the thread can find until the
 * call ends. While it is off, each macro here costs a branch and evaluates nothing else.
 *
 * The check that refuses a call states the cause, with REFUSE, and the call then gets that one
 * warning. A call that is not refused gets a warning for each doubt that was noted with DOUBT.
 */
#ifndef RTM_DEBUG_TRACE_H
#define RTM_DEBUG_TRACE_H

#include "core/base/status.h"
#include "lib/debug/channel.h"
#include "lib/os/inspect.h"
#include "rtm/debug/objects.h"
#include "rtm/debug/watchdog.h"

enum {
    DEBUG_MAX_ARGUMENTS = 9,
    DEBUG_PHRASES = 2,
};

struct debug_argument;

/* How to show a value. It may be any rubbish, so pointers are followed only with os_peek. */
struct debug_type {
    /* False to have the value shown as a pointer. */
    bool (*show)(struct debug_text *line, const struct debug_argument *argument);
    uint32_t size; /* of a number or a handle; 0 for what is always passed by pointer */
    const struct debug_name *names;
};

struct debug_argument {
    const char *name;
    uintptr_t value;
    const struct debug_type *type;
    bool reads; /* these two are for pointers, and tell what the call does with their targets */
    bool writes;
    const struct table *table; /* the caller's, locked while the argument is shown; or NULL */
};

struct debug_call {
    const char *function;
    struct debug_argument arguments[DEBUG_MAX_ARGUMENTS];
    struct debug_call *outer;   /* the call whose callback made this one */
    struct debug_word obstacle; /* what it last had to wait for */
    struct debug_watch wait;
    uint32_t phrases_made;
    struct debug_word phrases[DEBUG_PHRASES];
    char cause[DEBUG_PHRASES * DEBUG_WORD_SIZE];
    struct debug_text doubts; /* a line each */
};

#define TRACE_CALL(...) TRACE_CALL_OF(__func__, __VA_ARGS__)
#define TRACE_CALL_OF(export, ...)                                                             \
    (DEBUG_IS_ON()                                                                             \
         ? debug_enter(&(struct debug_call){.function = (export), .arguments = {__VA_ARGS__}}) \
         : (void)0)

#define DEBUG_ARGUMENT(...) \
    {                       \
        __VA_ARGS__, NULL   \
    }
#define ARG(type, name) DEBUG_ARGUMENT(#name, (uintptr_t)(name), &arg_##type, false, false)
#define IN_ARG(type, name) DEBUG_ARGUMENT(#name, (uintptr_t)(name), &arg_##type, true, false)
#define OUT_ARG(type, name) DEBUG_ARGUMENT(#name, (uintptr_t)(name), &arg_##type, false, true)
#define IN_OUT_ARG(type, name) DEBUG_ARGUMENT(#name, (uintptr_t)(name), &arg_##type, true, true)

/* `caller` is a registration, as the first argument: the others are looked up in its table. */
extern const struct debug_type arg_caller, arg_handle, arg_pointer, arg_hex, arg_number, arg_bool,
    arg_ipv4, arg_time;

/* Each of these defines arg_NAME for a DWORD, from a list of {value, "name"}. */
#define FLAGS_TYPE(name, ...) DEBUG_NAMED_TYPE(name, debug_show_flags, __VA_ARGS__)
#define CHOICE_TYPE(name, ...) DEBUG_NAMED_TYPE(name, debug_show_choice, __VA_ARGS__)
#define DEBUG_NAMED_TYPE(name, show, ...)                         \
    const struct debug_type arg_##name = {show, sizeof(uint32_t), \
                                          (const struct debug_name[]){__VA_ARGS__, {0, NULL}}}

bool debug_show_flags(struct debug_text *line, const struct debug_argument *argument);
bool debug_show_choice(struct debug_text *line, const struct debug_argument *argument);

/* Gives that status, and states why. The first cause that is stated in a call counts. */
#define REFUSE(failure, ...) \
    (DEBUG_IS_ON() ? debug_cause(__VA_ARGS__) : (void)0, (enum status)(failure))
#define DOUBT(condition, ...) (DEBUG_IS_ON() && (condition) ? debug_doubt(__VA_ARGS__) : (void)0)
/* A warning or a trace line, written at once. */
#define DEBUG_WARN(...) \
    (DEBUG_IS_ON() ? debug_log(LOG_CLASS_WARN, debug_export_or("thread"), __VA_ARGS__) : (void)0)
#define DEBUG_TRACE(...) \
    (DEBUG_IS_ON() ? debug_log(LOG_CLASS_TRACE, debug_export_or("thread"), __VA_ARGS__) : (void)0)

/* The name of the export that the thread is in. */
DEBUG_COLD const char *debug_export_or(const char *outside_any);

/* The rest is called only while the channel is on. The first two need every table unlocked. */
DEBUG_COLD void debug_enter(struct debug_call *call);
/* `type` is the result's, or NULL if that is a Windows error code. */
DEBUG_COLD void debug_leave(enum status status, const struct debug_type *type, uintptr_t result);
/*
 * Words for a cause, which last until two more are made. They lie in the call's record, because the
 * compiler gives each debug_word in an export, inlined checks included, stack of its own.
 */
DEBUG_PRINTF(1, 2) const char *debug_phrase(const char *format, ...);
DEBUG_PRINTF(1, 2) void debug_cause(const char *format, ...);
DEBUG_PRINTF(1, 2) void debug_doubt(const char *format, ...);
/* For a step that failed without failing the call: its cause becomes a doubt, after this text. */
DEBUG_COLD void debug_cause_to_doubt(const char *consequence);
/* Before a wait. True if it stepped out to start a watch, so that the caller must look again. */
DEBUG_COLD bool debug_watch_wait(struct table *table, struct debug_word obstacle);

#endif
