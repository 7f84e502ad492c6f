/* Checking callers' addresses, and the two exports that convert them. */
#include <string.h>

#include "rtm/v2/doubts.h"

DEBUG_COLD static const char *family_fault(const struct table *table,
                                           const RTM_NET_ADDRESS *address)
{
    if (family_address_size(address->AddressFamily) == 0)
        return debug_phrase("has AddressFamily %u, which is neither AF_INET (%d) nor AF_INET6 (%d)",
                            address->AddressFamily, AF_INET, AF_INET6);

    RTM_NET_ADDRESS copy;

    peek_address(&copy, (uintptr_t)address);
    return debug_phrase("%s is %s, but the caller registered with %s",
                        debug_net_address(&copy).chars, debug_family(copy.AddressFamily).chars,
                        debug_table(&table->name).chars);
}

static void check_length(struct call *call, const char *name, uint32_t length, uint32_t size)
{
    CALL_CHECK(call, length <= size * 8, STATUS_BAD_VALUE,
               "%s has NumBits %u, but its address has only %u", name, length, size * 8);
}

uint32_t call_address(struct call *call, const char *name, const RTM_NET_ADDRESS *address)
{
    call_require(call, name, address);
    CALL_CHECK(call, address->AddressFamily == call->table->name.family, STATUS_BAD_VALUE, "%s %s",
               name, family_fault(call->table, address));
    if (!call_ok(call))
        return 0;

    const uint32_t length = address->NumBits;

    check_length(call, name, length, call->table->name.address_size);
    return length;
}

void call_prefix(struct call *call, const char *name, const RTM_NET_ADDRESS *address,
                 struct trie_prefix *prefix)
{
    const uint32_t length = call_address(call, name, address);

    if (call_ok(call))
        trie_prefix_make(prefix, address->AddrBits, call->table->name.address_size, length);
}

void call_hop_address(struct call *call, const char *name, const RTM_NET_ADDRESS *address,
                      struct address_record *record)
{
    call_require(call, name, address);
    if (!call_ok(call))
        return;
    *record = (struct address_record){address->AddressFamily, address->NumBits, {0}};

    const uint32_t size = family_address_size(record->family);

    CALL_CHECK(call, size > 0, STATUS_BAD_VALUE, "%s %s", name, family_fault(call->table, address));
    check_length(call, name, record->length, size);
    memcpy(record->bytes, address->AddrBits, size);
    if (DEBUG_IS_ON() && call_ok(call))
        doubt_address(name, address, false);
}

static void check_address_size(struct call *call, DWORD size)
{
    CALL_CHECK(call, size >= IPV6_BYTES, STATUS_BAD_VALUE,
               "AddressSize is %u, but an IPv6 address has %d bytes", (uint32_t)size, IPV6_BYTES);
}

DWORD WINAPI RtmConvertNetAddressToIpv6AddressAndLength(PRTM_NET_ADDRESS NetAddress,
                                                        PIN6_ADDR Address, PDWORD Length,
                                                        DWORD AddressSize)
{
    TRACE_CALL(ARG(address, NetAddress), OUT_ARG(ipv6, Address), OUT_ARG(number, Length),
               ARG(number, AddressSize));
    struct call call = {0};

    call_require(&call, NAMED(NetAddress));
    call_require(&call, NAMED(Address));
    call_require(&call, NAMED(Length));
    check_address_size(&call, AddressSize);
    if (call_ok(&call)) {
        memmove(Address, NetAddress->AddrBits, IPV6_BYTES);
        *Length = NetAddress->NumBits;
    }
    return call_end(&call);
}

DWORD WINAPI RtmConvertIpv6AddressAndLengthToNetAddress(PRTM_NET_ADDRESS NetAddress,
                                                        IN6_ADDR Address, DWORD Length,
                                                        DWORD AddressSize)
{
    TRACE_CALL(OUT_ARG(address, NetAddress),
               DEBUG_ARGUMENT("Address", (uintptr_t)&Address, &arg_ipv6, true, false),
               ARG(number, Length), ARG(number, AddressSize));
    struct call call = {0};

    call_require(&call, NAMED(NetAddress));
    check_address_size(&call, AddressSize);
    CALL_CHECK(&call, Length <= IPV6_BYTES * 8, STATUS_BAD_VALUE,
               "Length is %u, but an IPv6 address has %d bits", (uint32_t)Length, IPV6_BYTES * 8);
    if (call_ok(&call)) {
        NetAddress->AddressFamily = AF_INET6;
        NetAddress->NumBits = (USHORT)Length;
        memcpy(NetAddress->AddrBits, &Address, IPV6_BYTES);
    }
    return call_end(&call);
}
