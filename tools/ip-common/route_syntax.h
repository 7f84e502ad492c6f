/*
 * What the arguments of route.exe mean. This only turns text into a structure, so rtmsh reads batch
 * files with it too.
 */
#ifndef IP_COMMON_ROUTE_SYNTAX_H
#define IP_COMMON_ROUTE_SYNTAX_H

#include "lib/net/prefix_text.h"

enum route_verb {
    ROUTE_NO_VERB, /* only with -f, or else the parse fails */
    ROUTE_HELP,
    ROUTE_PRINT,
    ROUTE_ADD,
    ROUTE_CHANGE,
    ROUTE_DELETE,
};

enum {
    ROUTE_DEFAULT_METRIC = 1,
    ROUTE_MAX_METRIC = 9999,
};

/* What was not given is zero. A pattern has wildcards, and points into the words. */
struct route_command {
    enum route_verb verb;
    bool flush;
    bool persistent;
    bool only[FAMILY_COUNT]; /* -4 and -6 */

    bool has_destination;
    bool has_length; /* without it, the destination has its family's full length */
    struct prefix destination;
    const char *destination_pattern; /* with this, only the length of `destination` counts */

    bool has_gateway; /* all zero is on-link */
    struct prefix gateway;
    const char *gateway_pattern;

    uint32_t metric;
    uint32_t interface_index;
};

/*
 * `words` are those after the program's name. A failure still sets the verb, if there is one. A
 * destination that was refused for its host bits still has them.
 */
bool route_command_parse(size_t count, const char *const words[], struct route_command *command,
                         struct problem *problem);

/* `*` stands for any text and `?` for one character. Case is ignored. */
bool wildcard_matches(const char *pattern, const char *text);

#endif
