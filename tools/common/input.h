/*
 * Opens a file, a pipe or the console as a source of bytes for a line reader. Before each read it
 * flushes the results so far, because whoever writes the input may be waiting for them.
 */
#ifndef COMMON_INPUT_H
#define COMMON_INPUT_H

#include <windows.h>

#include "lib/text/line_reader.h"

struct input {
    struct byte_source source;
    HANDLE handle;
    bool is_console;
    void (*before_read)(void); /* may be set, to give the results that are still due */
};

void input_open_standard(struct input *input);
bool input_open(struct input *input, const wchar_t *path, struct problem *problem);

/* `path` is a name from a script. */
bool input_open_named(struct input *input, const char *path, struct problem *problem);

void input_close(struct input *input);

#endif
