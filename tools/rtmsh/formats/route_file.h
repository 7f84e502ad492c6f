/*
 * Reads a whole route file into memory, so that a bad line is known before any route is added.
 *
 * While a file is read, its state is a `struct listing` (listing.h). detect.c offers each line to
 * each `struct format`: rtmsh's own, and the output of other programs, with one source file each.
 * The format that claims the line makes a `struct route` of it, which stays the listing's latest
 * for as long as later lines may add paths. Then the route is appended to the `struct route_file`,
 * as a `struct route_line`, and `load` takes it from there.
 */
#ifndef RTMSH_FORMATS_ROUTE_FILE_H
#define RTMSH_FORMATS_ROUTE_FILE_H

#include "lib/net/route.h"
#include "lib/text/line_reader.h"

struct route_line {
    uint32_t number;
    struct route route;
};

/* What the user is told once, for all the lines of one kind. */
struct note {
    const char *text;
    uint32_t first_line;
    uint32_t count;
};

/* The caller sets the first three members, and zeroes the rest. */
struct route_file {
    const char *name;
    /* Called for each bad line, and with a text that starts "note: " for what was skipped. */
    void (*report)(const char *name, uint32_t line, const char *text);
    /* The index of this machine's interface of that name, or 0. */
    uint32_t (*interface_named)(const char *name);

    size_t count;
    uint8_t *lines; /* each is a struct route_line, less the paths that it does not use */
    size_t size;
    size_t capacity;
};

/* In detect.c. False if any line was bad. Either way, call route_file_free afterwards. */
bool route_file_read(struct route_file *file, struct byte_source *source);

/* False if memory has run out. */
bool route_file_append(struct route_file *file, const struct route_line *line);

/* Gives the route at `*position`, which starts at 0, and moves on. False at the end. */
bool route_file_next(const struct route_file *file, size_t *position, struct route_line *line);

/* Reports the note, unless its count is 0. */
void route_file_report(const struct route_file *file, const struct note *note);

void route_file_free(struct route_file *file);

#endif
