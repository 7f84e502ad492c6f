/* Reads a whole route file into memory, so that a bad line is known before any route is added. */
#ifndef RTMSH_ROUTE_FILE_H
#define RTMSH_ROUTE_FILE_H

#include "../common/line_reader.h"
#include "../common/route.h"

/* Reading stops after this many bad lines. */
enum {
    MAX_BAD_LINES = 10
};

struct route_line {
    struct route route;
    uint32_t number;
};

/* The caller sets `name` and `report`, and zeroes the rest. */
struct route_file {
    const char *name;
    /* Hears of each bad line, and of what was skipped, whose text starts with "note: ". */
    void (*report)(const char *name, uint32_t line, const char *text);

    struct route_line *routes;
    size_t count;
    size_t capacity;
};

/* False if any line was bad. Either way, call route_file_free afterwards. */
bool route_file_read(struct route_file *file, struct byte_source *source);

void route_file_free(struct route_file *file);

#endif
