/*
 * What the kernel is given for the paths that a program asks for. Windows accepts gateways that
 * Linux does not, and Linux keeps sending packets down paths that cannot carry them.
 */
#ifndef RTM_RUN_KRT_RESOLVE_H
#define RTM_RUN_KRT_RESOLVE_H

#include "rtm-run/netlink/links.h"

struct resolution {
    struct action action;         /* has no paths if every link is down */
    uint32_t links[MAX_NEXTHOPS]; /* of each wanted path; 0 if it is not known */
    int8_t places[MAX_NEXTHOPS];  /* of each wanted path in the action; -1 if it is left out */
};

/* Asks the kernel, through the socket, for the links of gateways that name none. */
void paths_resolve(const struct links *links, struct mnl_socket *socket, enum family family,
                   const struct action *wanted, struct resolution *resolution);

#endif
