/*
 * What a line of netsh means. This only turns text into a structure, so rtmsh reads netsh's scripts
 * with it too. A line's meaning depends on the context that the lines before it have left.
 */
#ifndef IP_COMMON_NETSH_SYNTAX_H
#define IP_COMMON_NETSH_SYNTAX_H

#include "lib/net/prefix_text.h"

enum netsh_context {
    NETSH_ROOT,
    NETSH_INTERFACE,
    NETSH_IPV4,
    NETSH_IPV6,
    NETSH_ROUTING,
    NETSH_ROUTING_IP,
    NETSH_ELSEWHERE, /* pushd has named a context that we lack */
};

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

enum netsh_verb {
    NETSH_UNKNOWN, /* we lack the command, so the parse fails */
    NETSH_NOTHING, /* an empty line, or one that only changes the context */
    NETSH_HELP,
    NETSH_EXEC,
    NETSH_EXIT,
    /* interface ipv4, interface ipv6 */
    NETSH_ADD_ROUTE,
    NETSH_SET_ROUTE,
    NETSH_DELETE_ROUTE,
    NETSH_SHOW_ROUTE,
    NETSH_SET_INTERFACE,
    NETSH_SHOW_INTERFACES,
    /* routing ip */
    NETSH_ADD_PERSISTENT_ROUTE,
    NETSH_SET_PERSISTENT_ROUTE,
    NETSH_DELETE_PERSISTENT_ROUTE,
    NETSH_SHOW_PERSISTENT_ROUTES,
    NETSH_ADD_RTM_ROUTE,
    NETSH_SET_RTM_ROUTE,
    NETSH_DELETE_RTM_ROUTE,
    NETSH_SHOW_RTM_ROUTES,
    NETSH_SHOW_RTM_DESTINATIONS,
    NETSH_ADD_PREFERENCE,
    NETSH_SET_PREFERENCE,
    NETSH_DELETE_PREFERENCE,
    NETSH_SHOW_PREFERENCES,
};

/* The options up to NETSH_VIEW have a place in a route. */
enum netsh_option {
    NETSH_NO_OPTION,
    NETSH_PREFIX,
    NETSH_DESTINATION,
    NETSH_MASK,
    NETSH_NAME, /* of the interface, or its index */
    NETSH_NEXT_HOP,
    NETSH_METRIC,
    NETSH_PREFERENCE,
    NETSH_VIEW,
    NETSH_SITE_PREFIX_LENGTH,
    NETSH_PUBLISH,
    NETSH_VALID_LIFETIME,
    NETSH_PREFERRED_LIFETIME,
    NETSH_STORE,
    NETSH_LEVEL,
    NETSH_FORWARDING,
    NETSH_IGNORE_DEFAULT_ROUTES,
    NETSH_MTU,
    NETSH_INTERFACE_METRIC,
    NETSH_STATIC_PROTOCOL,
    NETSH_PROTOCOL,
    NETSH_FILE,
    NETSH_OPTION_COUNT,
};

enum netsh_view {
    NETSH_BOTH_VIEWS,
    NETSH_UNICAST,
    NETSH_MULTICAST,
};

enum netsh_store {
    NETSH_PERSISTENT,
    NETSH_ACTIVE,
};

#define NETSH_INFINITE UINT32_MAX /* as a lifetime */
#define NETSH_AUTOMATIC 0         /* as an interface's metric */

/* What was not given is zero or NULL. Text points into the words. */
struct netsh_command {
    enum netsh_verb verb;
    enum netsh_context context; /* of the command, which may not be the script's */
    enum family family;
    struct prefix prefix;   /* from prefix=, or from dest= and mask= */
    struct prefix next_hop; /* all zero is on-link */
    const char *given[NETSH_OPTION_COUNT];
    /* The value of a number or a keyword: one of the enums above, 1 for yes, or a protocol id. */
    uint32_t value[NETSH_OPTION_COUNT];
    const char *skipped; /* the first word of `routing ip` that has an unknown tag */
};

/*
 * `words` are those after the program's name. pushd, popd and a context's name take effect here. A
 * failure still sets the verb.
 */
bool netsh_parse(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem);

/* The words that lead to the context from the root, such as "interface ipv4". */
const char *netsh_context_name(enum netsh_context context);

/* The word for a protocol id, or NULL. */
const char *netsh_protocol_name(uint32_t protocol);

#endif
