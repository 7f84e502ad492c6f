/* What rtm-run tells rtmctl of the run and its routes, in the records of wire/control.h. */
#ifndef RTM_RUN_CONTROL_REPORT_H
#define RTM_RUN_CONTROL_REPORT_H

#include "rtm-run/iface/addresses.h"

struct reporter {
    const struct kernel *kernel;
    struct ifaces *ifaces;
    uint64_t started_at;
    bool stopping;
};

/* The route by which the kernel sends to an address. */
struct fib_match {
    struct control_verdict verdict;
    bool is_known;
    struct kroute route;
};

void report_run(const struct reporter *reporter, struct control_run *run);
/* False for a source that is not to be shown. */
bool report_table(const struct source *source, struct control_table *table);
/* If `route` is NULL, the record gets only the prefix. */
void report_route(const struct kernel *kernel, const struct dest *dest, const struct route *route,
                  struct control_route *record);
void report_change(const struct kernel *kernel, enum control_event event, const struct dest *dest,
                   const struct route *route, struct control_change *change);

void report_find_match(const struct kernel *kernel, const struct prefix *address,
                       struct fib_match *match);
bool report_is_match(const struct kernel *kernel, const struct fib_match *match,
                     const struct route *route);
/* Describes a match that is not in the RIB. */
void report_match(const struct kernel *kernel, const struct fib_match *match,
                  struct control_route *record);

#endif
