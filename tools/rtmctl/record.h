/* Cuts rtm-run's answer into records, and checks each one, and their order. It does no I/O. */
#ifndef RTMCTL_RECORD_H
#define RTMCTL_RECORD_H

#include "lib/net/prefix.h"
#include "lib/wire/control.h"

/* What lies past the last path of a route is zero. */
struct record {
    enum control_kind kind;
    union {
        struct control_run run;
        struct control_table table;
        struct control_route route;
        struct control_verdict verdict;
        struct control_change change;
        struct control_lost lost;
    };
};

struct record_reader {
    enum control_command command; /* that is being answered */
    bool has_begun;
    const char *fault; /* why the answer cannot be believed; once set, nothing more is read */
};

/*
 * Takes a record from the start of the bytes, and gives how many it used. That is 0 if they are not
 * yet a whole record, or if there is a fault.
 */
size_t record_read(struct record_reader *reader, const uint8_t *bytes, size_t size,
                   struct record *record);

/* The wire tells the families apart by the size of an address. */
struct prefix prefix_from_wire(const struct control_prefix *prefix);
struct control_prefix prefix_to_wire(const struct prefix *prefix);

static inline size_t route_size(const struct control_route *route)
{
    return offsetof(struct control_route, paths) + route->path_count * sizeof *route->paths;
}

#endif
