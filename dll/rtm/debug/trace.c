#include "rtm/debug/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool debug_show_flags(struct debug_text *line, const struct debug_argument *argument)
{
    return debug_add(line, "%s",
                     debug_flags((uint32_t)argument->value, argument->type->names).chars);
}

bool debug_show_choice(struct debug_text *line, const struct debug_argument *argument)
{
    return debug_add(line, "%s",
                     debug_choice((uint32_t)argument->value, argument->type->names).chars);
}

static bool show_plain(struct debug_text *line, const struct debug_argument *argument)
{
    const uintptr_t value = argument->value;

    if (argument->type == &arg_hex)
        return debug_add(line, "0x%" PRIxPTR, value);
    if (argument->type == &arg_number)
        return debug_add(line, "%u", (uint32_t)value);
    if (argument->type == &arg_bool)
        return debug_add(line, value ? "TRUE" : "FALSE");
    if (argument->type == &arg_ipv4)
        return debug_add(line, "%s", debug_ipv4((uint32_t)value).chars);
    return argument->type != &arg_pointer &&
           debug_add(line, "%s", debug_handle(argument->table, value).chars);
}

const struct debug_type arg_caller = {show_plain, sizeof(HANDLE), NULL};
const struct debug_type arg_handle = {show_plain, sizeof(HANDLE), NULL};
const struct debug_type arg_pointer = {show_plain, sizeof(HANDLE), NULL};
const struct debug_type arg_hex = {show_plain, sizeof(HANDLE), NULL};
const struct debug_type arg_number = {show_plain, sizeof(DWORD), NULL};
const struct debug_type arg_bool = {show_plain, sizeof(DWORD), NULL};
const struct debug_type arg_ipv4 = {show_plain, sizeof(DWORD), NULL};
CHOICE_TYPE(time, {INFINITE, "INFINITE"});

/* A number that is passed by pointer is shown in brackets. All of them are little-endian. */
static bool show_value(struct debug_text *line, const struct debug_argument *argument)
{
    const struct debug_type *type = argument->type;
    struct debug_argument target = {.type = type, .table = argument->table};

    if (type->size == 0 || !(argument->reads || argument->writes))
        return type->show(line, argument);
    return os_peek(&target.value, argument->value, type->size) && debug_add(line, "[") &&
           type->show(line, &target) && debug_add(line, "]");
}

static void show(struct debug_text *line, const struct debug_argument *argument, bool is_written)
{
    const bool is_unset = argument->writes && !argument->reads && !is_written;

    if (is_unset || !show_value(line, argument))
        debug_add(line, argument->value ? "0x%" PRIxPTR : "NULL", argument->value);
}

/* Before the call, all of them; after it, those that it wrote to. */
static void add_arguments(struct debug_text *line, struct debug_call *call, bool outputs)
{
    struct debug_argument *first = call->arguments;
    struct table *table = first->type == &arg_caller ? table_lock_by_entity(first->value) : NULL;

    for (struct debug_argument *each = first; each < first + DEBUG_MAX_ARGUMENTS; each++) {
        each->table = table;
        if (outputs ? each->writes && each->value : each->name != NULL) {
            debug_add(line, "%s%s=", line->length > 0 ? ", " : "", each->name);
            show(line, each, outputs);
        }
    }
    if (table)
        table_unlock(table);
}

void debug_enter(struct debug_call *call)
{
    if (debug_shows(LOG_CLASS_TRACE)) {
        struct debug_text line = {0};

        add_arguments(&line, call, false);
        debug_log(LOG_CLASS_TRACE, call->function, "(%s)", line.chars);
    }
    call->outer = os_thread_note();
    os_set_thread_note(call);
}

/* NULL outside any call, and in one for whose note there was no memory. */
static struct debug_call *current_call(void)
{
    return debug_on ? os_thread_note() : NULL;
}

const char *debug_export_or(const char *outside_any)
{
    return current_call() ? current_call()->function : outside_any;
}

const char *debug_phrase(const char *format, ...)
{
    struct debug_call *call = current_call();
    va_list values;

    if (!call)
        return "";

    char *phrase = call->phrases[call->phrases_made++ % DEBUG_PHRASES].chars;

    va_start(values, format);
    vsnprintf(phrase, DEBUG_WORD_SIZE, format, values);
    va_end(values);
    return phrase;
}

void debug_cause(const char *format, ...)
{
    struct debug_call *call = current_call();
    va_list values;

    va_start(values, format);
    if (call && !*call->cause)
        vsnprintf(call->cause, sizeof call->cause, format, values);
    va_end(values);
}

void debug_doubt(const char *format, ...)
{
    struct debug_call *call = current_call();
    struct debug_text doubt = {0};
    va_list values;

    va_start(values, format);
    debug_add_list(&doubt, format, values);
    va_end(values);
    /* A call that had to wait makes its checks again. */
    if (call && !strstr(call->doubts.chars, doubt.chars))
        debug_add(&call->doubts, "%s\n", doubt.chars);
}

void debug_cause_to_doubt(const char *consequence)
{
    struct debug_call *call = current_call();

    if (call) {
        debug_doubt("%s %s", consequence, call->cause);
        *call->cause = '\0';
    }
}

bool debug_watch_wait(struct table *table, struct debug_word obstacle)
{
    struct debug_call *call = current_call();

    if (call)
        call->obstacle = obstacle;
    if (!call || call->wait.subject.chars[0])
        return false;
    table_step_out(table);
    debug_watch_begin(&call->wait, call->function, debug_word("the wait for %s", obstacle.chars));
    table_step_in(table);
    return true;
}

static void tell_warnings(struct debug_call *call, enum status status, const char *error)
{
    /* These two can befall any change, so no export states them. */
    if (status == STATUS_DEADLOCK)
        debug_cause("waiting for %s would deadlock: that thread is waiting for this one",
                    call->obstacle.chars);
    if (status == STATUS_OUT_OF_MEMORY)
        debug_cause(slab_chunks_are_used_up()
                        ? "out of memory, or at the process's limit of 2 GiB of objects"
                        : "out of memory");
    assert(status <= STATUS_MORE_DATA || *call->cause);
    if (status != STATUS_OK && *call->cause) {
        DEBUG_WARN("%s%s%s", call->cause, *error ? ": " : "", error);
        return;
    }
    for (const char *doubt = call->doubts.chars; *doubt;) {
        const size_t length = strcspn(doubt, "\n");

        DEBUG_WARN("%.*s", (int)length, doubt);
        doubt += length + (doubt[length] != '\0');
    }
}

void debug_leave(enum status status, const struct debug_type *type, uintptr_t result)
{
    const uint32_t last_error = os_last_error();
    struct debug_call *call = current_call();
    struct debug_text line = {0};

    if (!call)
        return;
    debug_watch_end(&call->wait);
    if (!type)
        debug_add(&line, "%s", debug_error((uint32_t)result).chars);
    tell_warnings(call, status, line.chars);
    if (debug_shows(LOG_CLASS_TRACE)) {
        if (type)
            show(&line, &(struct debug_argument){.value = result, .type = type}, false);
        if (status == STATUS_OK)
            add_arguments(&line, call, true);
        debug_log(LOG_CLASS_TRACE, call->function, "= %s", line.chars);
    }
    os_set_thread_note(call->outer);
    os_set_last_error(last_error);
}
