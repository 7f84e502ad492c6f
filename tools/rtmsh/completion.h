/* What Tab does: it completes a command, one of that command's words, or the name of a file. */
#ifndef RTMSH_COMPLETION_H
#define RTMSH_COMPLETION_H

#include "typed_line.h"

/* The candidates for a word, for showing to the user. */
struct choices {
    size_t count;
    size_t listed;          /* how many of them `list` had room for */
    wchar_t list[MAX_LINE]; /* each one followed by a terminator */
};

/*
 * Extends the word before the cursor as far as all its candidates agree. Returns true if that
 * added nothing, and the user must pick one of `choices`.
 */
bool complete(struct typed_line *line, struct choices *choices);

#endif
