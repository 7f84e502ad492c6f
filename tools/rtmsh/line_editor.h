/*
 * Lets a person type commands at the console, with editing, history and completion. It is a source
 * of bytes, which shows the prompt and gives one line each time that it is read.
 */
#ifndef RTMSH_LINE_EDITOR_H
#define RTMSH_LINE_EDITOR_H

#include <windows.h>

#include "lib/text/line_reader.h"
#include "typed_line.h"

enum {
    HISTORY_SIZE = 1000
};

struct line_editor {
    struct byte_source source;
    HANDLE keyboard;
    HANDLE screen;

    struct typed_line line;
    size_t first_shown;           /* a line that is wider than the screen scrolls sideways */
    size_t shown_width;           /* of the prompt and the line, as they were last drawn */
    wchar_t erased[MAX_LINE + 1]; /* what Ctrl-Y puts back */

    wchar_t *history[HISTORY_SIZE]; /* the oldest first */
    size_t history_count;
    size_t recalled;         /* the entry being shown, or history_count for the new line */
    struct typed_line draft; /* the new line, while an entry is shown */
};

bool line_editor_open(struct line_editor *editor, HANDLE keyboard, struct problem *problem);
void line_editor_close(struct line_editor *editor);

#endif
