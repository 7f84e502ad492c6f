/*
 * What a line of netsh means. This only turns text into a structure, so rtmsh reads netsh's scripts
 * with it too. A line's meaning depends on the context that the lines before it have left.
 */
#ifndef IP_COMMON_NETSH_SYNTAX_H
#define IP_COMMON_NETSH_SYNTAX_H

#include "netsh_command.h"

enum {
    NETSH_MAX_PUSHED = 32,
    NETSH_DEFAULT_METRIC = 256,
    NETSH_DEFAULT_ROUTER_METRIC = 1, /* in `routing ip` */
};

/* All zero is the start of a script. */
struct netsh_script {
    /* Options that have no place in a route are not read. rtmsh wants only the routes. */
    bool lenient;
    enum netsh_context context;
    size_t pushed_count;
    enum netsh_context pushed[NETSH_MAX_PUSHED];
};

/*
 * `words` are those after the program's name. pushd, popd and a context's name take effect here. A
 * failure still sets the verb.
 */
bool netsh_parse(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem);

/* The words that lead to the context from the root, such as "interface ipv4". */
const char *netsh_context_name(enum netsh_context context);

#endif
