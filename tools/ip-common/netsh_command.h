/* A line of netsh, once netsh_syntax.h has parsed it. */
#ifndef IP_COMMON_NETSH_COMMAND_H
#define IP_COMMON_NETSH_COMMAND_H

#include "lib/net/prefix_text.h"

enum netsh_context {
    NETSH_ROOT,
    NETSH_INTERFACE,
    NETSH_IPV4,
    NETSH_IPV6,
    NETSH_ROUTING,
    NETSH_ROUTING_IP,
    NETSH_ADVFIREWALL, /* the first of the firewall's contexts, which come last */
    NETSH_RULES,       /* advfirewall firewall */
    NETSH_CONSEC,      /* the rules of IPsec are in these three */
    NETSH_MAINMODE,
    NETSH_MONITOR,
    NETSH_FIREWALL,
    NETSH_HTTP,
    NETSH_ELSEWHERE, /* pushd has named a context that we lack */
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
    NETSH_SHOW_SUBINTERFACES,
    NETSH_ADD_ADDRESS,
    NETSH_SET_ADDRESS,
    NETSH_DELETE_ADDRESS,
    NETSH_SHOW_ADDRESSES,
    NETSH_SHOW_IPV6_ADDRESSES,
    NETSH_SHOW_CONFIG,
    NETSH_ADD_SERVER,
    NETSH_SET_SERVERS,
    NETSH_DELETE_SERVERS,
    NETSH_SHOW_SERVERS,
    NETSH_FLUSH_NEIGHBOURS,
    NETSH_FLUSH_DESTINATIONS,
    /* interface */
    NETSH_SET_LINK,
    NETSH_SHOW_LINKS,
    /* advfirewall, firewall, http */
    NETSH_ALLOW, /* anything that blocks nothing, such as opening a port */
    NETSH_BLOCK,
    /* These three have the rule's name. */
    NETSH_DISABLED_BLOCK,
    NETSH_EDIT_RULE, /* may have a new name, and 1 in NETSH_ADMIN if it enables the rule */
    NETSH_DELETE_RULES,
    NETSH_SHOW_RULES,
    NETSH_SHOW_PROFILES,
    NETSH_SHOW_FIREWALL_MODE,
    NETSH_SHOW_RESERVATIONS,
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
    NETSH_DETAIL,
    NETSH_SOURCE,
    NETSH_ADDRESS,
    NETSH_GATEWAY,
    NETSH_GATEWAY_METRIC,
    NETSH_ANYCAST,
    NETSH_SKIP_AS_SOURCE,
    NETSH_SUBINTERFACE,
    NETSH_NEIGHBOUR,
    NETSH_SERVER,
    NETSH_POSITION,
    NETSH_REGISTER,
    NETSH_VALIDATE,
    NETSH_ADMIN,
    NETSH_CONNECT,
    NETSH_NEW_NAME,
    NETSH_FORWARDING,
    NETSH_ADVERTISE,
    NETSH_NUD,
    NETSH_BASE_REACHABLE_TIME,
    NETSH_RETRANSMIT_TIME,
    NETSH_DAD_TRANSMITS,
    NETSH_ROUTER_DISCOVERY, /* has the values of NL_ROUTER_DISCOVERY_BEHAVIOR */
    NETSH_MANAGED_ADDRESS,
    NETSH_OTHER_STATEFUL,
    NETSH_WEAK_HOST_SEND,
    NETSH_WEAK_HOST_RECEIVE,
    NETSH_IGNORE_DEFAULT_ROUTES,
    NETSH_ROUTER_LIFETIME,
    NETSH_ADVERTISE_DEFAULT_ROUTE,
    NETSH_HOP_LIMIT,
    NETSH_WAKE_ON_NEIGHBOUR,
    NETSH_WAKE_ON_MAC,
    NETSH_ECN,
    NETSH_ADVERTISED_DNS,
    NETSH_DHCP_COEXISTENCE,
    NETSH_MTU,
    NETSH_INTERFACE_METRIC,
    NETSH_STATIC_PROTOCOL,
    NETSH_PROTOCOL,
    NETSH_PROFILES, /* a bit for each netsh_profile */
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

enum netsh_source {
    NETSH_STATIC,
    NETSH_DHCP,
};

enum netsh_register {
    NETSH_REGISTER_NONE,
    NETSH_REGISTER_PRIMARY,
    NETSH_REGISTER_BOTH,
};

enum netsh_profile {
    NETSH_DOMAIN_PROFILE,
    NETSH_PRIVATE_PROFILE,
    NETSH_PUBLIC_PROFILE,
    NETSH_PROFILE_COUNT,
};

#define NETSH_INFINITE UINT32_MAX /* as a lifetime */
#define NETSH_AUTOMATIC 0         /* as an interface's metric */

/* What was not given is zero or NULL. Text points into the words. */
struct netsh_command {
    enum netsh_verb verb;
    enum netsh_context context; /* of the command, which may not be the script's */
    enum family family;
    struct prefix prefix;   /* from prefix=, or from dest= and mask= */
    struct prefix next_hop; /* or the gateway; all zero is on-link */
    struct prefix address;  /* an interface's, a server's or a neighbour's */
    uint8_t subnet_length;  /* of an interface's address, by default that of its class */
    bool has_subnet_length;
    bool whole_list;  /* the gateway or the server is "none" or "all" */
    bool is_for_wins; /* the servers are not those of DNS */
    const char *given[NETSH_OPTION_COUNT];
    /* The value of a number or a keyword: one of the enums above, 1 for yes, or a protocol id. */
    uint32_t value[NETSH_OPTION_COUNT];
    const char *skipped; /* the first word of `routing ip` that has an unknown tag */
};

/* The word for a protocol id, or NULL. */
const char *netsh_protocol_name(uint32_t protocol);

#endif
