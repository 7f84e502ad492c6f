/*
 * Tracing and explaining calls.
 *
 * An export opens with TRACE_CALL, which costs one branch while the channel is off. While it is on,
 * the export calls itself between debug_enter and debug_leave, so that all the work is out of line
 * and no way out of the export is missed. The export's signature says how to show each argument.
 *
 * A call that fails gives at most one warning, with the first cause that was stated for it.
 */
#ifndef RTM_DEBUG_TRACE_H
#define RTM_DEBUG_TRACE_H

#include "core/base/status.h"
#include "os/inspect.h"
#include "rtm/debug/callbacks.h"
#include "rtm/debug/channel.h"

enum {
    DEBUG_MAX_ARGUMENTS = 10,
    DEBUG_NAMES_SIZE = 192,
    DEBUG_CAUSE_SIZE = 320,
};

struct debug_argument;
struct debug_call;
struct entity;
struct table;

/* Any member may be left out. An argument may be any rubbish: follow pointers with os_peek. */
struct debug_type {
    /* Adds the argument to the line that opens the call. Without it, the value is shown in hex. */
    void (*show)(struct debug_text *line, const struct debug_argument *argument);
    /* Adds what the call wrote through the pointer, if that is not NULL, after a success. */
    void (*show_output)(struct debug_text *line, const struct debug_argument *argument);
    /* Looks for what is wrong with the argument, and states it with debug_finding. */
    void (*examine)(const struct debug_argument *argument);
    const struct debug_name *names; /* for debug_show_flags and debug_show_choice */
    uint32_t detail;                /* for the functions above */
    bool required;                  /* a pointer that must not be NULL */
    bool leads_to_table;            /* a registration, as the first argument */
};

struct debug_signature {
    const struct debug_type *parameters[DEBUG_MAX_ARGUMENTS];
    const struct debug_type *result; /* NULL for a Windows error code */
    /* As a type's, for what concerns the call as a whole. */
    void (*examine)(struct debug_call *call);
};

struct debug_argument {
    const char *name;
    uintptr_t value;
    const struct debug_type *type;
    struct debug_call *call;
};

/* On the stack of the export's outer invocation. */
struct debug_call {
    struct debug_call *outer; /* the call whose callback made this one */
    const char *function;
    const struct debug_signature *signature;
    struct table *table;         /* while it is locked to look at the arguments */
    const struct entity *caller; /* likewise, once the registration is found good */
    bool reentered;
    bool returned;
    bool stated;         /* the cause comes from the export, not from a finding */
    enum status status;  /* as the export reported it */
    enum status finding; /* the failure that `cause` would explain */
    uint32_t count;
    struct debug_argument arguments[DEBUG_MAX_ARGUMENTS];
    struct debug_watch wait;
    char names[DEBUG_NAMES_SIZE];
    char cause[DEBUG_CAUSE_SIZE];
    struct debug_text doubts; /* a line for each warning that is due unless the call is refused */
};

/* At file scope, in any file: the types of the export's parameters, and then any other member. */
#define DEBUG_SIGNATURE(export, ...) \
    const struct debug_signature signature_##export = {.parameters = __VA_ARGS__}

#define TRACE_CALL(export, ...) TRACE_CALL_AS(export, (__VA_ARGS__), __VA_ARGS__)

#ifdef __clang_analyzer__
/* It would follow the export into itself until it had no depth left for the export's own work. */
#define DEBUG_CALL_AGAIN(call) 0
#else
#define DEBUG_CALL_AGAIN(call) (uintptr_t)(call)
#endif

/* For an export that has a structure among its `arguments`: the rest is what to show instead. */
#define TRACE_CALL_AS(export, arguments, ...)                                                     \
    do {                                                                                          \
        extern const struct debug_signature signature_##export;                                   \
        struct debug_call traced;                                                                 \
        if (DEBUG_IS_ON() && debug_enter(&traced, #export " " #__VA_ARGS__, &signature_##export,  \
                                         DEBUG_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0))) \
            return (__typeof__(export arguments))debug_leave(DEBUG_CALL_AGAIN(export arguments)); \
    } while (0)

#define DEBUG_WORDS(a, b, c, d, e, f, g, h, i, j, ...)                              \
    (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), (uintptr_t)(e), \
        (uintptr_t)(f), (uintptr_t)(g), (uintptr_t)(h), (uintptr_t)(i), (uintptr_t)(j)

/* These speak for the export that the thread is in. While the channel is off they cost a branch. */

/* Why the call fails, for a failure that is the caller's fault or a limit. The first one counts. */
#define DEBUG_MISUSE(...) (DEBUG_IS_ON() ? debug_misuse(__VA_ARGS__) : (void)0)
/* A warning or a trace line, written at once. */
#define DEBUG_WARN(...) \
    (DEBUG_IS_ON() ? debug_log(LOG_CLASS_WARN, debug_export_or("thread"), __VA_ARGS__) : (void)0)
#define DEBUG_TRACE(...) \
    (DEBUG_IS_ON() ? debug_log(LOG_CLASS_TRACE, debug_export_or("thread"), __VA_ARGS__) : (void)0)

extern const struct debug_type arg_hex, arg_number, arg_bool, arg_ipv4;
extern const struct debug_type arg_pointer, arg_required;
/* Pointers to a DWORD that the call writes, or reads and writes, and to a handle. */
extern const struct debug_type arg_number_out, arg_number_in_out, arg_handle_out;

void debug_show_flags(struct debug_text *line, const struct debug_argument *argument);
void debug_show_choice(struct debug_text *line, const struct debug_argument *argument);
void debug_show_pointer(struct debug_text *line, const struct debug_argument *argument);

/* For `examine`: what to say if the call fails so; or with STATUS_OK, if it is not refused. */
DEBUG_PRINTF(3, 4)
void debug_finding(struct debug_call *call, enum status status, const char *format, ...);

/* For `examine`: the call may have to wait for that, and is warned of if it does for seconds. */
void debug_may_wait(struct debug_call *call, const char *obstacle);

/* The rest is for the macros above, and for whoever turns a status into a result. */

/* False on the export's inner invocation. `names` has the export's, then its parameters'. */
DEBUG_COLD bool debug_enter(struct debug_call *call, const char *names,
                            const struct debug_signature *signature, ...);
DEBUG_COLD uintptr_t debug_leave(uintptr_t result);
DEBUG_COLD void debug_note_status(enum status status);
DEBUG_COLD const char *debug_export_or(const char *outside_any);
DEBUG_PRINTF(1, 2) void debug_misuse(const char *format, ...);

#endif
