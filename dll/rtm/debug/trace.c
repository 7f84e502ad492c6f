/*
 * The arguments are examined before the call, which may release or overwrite them. The export alone
 * decides the outcome; a finding is told only if it explains the status that the export reports.
 */
#include "rtm/debug/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/table/table.h"

static struct debug_call *current_call(void)
{
    return debug_on ? os_thread_note() : NULL;
}

const char *debug_export_or(const char *outside_any)
{
    const struct debug_call *call = current_call();

    return call ? call->function : outside_any;
}

void debug_note_status(enum status status)
{
    struct debug_call *call = current_call();

    if (call)
        call->status = status;
}

void debug_misuse(const char *format, ...)
{
    struct debug_call *call = current_call();
    va_list values;

    if (!call || call->stated)
        return;
    call->stated = true;
    va_start(values, format);
    vsnprintf(call->cause, sizeof call->cause, format, values);
    va_end(values);
}

/* Which of these a handle earns can depend on what the same call released before it. */
static bool is_handle_fault(enum status status)
{
    return status == STATUS_BAD_HANDLE || status == STATUS_FOREIGN_HANDLE ||
           status == STATUS_DELETED_OBJECT || status == STATUS_SURPLUS_RELEASE;
}

static bool explains(enum status finding, enum status reported)
{
    return finding == reported || (is_handle_fault(finding) && is_handle_fault(reported));
}

void debug_finding(struct debug_call *call, enum status status, const char *format, ...)
{
    va_list values;

    if (status == STATUS_OK && call->returned)
        return;
    va_start(values, format);
    if (status == STATUS_OK) {
        debug_add_list(&call->doubts, format, values);
        debug_add(&call->doubts, "\n");
    } else if (call->finding == STATUS_OK && (!call->returned || explains(status, call->status))) {
        call->finding = status;
        vsnprintf(call->cause, sizeof call->cause, format, values);
    }
    va_end(values);
}

void debug_may_wait(struct debug_call *call, const char *obstacle)
{
    call->wait.subject = debug_word("the wait for %s", obstacle);
}

/* Cuts the first name off a list. */
static const char *take_name(char **names)
{
    char *name = *names + strspn(*names, ", &");

    *names = name + strcspn(name, ", ");
    if (**names)
        *(*names)++ = '\0';
    return name;
}

static void take_arguments(struct debug_call *call, const char *names, va_list values)
{
    char *rest = call->names;

    snprintf(call->names, sizeof call->names, "%s", names);
    call->function = take_name(&rest);
    for (; *rest && call->count < DEBUG_MAX_ARGUMENTS; call->count++) {
        const struct debug_type *type = call->signature->parameters[call->count];

        call->arguments[call->count] = (struct debug_argument){
            take_name(&rest), va_arg(values, uintptr_t), type ? type : &arg_hex, call};
    }
}

static void lock_table(struct debug_call *call)
{
    if (call->arguments[0].type->leads_to_table)
        call->table = table_lock_by_entity(call->arguments[0].value);
}

static void unlock_table(struct debug_call *call)
{
    if (call->table)
        table_unlock(call->table);
    call->table = NULL;
    call->caller = NULL;
}

static void examine(struct debug_call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const struct debug_argument *argument = &call->arguments[i];

        if (argument->type->required && !argument->value)
            debug_finding(call, STATUS_NULL_POINTER, "%s is NULL", argument->name);
        else if (argument->type->examine)
            argument->type->examine(argument);
        /* With a bad registration there is nothing to judge the rest by. */
        if (argument->type->leads_to_table && !call->caller)
            return;
    }
    if (call->signature->examine)
        call->signature->examine(call);
}

static void show(struct debug_text *line, const struct debug_argument *argument)
{
    if (argument->type->show)
        argument->type->show(line, argument);
    else
        debug_add(line, "0x%" PRIxPTR, argument->value);
}

bool debug_enter(struct debug_call *call, const char *names,
                 const struct debug_signature *signature, ...)
{
    struct debug_call *outer = os_thread_note();

    if (outer && !outer->reentered) {
        outer->reentered = true;
        return false;
    }

    const uint32_t last_error = os_last_error();
    struct debug_text line = {0};
    va_list values;

    *call = (struct debug_call){.outer = outer, .signature = signature};
    va_start(values, signature);
    take_arguments(call, names, values);
    va_end(values);
    lock_table(call);
    for (uint32_t i = 0; i < call->count && debug_shows(LOG_CLASS_TRACE); i++) {
        debug_add(&line, "%s%s=", i > 0 ? ", " : "", call->arguments[i].name);
        show(&line, &call->arguments[i]);
    }
    debug_log(LOG_CLASS_TRACE, call->function, "(%s)", line.chars);
    examine(call);
    unlock_table(call);
    os_set_thread_note(call);
    os_set_last_error(last_error);
    /* With no memory for the note, the inner invocation would take itself for an outer one. */
    if (os_thread_note() != call)
        return false;
    if (call->wait.subject.chars[0])
        debug_watch_start(&call->wait, call->function);
    return true;
}

static bool handles_are_used_up(void)
{
    for (uint32_t chunk = 1; chunk < CHUNK_COUNT; chunk++) {
        if (!chunk_directory[chunk].slab)
            return false;
    }
    return true;
}

/* What is said when no argument is found at fault. NULL for an ordinary result. */
static const char *general_cause(enum status status)
{
    if (is_handle_fault(status))
        return "a handle is no longer valid: another thread may have released or deleted it";
    switch (status) {
    case STATUS_DEADLOCK:
        return "waiting for the lock would deadlock";
    case STATUS_LIMIT:
        return "a limit was reached";
    case STATUS_OUT_OF_MEMORY:
        return handles_are_used_up()
                   ? "out of memory, or at the process's limit of 2 GiB of objects"
                   : "out of memory";
    case STATUS_OK:
    case STATUS_NOT_FOUND:
    case STATUS_END:
    case STATUS_SHORT_BUFFER:
        return NULL;
    default:
        return "an argument is wrong";
    }
}

static const char *find_cause(struct debug_call *call)
{
    if (call->stated)
        return call->cause;
    if (call->status == STATUS_OK)
        return NULL;
    /* Another argument was at fault first, or the table has changed since. */
    if (!explains(call->finding, call->status) && general_cause(call->status)) {
        call->finding = STATUS_OK;
        lock_table(call);
        examine(call);
        unlock_table(call);
    }
    return explains(call->finding, call->status) ? call->cause : general_cause(call->status);
}

static void tell_doubts(const struct debug_call *call)
{
    for (const char *doubt = call->doubts.chars; *doubt;) {
        const size_t length = strcspn(doubt, "\n");

        debug_log(LOG_CLASS_WARN, call->function, "%.*s", (int)length, doubt);
        doubt += length + (doubt[length] != '\0');
    }
}

static void add_outputs(struct debug_text *line, struct debug_call *call)
{
    lock_table(call);
    for (uint32_t i = 0; i < call->count; i++) {
        const struct debug_argument *argument = &call->arguments[i];

        if (argument->type->show_output && argument->value) {
            debug_add(line, ", %s=", argument->name);
            argument->type->show_output(line, argument);
        }
    }
    unlock_table(call);
}

uintptr_t debug_leave(uintptr_t result)
{
    struct debug_call *call = os_thread_note();
    const uint32_t last_error = os_last_error();
    const struct debug_type *type = call->signature->result;
    const bool succeeded = call->status == STATUS_OK && !call->stated && (type || result == 0);
    struct debug_text line = {0};

    os_set_thread_note(call->outer);
    call->returned = true;
    debug_watch_end(&call->wait);

    const char *cause = find_cause(call);

    if (cause && !type && result != 0)
        debug_log(LOG_CLASS_WARN, call->function, "%s: %s", cause,
                  debug_error((uint32_t)result).chars);
    else if (cause)
        debug_log(LOG_CLASS_WARN, call->function, "%s", cause);
    else
        tell_doubts(call);
    if (debug_shows(LOG_CLASS_TRACE)) {
        if (type)
            show(&line, &(struct debug_argument){"result", result, type, call});
        else
            debug_add(&line, "%s", debug_error((uint32_t)result).chars);
        if (succeeded)
            add_outputs(&line, call);
        debug_log(LOG_CLASS_TRACE, call->function, "= %s", line.chars);
    }
    os_set_last_error(last_error);
    return result;
}
