/*
 * rtutils.dll gives routing protocols tracing, event logging and worker threads. It sees no routes,
 * only what a protocol writes about them.
 *
 * Most exports come in a narrow and a wide form. Both wrap their strings in a `struct text`, and
 * share all the rest. The output is built in a `struct line`, and written in one piece.
 *
 * In trace.c, a `struct client` registers a name and gets an id. Its flags and the registry decide
 * whether its lines go to standard error, to a file, or nowhere. In event_log.c, a `struct event`
 * becomes a line on standard error, because Wine's event log keeps nothing. work.c runs a
 * protocol's functions on other threads.
 */
#ifndef RTUTILS_LINE_H
#define RTUTILS_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <windows.h>

#include <rtutils.h>

enum {
    LINE_CAPACITY = 4096,  /* what does not fit is dropped */
    FORMATTED_SIZE = 1025, /* the most that wsprintf writes */
};

/* A zeroed line is empty. The text always ends in a zero. */
struct line {
    size_t length;
    wchar_t text[LINE_CAPACITY + 1];
};

/* Text in either of Windows' forms. At most one member is set. */
struct text {
    const char *narrow;
    const wchar_t *wide;
};

#define NARROW(string) ((struct text){.narrow = (string)})
#define WIDE(string) ((struct text){.wide = (string)})

bool text_is_given(struct text text);

void line_add(struct line *line, struct text text);

/* The formats are wsprintf's. */
void line_format_list(struct line *line, struct text format, va_list arguments);
void line_format(struct line *line, const wchar_t *format, ...);

/* Drops the line ends that callers and message tables add. */
void line_trim(struct line *line);

/* Replaces the text with the system's words for an error. False if it has none. */
bool line_set_error(struct line *line, DWORD error);

/* Writes the line and a line end: as UTF-8, unless the file is a console. */
bool line_write(const struct line *line, HANDLE file);

#endif
