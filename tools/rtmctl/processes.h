/* The processes of a run. rtm-run reports tables, of which a process has one for each family. */
#ifndef RTMCTL_PROCESSES_H
#define RTMCTL_PROCESSES_H

#include "query.h"

struct process {
    struct control_source source;
    uint64_t routes;
    uint64_t routes_ignored;
    uint32_t seconds_left; /* until its routes go, if they are only held */
    bool imports_behind;
    bool other_namespace;
};

struct processes {
    struct process *items; /* the living first, by pid; the caller frees them */
    size_t count;
};

/* Reads the rest of the answer, which must be tables. */
struct processes processes_read(struct query *query);

#endif
