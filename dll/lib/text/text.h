/*
 * Text, as every program here reads it. Inside a program all text is UTF-8.
 *
 * A route in a file begins as bytes. A `struct line_reader` (line_reader.h) cuts them into lines,
 * and is the only code that knows how the file was saved. words_split cuts a line into a `struct
 * words`, by the rules of a dialect. The functions below read keywords and numbers from the words,
 * and lib/net reads prefixes and routes. Whatever refuses its input says why in a `struct problem`.
 *
 * wide.h converts to and from Windows' UTF-16, and printable.h makes a stranger's text safe for a
 * log. This header and text.c need nothing of Windows or of Linux, and do not use the locale.
 */
#ifndef LIB_TEXT_TEXT_H
#define LIB_TEXT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __clang__
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MAX_LINE = 4096, /* bytes */
    MAX_WORDS = MAX_LINE / 2 + 1,
    UTF8_LINE_SIZE = 3 * MAX_LINE + 1, /* converting to UTF-8 can make three bytes of one */
};

/* Why something failed, for the user. A function that takes one fills it when it returns false. */
struct problem {
    char text[MAX_LINE + 256];
};

/* Users' files have three ways to quote. In each, blanks part words and `#` starts a comment. */
enum dialect {
    /* Routes and statements: commas, semicolons and double quotes part words too. */
    DIALECT_PLAIN,
    /* A protocol's settings: so do commas and semicolons, but quotes enclose. Inside, "" is ". */
    DIALECT_SETTINGS,
    /* netsh and batch files: quotes enclose any part of a word, and `#` may be inside one. */
    DIALECT_WINDOWS,
};

enum quoting {
    QUOTING_WHOLE,    /* each word is all inside quotes, or has no quote and no `#` at its end */
    QUOTING_PARTIAL,  /* as in a"b" or a#b */
    QUOTING_UNCLOSED, /* as in "a */
};

/* A line cut into words. Each word lies at the same offset in `storage` as in the line. */
struct words {
    size_t count;
    const char *at[MAX_WORDS];
    char storage[UTF8_LINE_SIZE];
};

/* Always returns false, so that a caller can `return fail(...)`. */
bool fail(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);

/* `line` is no longer than a line reader's. The result is for a caller that is strict on quotes. */
enum quoting words_split(const char *line, enum dialect dialect, struct words *words);

/* The size of the character at `text` if it ends a word that is not in quotes, or else 0. */
size_t delimiter_size(const char *text, enum dialect dialect);

/* Copies a name from between the quotes that `text` opens with. Only a comment may follow. */
bool parse_quoted(const char *text, const char *what, char name[UTF8_LINE_SIZE],
                  struct problem *problem);

/* Whether `word` is the lower-case `keyword`, in any letter case. */
bool word_is(const char *word, const char *keyword);

/* Whether `word` is one of `keywords`, which are lower case and separated by single spaces. */
bool word_is_among(const char *word, const char *keywords);

bool word_is_number(const char *word);

/* Reads decimal digits and nothing else. False if the number needs more than 32 bits. */
bool parse_decimal(const char *word, uint32_t *number);

/* The same with a limit and a message, in which `what` names the value. It refuses 010. */
bool parse_number(const char *word, const char *what, uint32_t most, uint32_t *number,
                  struct problem *problem);

/* Reads what parse_number does, with no limit, or else hex digits after 0x. */
bool parse_number_or_hex(const char *word, const char *what, uint32_t *number,
                         struct problem *problem);

/* Reads the two hex digits that `text` begins with. */
bool parse_hex_byte(const char *text, uint8_t *byte);

/* Reads 250, 250ms or 5s. */
bool parse_milliseconds(const char *word, uint32_t *milliseconds, struct problem *problem);

/* Prints onto the end of the string in `text`, a buffer of `size` bytes, as much as fits. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Turns each control character but the tab into '?', so that the text cannot drive a terminal. */
void text_make_printable(char *text);

/* Fails if `line` has a control character that no text file has. A colour code is text. */
bool check_is_text(const char *line, struct problem *problem);

/* The size of the control character that `text` begins with, or 0. The tab counts as one. */
size_t control_character_size(const char *text);

/* These stand in for <ctype.h>, which follows the locale, and in msvcrt costs a call each time. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_letter(char c)
{
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

static inline const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

#endif
