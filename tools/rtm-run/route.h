/* The two halves of a route: its prefix, and the action taken on packets for it. */
#ifndef RTM_RUN_ROUTE_H
#define RTM_RUN_ROUTE_H

#include <sys/socket.h>

#include "../common/prefix.h"
#include "common.h"
#include "wire/message.h"

/* A million routes have few actions between them, so equal actions are one counted object. */
struct action {
    uint32_t references;
    enum mirror_verb verb; /* to forward, or one of the two ways to drop */
    uint32_t path_count;
    struct mirror_path paths[MIRROR_MAX_PATHS];
};

/* The shared action that equals the pattern, with a reference for the caller. */
struct action *action_intern(const struct action *pattern);
/* These two take NULL too. */
struct action *action_keep(struct action *action);
void action_release(struct action *action);

bool action_has_gateway(const struct action *action);

struct route_text {
    char chars[1024];
};

/* As `ip route` writes it; only the prefix if the action is NULL. */
struct route_text route_text(const struct prefix *prefix, const struct action *action);

/* The wire tells the families apart by the size of an address. */
static inline uint8_t socket_family_of_size(uint32_t size)
{
    return size == IPV4_BYTES ? AF_INET : AF_INET6;
}

#endif
