/* Words, numbers and error messages: what commands and route files are both made of. */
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
    MAX_LINE = 4096,
    MAX_WORDS = MAX_LINE / 2 + 1,
};

/* Why something failed, for the user. A function that takes one fills it when it returns false. */
struct problem {
    char text[MAX_LINE + 256];
};

/* A line cut into words, which point into `storage` or at literals. */
struct words {
    size_t count;
    const char *at[MAX_WORDS];
    char storage[MAX_LINE + 1];
};

/* Always returns false, so that a caller can `return fail(...)`. */
bool fail(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);

/* Blanks, commas, semicolons and double quotes separate words; `#` starts a comment. */
void words_split(const char *line, struct words *words);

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

/* Reads 250, 250ms or 5s. */
bool parse_milliseconds(const char *word, uint32_t *milliseconds, struct problem *problem);

/* Prints onto the end of the string in `text`, a buffer of `size` bytes, as much as fits. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Turns each control character but the tab into '?', so that the text cannot drive a terminal. */
void text_make_printable(char *text);

/* Whether it has a control character that no text file has. Colours and backspaces are text. */
bool looks_binary(const char *text);

/* The size of the control character that `text` begins with, or 0. The tab counts as one. */
size_t control_character_size(const char *text);

/* ASCII only, whatever the locale; and msvcrt's <ctype.h> costs a call for each character. */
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
