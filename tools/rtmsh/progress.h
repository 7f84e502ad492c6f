/*
 * Follows a load. From its first second on it shows how far the load is, if standard error is a
 * terminal. It is also where a load learns of Ctrl-C.
 */
#ifndef RTMSH_PROGRESS_H
#define RTMSH_PROGRESS_H

#include "common/input.h"

struct progress {
    struct byte_source source;
    struct input *input;
    uint64_t bytes_read;
    uint64_t next_report_ms;
};

/* Returns the source to read in place of the input's own. */
struct byte_source *progress_start(struct progress *progress, struct input *input);

/* Call it before each route is added. False if the load should stop. */
bool progress_adding(struct progress *progress, size_t done, size_t total, struct problem *problem);

#endif
