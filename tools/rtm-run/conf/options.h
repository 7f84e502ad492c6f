/*
 * rtm-run's configuration, which is all on its command line. The options end at the program's name,
 * and the rest belongs to the program.
 *
 * options_parse makes the one `struct options`, which never changes afterwards. It says where a
 * route goes in the kernel: in which table, with what metric, and from which source address. A
 * table that is given by name is looked up in iproute2's files (table_names.c).
 */
#ifndef RTM_RUN_CONF_OPTIONS_H
#define RTM_RUN_CONF_OPTIONS_H

#include "lib/net/prefix.h"
#include "rtm-run/base/common.h"

/*
 * Any other program's route wins over one with this metric. FRR reads a metric's top byte as the
 * administrative distance, and this is the lowest metric that means 255.
 */
#define DEFAULT_METRIC UINT32_C(4278190080)

struct options {
    uint32_t table;
    uint32_t metric;
    bool metric_given;
    bool dry_run;
    bool all;
    bool import;
    bool keep;
    bool allows_addresses;
    bool allows_default_routes;
    bool allows_forwarding;
    bool allows_mtu;
    bool allows_tunnel;
    bool no_dns;
    bool quiet;
    bool flush; /* remove what was kept, and run nothing */
    uint32_t keep_seconds;
    uint32_t grace_seconds;
    struct prefix sources[FAMILY_COUNT]; /* of length 0 if none was given */
    char **command; /* the program and its arguments, ending with NULL; the first may be NULL */
};

/* What --metric adds to each row of IP Helper, which is nothing by default. */
static inline uint32_t given_metric(const struct options *options)
{
    return options->metric_given ? options->metric : 0;
}

/* Exits after --help, --version or a mistake. */
struct options options_parse(int count, char **arguments);

/* table_names.c: the names that iproute2 gives to the kernel's tables. */

/* Exits with a message if the name does not stand for exactly one table. */
uint32_t table_by_name(const char *name);

#endif
