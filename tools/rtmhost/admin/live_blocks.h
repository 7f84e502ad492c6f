/*
 * The running router seen as info blocks, which MprAdmin calls get and set. What is set wins over
 * the file and the registry, until a reload or a restart. Call router_lock first.
 */
#ifndef RTMHOST_ADMIN_LIVE_BLOCKS_H
#define RTMHOST_ADMIN_LIVE_BLOCKS_H

#include "rtmhost/config/config.h"

struct block_id {
    enum block_kind kind;
    enum family family;
    struct interface interface; /* with no addresses; only a name, if the machine lacks it */
};

/* False if neither the machine nor the configuration has that name. */
bool block_id_set_interface(struct block_id *id, const wchar_t *name);

uint8_t *live_block_get(const struct block_id *id);

/* `block` must be sound. Returns the first failure, as a Windows error code. */
DWORD live_block_set(const struct block_id *id, const uint8_t *block);

#endif
