/* Reads a whole route file into memory, so that a bad line is known before any route is added. */
#ifndef RTMSH_FORMATS_ROUTE_FILE_H
#define RTMSH_FORMATS_ROUTE_FILE_H

#include "lib/net/route.h"
#include "lib/text/line_reader.h"

struct route_line {
    uint32_t number;
    struct route route;
};

/* The caller sets the first three members, and zeroes the rest. */
struct route_file {
    const char *name;
    /* Hears of each bad line, and of what was skipped, whose text starts with "note: ". */
    void (*report)(const char *name, uint32_t line, const char *text);
    /* The index of this machine's interface of that name, or 0. */
    uint32_t (*interface_named)(const char *name);

    size_t count;
    uint8_t *lines; /* each is a struct route_line, less the paths that it does not use */
    size_t size;
    size_t capacity;
};

/* False if any line was bad. Either way, call route_file_free afterwards. */
bool route_file_read(struct route_file *file, struct byte_source *source);

/* Gives the route at `*position`, which starts at 0, and moves on. False at the end. */
bool route_file_next(const struct route_file *file, size_t *position, struct route_line *line);

void route_file_free(struct route_file *file);

#endif
