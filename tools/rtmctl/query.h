/* One question to a run, and the records of its answer. Any failure ends the program. */
#ifndef RTMCTL_QUERY_H
#define RTMCTL_QUERY_H

#include "lib/wire/control.h"
#include "runs.h"

enum {
    QUERY_BUFFER_BYTES = 65536
};

struct query {
    struct runs runs;
    struct control_reader reader;
    struct control_record record;
    struct inbox inbox;
    _Alignas(struct frame) uint8_t bytes[QUERY_BUFFER_BYTES];
};

/* The prefix may be NULL. */
void query_open(struct query *query, enum control_command command, const struct prefix *prefix);
void query_close(struct query *query);

/*
 * The next record, which is good until the next call, or NULL after the last. Standard output is
 * flushed before each wait.
 */
const struct control_record *query_next(struct query *query);

#endif
