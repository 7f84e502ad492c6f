/* The line that is being typed, and the changes that keys make to it. */
#ifndef RTMSH_TYPED_LINE_H
#define RTMSH_TYPED_LINE_H

#include <wchar.h>

#include "lib/text/text.h"

struct typed_line {
    size_t length;
    size_t cursor;
    bool overflowed; /* something did not fit, so the line must not be run */
    wchar_t text[MAX_LINE + 1];
};

/* Puts `count` units in place of the text between the cursor and `other`, on either side of it. */
void typed_replace(struct typed_line *line, size_t other, const wchar_t *text, size_t count);

void typed_insert(struct typed_line *line, const wchar_t *text);

/* Makes `text` the whole line. */
void typed_set(struct typed_line *line, const wchar_t *text);

/* The places one character, and one word, from the cursor. */
size_t typed_before(const struct typed_line *line);
size_t typed_after(const struct typed_line *line);
size_t typed_word_before(const struct typed_line *line);
size_t typed_word_after(const struct typed_line *line);

/* The candidates for a word, for showing to the user. */
struct choices {
    size_t count;
    size_t listed;          /* how many of them `list` had room for */
    wchar_t list[MAX_LINE]; /* each one followed by a terminator */
};

/*
 * Extends the command, keyword or file name before the cursor as far as all its candidates agree.
 * Returns true if that added nothing, and the user must pick one of `choices`.
 */
bool typed_complete(struct typed_line *line, struct choices *choices);

#endif
