/* One question to a run, and the records of its answer. Any failure ends the program. */
#ifndef RTMCTL_QUERY_H
#define RTMCTL_QUERY_H

#include "record.h"
#include "runs.h"

enum {
    QUERY_BUFFER_BYTES = 65536
};

struct query {
    struct runs runs;
    struct record_reader reader;
    struct record record;
    size_t start; /* the bytes from here to `end` are received, but not yet read */
    size_t end;
    uint8_t bytes[QUERY_BUFFER_BYTES];
};

/* The prefix may be NULL. */
void query_open(struct query *query, enum control_command command, const struct prefix *prefix);
void query_close(struct query *query);

/*
 * The next record, which is good until the next call, or NULL after the last. Standard output is
 * flushed before each wait.
 */
const struct record *query_next(struct query *query);

#endif
