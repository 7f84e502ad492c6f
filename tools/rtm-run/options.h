/* rtm-run's options. They end at the program's name, and the rest belongs to the program. */
#ifndef RTM_RUN_OPTIONS_H
#define RTM_RUN_OPTIONS_H

#include "common.h"

/* Above what DHCP clients use, even with NetworkManager's penalty of 20,000. */
enum {
    DEFAULT_METRIC = 50000
};

struct options {
    uint32_t table;
    uint32_t metric;
    bool metric_given;
    bool dry_run;
    uint32_t grace_seconds;
    char **command; /* the program and its arguments, ending with NULL */
};

/* Exits after --help, --version or a mistake. */
struct options options_parse(int count, char **arguments);

#endif
