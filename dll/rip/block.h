/*
 * The blocks in which a router manager stores settings and hands them over. docs/rip.md has their
 * layout, which may only gain kinds of record.
 *
 * A block has a fixed part, which may stop early, and then records. A record of an unknown kind
 * makes the block bad: to skip one could leave out a key or a filter.
 */
#ifndef RIP_BLOCK_H
#define RIP_BLOCK_H

#include "settings.h"

enum {
    MAX_BLOCK_SIZE = 16 * 1024
};

/* Gives the settings without their defaults. After a fault they are not to be used. */
Fault block_read(Scope scope, const uint8_t *block, size_t size, Settings *settings);

/* Returns the size. */
size_t block_write(Scope scope, const Settings *settings, uint8_t block[MAX_BLOCK_SIZE]);

#endif
