#include "lib/debug/text.h"

#include <rtmv2.h>
#include <stdio.h>

#include "lib/os/os.h"

void debug_add_list(struct debug_text *text, const char *format, va_list values)
{
    const uint32_t room = DEBUG_TEXT_SIZE - text->length;
    const int wanted = vsnprintf(text->chars + text->length, room, format, values);

    if (wanted > 0)
        text->length += (uint32_t)wanted < room ? (uint32_t)wanted : room - 1;
}

bool debug_add(struct debug_text *text, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    debug_add_list(text, format, values);
    va_end(values);
    return true;
}

struct debug_word debug_word(const char *format, ...)
{
    struct debug_word word;
    va_list values;

    va_start(values, format);
    vsnprintf(word.chars, sizeof word.chars, format, values);
    va_end(values);
    return word;
}

struct debug_word debug_address(const uint8_t *bytes, uint32_t size)
{
    struct debug_word word = {0};

    os_address_text(bytes, size, word.chars);
    return word;
}

struct debug_word debug_prefix(const uint8_t *bytes, uint32_t size, uint32_t length)
{
    return debug_word("%s/%u", debug_address(bytes, size).chars, length);
}

struct debug_word debug_ipv4(uint32_t address)
{
    return debug_address((const uint8_t *)&address, sizeof address);
}

static const char *name_of(uint32_t value, const struct debug_name *names)
{
    while (names->name && names->value != value)
        names++;
    return names->name;
}

struct debug_word debug_choice(uint32_t value, const struct debug_name *names)
{
    const char *name = name_of(value, names);

    return name ? debug_word("%s", name) : debug_word("%u", value);
}

struct debug_word debug_flags(uint32_t flags, const struct debug_name *names)
{
    struct debug_text text = {0};

    if (flags == 0 || name_of(flags, names))
        return debug_choice(flags, names);
    for (; names->name; names++) {
        if (names->value != 0 && (flags & names->value) == names->value) {
            debug_add(&text, "|%s", names->name);
            flags &= ~names->value;
        }
    }
    if (flags != 0)
        debug_add(&text, "|0x%x", flags);
    return debug_word("%s", text.chars + 1);
}

struct debug_word debug_error(uint32_t error)
{
    static const struct debug_name errors[] = {
        {NO_ERROR, "NO_ERROR"},
        {ERROR_FILE_NOT_FOUND, "ERROR_FILE_NOT_FOUND"},
        {ERROR_ACCESS_DENIED, "ERROR_ACCESS_DENIED"},
        {ERROR_INVALID_HANDLE, "ERROR_INVALID_HANDLE"},
        {ERROR_NOT_ENOUGH_MEMORY, "ERROR_NOT_ENOUGH_MEMORY"},
        {ERROR_INVALID_DATA, "ERROR_INVALID_DATA"},
        {ERROR_NOT_SUPPORTED, "ERROR_NOT_SUPPORTED"},
        {ERROR_INVALID_PARAMETER, "ERROR_INVALID_PARAMETER"},
        {ERROR_INSUFFICIENT_BUFFER, "ERROR_INSUFFICIENT_BUFFER"},
        {ERROR_NOT_LOCKED, "ERROR_NOT_LOCKED"},
        {ERROR_ALREADY_EXISTS, "ERROR_ALREADY_EXISTS"},
        {ERROR_NO_MORE_ITEMS, "ERROR_NO_MORE_ITEMS"},
        {ERROR_POSSIBLE_DEADLOCK, "ERROR_POSSIBLE_DEADLOCK"},
        {ERROR_NOT_FOUND, "ERROR_NOT_FOUND"},
        {ERROR_NO_SYSTEM_RESOURCES, "ERROR_NO_SYSTEM_RESOURCES"},
        {ERROR_BAD_CONFIGURATION, "ERROR_BAD_CONFIGURATION"},
        {ERROR_MORE_DATA, "ERROR_MORE_DATA"},
        {ERROR_CAN_NOT_COMPLETE, "ERROR_CAN_NOT_COMPLETE"},
        {0, NULL},
    };

    return debug_choice(error, errors);
}
