#include <string.h>

#include "api/model/model.h"

uint32_t address_bits(USHORT family)
{
    return family == AF_INET ? 32 : 128;
}

bool is_table_prefix(const RTM_NET_ADDRESS *address)
{
    return address && address->AddressFamily == model.family &&
           address->NumBits <= address_bits(model.family);
}

RTM_NET_ADDRESS masked(const RTM_NET_ADDRESS *address, uint32_t length)
{
    RTM_NET_ADDRESS result = {address->AddressFamily, (USHORT)length, {0}};

    memcpy(result.AddrBits, address->AddrBits, length / 8);
    if (length % 8)
        result.AddrBits[length / 8] = address->AddrBits[length / 8] & (0xff00 >> length % 8);
    return result;
}

bool contains(const RTM_NET_ADDRESS *outer, const RTM_NET_ADDRESS *inner)
{
    if (inner->NumBits < outer->NumBits)
        return false;

    const RTM_NET_ADDRESS around = masked(inner, outer->NumBits);

    return address_order(outer, &around) == 0;
}

int address_order(const RTM_NET_ADDRESS *a, const RTM_NET_ADDRESS *b)
{
    for (uint32_t i = 0; i < sizeof a->AddrBits; i++) {
        if (a->AddrBits[i] != b->AddrBits[i])
            return a->AddrBits[i] - b->AddrBits[i];
    }
    return a->NumBits != b->NumBits ? a->NumBits - b->NumBits : a->AddressFamily - b->AddressFamily;
}

struct dest *dest_of(const RTM_NET_ADDRESS *address)
{
    const RTM_NET_ADDRESS prefix = masked(address, address->NumBits);

    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        if (address_order(&dest_at(i)->prefix, &prefix) == 0)
            return dest_at(i);
    }
    return NULL;
}
