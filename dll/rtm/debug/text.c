#include "rtm/debug/text.h"

#include <rtmv2.h>
#include <stdio.h>
#include <string.h>

#include "core/trie/prefix.h"

enum {
    IPV6_GROUPS = IPV6_BYTES / 2,
};

void debug_add_list(struct debug_text *text, const char *format, va_list values)
{
    const uint32_t room = DEBUG_TEXT_SIZE - text->length;
    const int wanted = vsnprintf(text->chars + text->length, room, format, values);

    if (wanted > 0)
        text->length += (uint32_t)wanted < room ? (uint32_t)wanted : room - 1;
}

void debug_add(struct debug_text *text, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    debug_add_list(text, format, values);
    va_end(values);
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

char *debug_put_number(char *at, uint32_t number, uint32_t base)
{
    if (number >= base)
        at = debug_put_number(at, number / base, base);
    *at = "0123456789abcdef"[number % base];
    return at + 1;
}

static void put_ipv4(char *at, const uint8_t *bytes)
{
    for (uint32_t i = 0; i < IPV4_BYTES; i++) {
        if (i > 0)
            *at++ = '.';
        at = debug_put_number(at, bytes[i], 10);
    }
}

static uint32_t group_at(const uint8_t *bytes, uint32_t index)
{
    return (uint32_t)bytes[2 * index] << 8 | bytes[2 * index + 1];
}

/* The first of the longest runs of two or more zero groups becomes "::". */
static void put_ipv6(char *at, const uint8_t *bytes)
{
    uint32_t gap = IPV6_GROUPS;
    uint32_t gap_length = 1;

    for (uint32_t i = 0, run = 0; i < IPV6_GROUPS; i++) {
        run = group_at(bytes, i) == 0 ? run + 1 : 0;
        if (run > gap_length) {
            gap_length = run;
            gap = i + 1 - run;
        }
    }
    for (uint32_t i = 0; i < IPV6_GROUPS; i++) {
        if (i == gap) {
            *at++ = ':';
            *at++ = ':';
        } else if (i < gap || i >= gap + gap_length) {
            if (i > 0 && i != gap + gap_length)
                *at++ = ':';
            at = debug_put_number(at, group_at(bytes, i), 16);
        }
    }
}

uint32_t debug_address_size(uint32_t family)
{
    if (family == AF_INET)
        return IPV4_BYTES;
    return family == AF_INET6 ? IPV6_BYTES : 0;
}

struct debug_word debug_address(const uint8_t *bytes, uint32_t size)
{
    struct debug_word word = {""};

    if (size == IPV4_BYTES)
        put_ipv4(word.chars, bytes);
    else
        put_ipv6(word.chars, bytes);
    return word;
}

struct debug_word debug_prefix(const uint8_t *bytes, uint32_t size, uint32_t length)
{
    struct debug_word word = debug_address(bytes, size);
    char *end = word.chars + strlen(word.chars);

    *end = '/';
    *debug_put_number(end + 1, length, 10) = '\0';
    return word;
}

struct debug_word debug_ipv4(uint32_t address)
{
    return debug_address((const uint8_t *)&address, IPV4_BYTES);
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
        {234, "ERROR_MORE_DATA"},
        {1003, "ERROR_CAN_NOT_COMPLETE"},
        {0, NULL},
    };

    return debug_choice(error, errors);
}
