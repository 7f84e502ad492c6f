/*
 * The running router seen as info blocks, which MprAdmin calls get and set. What is set wins over
 * the file and the registry, until a reload or a restart. Call router_lock first.
 */
#ifndef RTMHOST_ADMIN_LIVE_BLOCKS_H
#define RTMHOST_ADMIN_LIVE_BLOCKS_H

#include "rtmhost/config/config.h"

enum place_kind {
    PLACE_GLOBAL,
    PLACE_CLIENT,
    PLACE_INTERFACE,
};

/* Which block. */
struct place {
    enum place_kind kind;
    enum family family;
    struct interface interface; /* with no addresses; only a name, if the machine lacks it */
};

/* False if neither the machine nor the configuration has that name. */
bool place_find_interface(struct place *place, const wchar_t *name);

struct bytes live_block_get(const struct place *place);

/* `block` must be sound. Returns the first failure, as a Windows error code. */
DWORD live_block_set(const struct place *place, const struct bytes *block);

#endif
