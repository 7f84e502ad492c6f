/* Cuts a line into words, and reads keywords, numbers and times. None of it uses the locale. */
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

static bool is_no_break_space(const char *text)
{
    return text[0] == '\xC2' && text[1] == '\xA0';
}

static bool parts_words(const char *line, size_t i)
{
    return is_blank(line[i]) || line[i] == ',' || line[i] == ';' || line[i] == '"' ||
           is_no_break_space(&line[i]) || (i > 0 && is_no_break_space(&line[i - 1]));
}

void words_split(const char *line, struct words *words)
{
    bool in_word = false;
    size_t i = 0;

    words->count = 0;
    for (; i < MAX_LINE && line[i] != '\0' && line[i] != '#'; i++) {
        const bool was_in_word = in_word;
        in_word = !parts_words(line, i);
        words->storage[i] = (char)(in_word ? line[i] : '\0');
        if (in_word && !was_in_word)
            words->at[words->count++] = &words->storage[i];
    }
    words->storage[i] = '\0';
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

/* Stops growing past 32 bits, so that no run of digits can wrap round into range. */
static const char *read_digits(const char *text, uint64_t *value)
{
    for (*value = 0; is_digit(*text); text++) {
        if (*value <= UINT32_MAX)
            *value = *value * 10 + (uint64_t)(*text - '0');
    }
    return text;
}

bool word_is_number(const char *word)
{
    uint64_t value;
    return is_digit(*word) && *read_digits(word, &value) == '\0';
}

bool parse_decimal(const char *word, uint32_t *number)
{
    uint64_t value;

    if (!is_digit(*word) || *read_digits(word, &value) != '\0' || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    return true;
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

bool parse_milliseconds(const char *word, uint32_t *milliseconds, struct problem *problem)
{
    uint64_t value;
    const char *unit = read_digits(word, &value);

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

bool looks_binary(const char *text)
{
    for (; *text != '\0'; text++) {
        if ((uint8_t)*text < ' ' && !strchr("\b\t\v\f\x1B", *text))
            return true;
    }
    return false;
}
