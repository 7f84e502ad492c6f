/* The types of argument that any layer's exports have. */
#include <inttypes.h>

#include "rtm/debug/trace.h"

void debug_show_flags(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%s", debug_flags((uint32_t)argument->value, argument->type->names).chars);
}

void debug_show_choice(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%s", debug_choice((uint32_t)argument->value, argument->type->names).chars);
}

void debug_show_pointer(struct debug_text *line, const struct debug_argument *argument)
{
    if (argument->value)
        debug_add(line, "0x%" PRIxPTR, argument->value);
    else
        debug_add(line, "NULL");
}

static void show_number(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%u", (uint32_t)argument->value);
}

static void show_bool(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, argument->value ? "TRUE" : "FALSE");
}

static void show_ipv4(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%s", debug_ipv4((uint32_t)argument->value).chars);
}

static void show_number_at(struct debug_text *line, const struct debug_argument *argument)
{
    uint32_t number;

    if (os_peek(&number, argument->value, sizeof number))
        debug_add(line, "[%u]", number);
    else
        debug_show_pointer(line, argument);
}

static void show_handle_at(struct debug_text *line, const struct debug_argument *argument)
{
    uintptr_t handle;

    if (os_peek(&handle, argument->value, sizeof handle))
        debug_add(line, "[0x%" PRIxPTR "]", handle);
}

const struct debug_type arg_hex = {0};
const struct debug_type arg_number = {.show = show_number};
const struct debug_type arg_bool = {.show = show_bool};
const struct debug_type arg_ipv4 = {.show = show_ipv4};
const struct debug_type arg_pointer = {.show = debug_show_pointer};
const struct debug_type arg_required = {.show = debug_show_pointer, .required = true};
const struct debug_type arg_number_out = {
    .show = debug_show_pointer, .show_output = show_number_at, .required = true};
const struct debug_type arg_number_in_out = {
    .show = show_number_at, .show_output = show_number_at, .required = true};
const struct debug_type arg_handle_out = {
    .show = debug_show_pointer, .show_output = show_handle_at, .required = true};
