/* Cuts a line into words, and reads keywords, numbers and times. */
#include "lib/text/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(struct problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

inline size_t delimiter_size(const char *text, enum dialect dialect)
{
    switch (*text) {
    case '"':
        return dialect == DIALECT_PLAIN;
    case ',':
    case ';':
    case '#':
        return dialect != DIALECT_WINDOWS;
    case '\xC2': /* text that is pasted from a web page has no-break spaces */
        return text[1] == '\xA0' ? 2 : 0;
    default:
        return is_blank(*text);
    }
}

/* Copies the word at `*text` without its quotes, and moves `*text` past it. */
static enum quoting take_word(const char **text, enum dialect dialect, char *word)
{
    const bool opens_quote = **text == '"';
    const char *at = *text;
    size_t quotes = 0;

    for (; *at != '\0' && (quotes % 2 == 1 || delimiter_size(at, dialect) == 0); at++) {
        if (*at != '"')
            *word++ = *at;
        else if (dialect == DIALECT_SETTINGS && quotes % 2 == 1 && at[1] == '"')
            *word++ = *at++;
        else
            quotes++;
    }
    *word = '\0';
    *text = at;
    if (!opens_quote)
        return quotes == 0 && *at != '#' ? QUOTING_WHOLE : QUOTING_PARTIAL;
    if (quotes == 1)
        return QUOTING_UNCLOSED;
    return quotes == 2 && at[-1] == '"' ? QUOTING_WHOLE : QUOTING_PARTIAL;
}

enum quoting words_split(const char *line, enum dialect dialect, struct words *words)
{
    enum quoting worst = QUOTING_WHOLE;

    words->count = 0;
    for (const char *at = line; *at != '\0' && *at != '#' && words->count < MAX_WORDS;) {
        char *word = &words->storage[at - line];
        const size_t gap = delimiter_size(at, dialect);

        at += gap;
        if (gap > 0)
            continue;
        words->at[words->count++] = word;

        const enum quoting quoting = take_word(&at, dialect, word);
        worst = quoting > worst ? quoting : worst;
    }
    return worst;
}

bool parse_quoted(const char *text, const char *what, char name[UTF8_LINE_SIZE],
                  struct problem *problem)
{
    const char *end = strchr(&text[1], text[0]);

    if (!end)
        return fail(problem, "%s has no closing quote", what);
    (void)snprintf(name, UTF8_LINE_SIZE, "%.*s", (int)(end - &text[1]), &text[1]);
    end = skip_blanks(&end[1]);
    return *end == '\0' || *end == '#' || fail(problem, "unexpected '%.60s' after %s", end, what);
}

/* Whether `word` is the keyword that runs to the next space, or to the end. */
static bool starts_list(const char *word, const char *keywords)
{
    for (; *keywords != '\0' && *keywords != ' '; word++, keywords++) {
        if (to_lower(*word) != *keywords)
            return false;
    }
    return *word == '\0';
}

bool word_is(const char *word, const char *keyword)
{
    return starts_list(word, keyword);
}

bool word_is_among(const char *word, const char *keywords)
{
    for (const char *at = keywords; *at != '\0'; at++) {
        if ((at == keywords || at[-1] == ' ') && starts_list(word, at))
            return true;
    }
    return false;
}

/* Returns 16 for a character that is no hex digit. */
static uint32_t digit_value(char c)
{
    if (is_digit(c))
        return (uint32_t)(c - '0');
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? (uint32_t)(to_lower(c) - 'a' + 10) : 16;
}

/* The value stops growing past 32 bits, so that no run of digits can wrap round into range. */
static const char *read_digits(const char *text, uint32_t base, uint64_t *value)
{
    for (*value = 0; digit_value(*text) < base; text++) {
        if (*value <= UINT32_MAX)
            *value = *value * base + digit_value(*text);
    }
    return text;
}

static bool parse_digits(const char *word, uint32_t base, uint32_t *number)
{
    uint64_t value;

    if (*word == '\0' || *read_digits(word, base, &value) != '\0' || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    return true;
}

bool word_is_number(const char *word)
{
    uint64_t value;
    return is_digit(*word) && *read_digits(word, 10, &value) == '\0';
}

bool parse_decimal(const char *word, uint32_t *number)
{
    return parse_digits(word, 10, number);
}

bool parse_number(const char *word, const char *what, uint32_t most, uint32_t *number,
                  struct problem *problem)
{
    uint32_t value;

    if (!parse_decimal(word, &value) || value > most)
        return fail(problem, "%s must be a whole number from 0 to %" PRIu32 ", not '%.60s'", what,
                    most, word);
    if (word[0] == '0' && word[1] != '\0')
        return fail(problem, "%s '%.60s' has a leading zero, which could mean octal", what, word);
    *number = value;
    return true;
}

bool parse_number_or_hex(const char *word, const char *what, uint32_t *number,
                         struct problem *problem)
{
    if (word[0] != '0' || to_lower(word[1]) != 'x')
        return parse_number(word, what, UINT32_MAX, number, problem);
    return parse_digits(&word[2], 16, number) ||
           fail(problem, "%s needs a 32-bit number in hex after 0x, not '%.60s'", what, word);
}

bool parse_hex_byte(const char *text, uint8_t *byte)
{
    if (digit_value(text[0]) == 16 || digit_value(text[1]) == 16)
        return false;
    *byte = (uint8_t)(digit_value(text[0]) * 16 + digit_value(text[1]));
    return true;
}

bool parse_milliseconds(const char *word, uint32_t *milliseconds, struct problem *problem)
{
    uint64_t value;
    const char *unit = read_digits(word, 10, &value);

    if (unit == word || (*unit != '\0' && !word_is_among(unit, "ms s")))
        return fail(problem, "'%.60s' is not a time such as 250ms or 5s", word);
    if (word_is(unit, "s"))
        value *= 1000;
    /* To Windows the largest value means for ever. */
    if (value >= UINT32_MAX)
        return fail(problem, "'%.60s' is too long: the most is %" PRIu32 "ms", word,
                    UINT32_MAX - 1);
    *milliseconds = (uint32_t)value;
    return true;
}

void text_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(&text[used], size - used, format, arguments);
    va_end(arguments);
}

size_t control_character_size(const char *text)
{
    const uint8_t first = (uint8_t)text[0];

    if (first == 0xC2)
        return (uint8_t)text[1] >= 0x80 && (uint8_t)text[1] < 0xA0 ? 2 : 0;
    return (first != '\0' && first < ' ') || first == 0x7F;
}

void text_make_printable(char *text)
{
    for (; *text != '\0'; text++) {
        if (*text != '\t')
            memset(text, '?', control_character_size(text));
    }
}

bool check_is_text(const char *line, struct problem *problem)
{
    for (; *line != '\0'; line++) {
        if ((uint8_t)*line < ' ' && !strchr("\b\t\v\f\x1B", *line))
            return fail(problem, "the line holds control characters, so this is not text");
    }
    return true;
}
