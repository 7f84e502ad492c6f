/*
 * The router's info blocks (rtinfo.h): a header, a table of contents, then each entry's data. This
 * is plain C that allocates nothing, so that mprapi.dll, rtmhost and the fuzzer can all link it.
 */
#ifndef LIB_ROUTER_BLOCK_H
#define LIB_ROUTER_BLOCK_H

#include <stddef.h>
#include <stdint.h>

struct info_entry {
    uint32_t type; /* a protocol id, or one of the manager's types in ipinfoid.h */
    uint32_t item_size;
    uint32_t item_count;
    const uint8_t *data; /* borrowed, and perhaps not aligned */
};

enum block_fault {
    BLOCK_SOUND,
    BLOCK_NO_HEADER,
    BLOCK_OTHER_VERSION,
    BLOCK_CUT_SHORT,        /* its Size is more than there is */
    BLOCK_CONTENTS_OVERRUN, /* its table of contents ends after its Size */
    BLOCK_ENTRY_OVERRUN,    /* an entry's data does */
};

/* Reads `available` bytes at most. The three functions below take only a sound block. */
enum block_fault block_check(const uint8_t *block, size_t available);

uint32_t block_size(const uint8_t *block);
uint32_t block_entry_count(const uint8_t *block);
struct info_entry block_entry(const uint8_t *block, uint32_t index);

/* The size of a block of these entries, or 0 if that takes more than 32 bits. */
uint32_t block_measure(const struct info_entry entries[], size_t count);

/* Fills `block`, which has the size that block_measure gave. */
void block_write(const struct info_entry entries[], size_t count, uint8_t *block);

#endif
