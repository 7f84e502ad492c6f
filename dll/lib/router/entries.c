/* Builds edited blocks, and takes apart the entries of routes and preferences. */
#include "lib/router/entries.h"

#include <string.h>

#include "lib/router/admin.h"

uint8_t *block_build(const struct block_edit *edit)
{
    /* Entries that overlap can add up to more than a block can hold. */
    const uint32_t size = block_measure(edit);
    uint8_t *block = or_exit(size > 0 ? buffer_allocate(size) : NULL);

    block_write(edit, block);
    return block;
}

uint8_t *block_copy(const uint8_t *block)
{
    return block ? memcpy(or_exit(buffer_allocate(block_size(block))), block, block_size(block))
                 : block_build(&(struct block_edit){0});
}

void block_replace(uint8_t **block, uint32_t type, const struct info_entry entries[], size_t count)
{
    uint8_t *edited = block_build(&(struct block_edit){*block, type, entries, count, false});

    buffer_free(*block);
    *block = edited;
}

struct key family_key(const struct key *interface_key, enum family family)
{
    return subkey(interface_key ? interface_key->path : MANAGERS_KEY,
                  transport_name(transport_of(family)));
}

DWORD registry_replace_entry(const struct key *interface_key, enum family family, uint32_t type,
                             const struct info_entry *entry)
{
    const struct key key = family_key(interface_key, family);
    const wchar_t *name = interface_key ? INTERFACE_VALUE : GLOBAL_VALUE;
    struct stored_value value;
    DWORD status = registry_read_block(&key, name, &value);

    if (status != NO_ERROR)
        return status;
    block_replace(&value.data, type, entry, entry ? 1 : 0);
    status = block_size(value.data) <= ADMIN_MAX_BLOCK
                 ? registry_make_transport(&key, transport_of(family))
                 : ERROR_NOT_ENOUGH_MEMORY;
    if (status == NO_ERROR)
        status = registry_write_block(&key, name, value.data, block_size(value.data));
    buffer_free(value.data);
    return status;
}

bool entry_read_routes(const struct info_entry *entry, struct forward_rows *rows)
{
    if (entry->type != IP_ROUTE_INFO || info_entry_size(entry) == 0)
        return true;
    if (entry->item_size != sizeof *rows->at)
        return false;
    for (size_t i = 0; i < entry->item_count; i++)
        memcpy(ARRAY_ADD(rows), &entry->data[i * sizeof *rows->at], sizeof *rows->at);
    return true;
}

/* The entry is a count, and then that many pairs. */
bool entry_read_preferences(const struct info_entry *entry, struct preferences *preferences)
{
    const uint64_t size = info_entry_size(entry);
    uint32_t count = 0;

    if (entry->type != IP_PROT_PRIORITY_INFO || size == 0)
        return true;
    if (size >= sizeof count)
        memcpy(&count, entry->data, sizeof count);
    if (sizeof count + (uint64_t)count * sizeof *preferences->at > size)
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(ARRAY_ADD(preferences), &entry->data[sizeof count + i * sizeof *preferences->at],
               sizeof *preferences->at);
    return true;
}

struct prefix ipv4_address(uint32_t bits)
{
    return address_from_bytes(FAMILY_IPV4, &bits);
}

uint32_t ipv4_bits(const struct prefix *address)
{
    uint32_t bits;

    memcpy(&bits, address->bytes, sizeof bits);
    return bits;
}

bool ipv4_network(uint32_t bits, uint32_t mask, struct prefix *network)
{
    *network = ipv4_address(bits);
    network->length = (uint8_t)__builtin_popcount(mask);

    const struct prefix whole_mask = mask_of(network);
    return mask == ipv4_bits(&whole_mask) && (bits & ~mask) == 0;
}
