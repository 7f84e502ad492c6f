/* The old calls' tables, which go into the caller's buffer or heap. */
#ifndef IPHLPAPI_ASK_OLD_TABLE_H
#define IPHLPAPI_ASK_OLD_TABLE_H

#include <string.h>

#include "ask.h"

/* Gives finished rows, which need freeing only after NO_ERROR. */
typedef DWORD table_reader(const char *call, bool sorted, struct rows *rows);

/* After success the size is still that of the buffer, which callers use again. */
DWORD table_to_buffer(const char *call, table_reader *read, bool sorted, void *table, ULONG *size);
DWORD table_to_heap(const char *call, table_reader *read, bool sorted, void **table, HANDLE heap,
                    DWORD flags);

static inline struct prefix ipv4_address(DWORD address)
{
    return address_from_bytes(FAMILY_IPV4, &address);
}

static inline DWORD ipv4_number(const struct prefix *address)
{
    DWORD number;

    memcpy(&number, address->bytes, sizeof number);
    return number;
}

/* For a length of 32 at most. */
static inline DWORD ipv4_mask(uint8_t length)
{
    return length == 0 ? 0 : __builtin_bswap32(UINT32_MAX << (32 - length));
}

static inline int address_number_order(DWORD a, DWORD b)
{
    return order_numbers(__builtin_bswap32(a), __builtin_bswap32(b));
}

#endif
