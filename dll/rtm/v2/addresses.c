#include "rtm/v2/addresses.h"

#include <string.h>

uint32_t family_address_size(USHORT family)
{
    if (family == AF_INET)
        return IPV4_BYTES;
    return family == AF_INET6 ? IPV6_BYTES : 0;
}

void call_address(struct call *call, const RTM_NET_ADDRESS *address, uint32_t *length)
{
    call_require(call, address);
    if (!call_ok(call))
        return;

    const struct table_name *name = &call->table->name;

    *length = address->NumBits;
    call_check(call, address->AddressFamily == name->family, STATUS_BAD_FAMILY);
    call_check(call, *length <= name->address_size * 8, STATUS_BAD_LENGTH);
}

void call_prefix(struct call *call, const RTM_NET_ADDRESS *address, struct prefix *prefix)
{
    uint32_t length = 0;

    call_address(call, address, &length);
    if (call_ok(call))
        prefix_make(prefix, address->AddrBits, call->table->name.address_size, length);
}

void call_hop_address(struct call *call, const RTM_NET_ADDRESS *address,
                      struct address_record *record)
{
    call_require(call, address);
    if (!call_ok(call))
        return;
    *record = (struct address_record){address->AddressFamily, address->NumBits, {0}};

    const uint32_t size = family_address_size(record->family);

    call_check(call, size > 0, STATUS_BAD_FAMILY);
    call_check(call, record->length <= size * 8, STATUS_BAD_LENGTH);
    memcpy(record->bytes, address->AddrBits, size);
}

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address)
{
    address->AddressFamily = table->name.family;
    address->NumBits = dest->length;
    dest_copy_address(table, dest, address->AddrBits);
}

DWORD WINAPI RtmConvertNetAddressToIpv6AddressAndLength(PRTM_NET_ADDRESS NetAddress,
                                                        PIN6_ADDR Address, PDWORD Length,
                                                        DWORD AddressSize)
{
    TRACE_CALL(RtmConvertNetAddressToIpv6AddressAndLength, NetAddress, Address, Length,
               AddressSize);
    if (!NetAddress || !Address || !Length)
        return report(STATUS_NULL_POINTER);
    if (AddressSize < IPV6_BYTES)
        return report(STATUS_BAD_VALUE);
    memmove(Address, NetAddress->AddrBits, IPV6_BYTES);
    *Length = NetAddress->NumBits;
    return NO_ERROR;
}

DWORD WINAPI RtmConvertIpv6AddressAndLengthToNetAddress(PRTM_NET_ADDRESS NetAddress,
                                                        IN6_ADDR Address, DWORD Length,
                                                        DWORD AddressSize)
{
    TRACE_CALL_AS(RtmConvertIpv6AddressAndLengthToNetAddress,
                  (NetAddress, Address, Length, AddressSize), NetAddress, &Address, Length,
                  AddressSize);
    if (!NetAddress)
        return report(STATUS_NULL_POINTER);
    if (AddressSize < IPV6_BYTES)
        return report(STATUS_BAD_VALUE);
    if (Length > IPV6_BYTES * 8)
        return report(STATUS_BAD_LENGTH);
    NetAddress->AddressFamily = AF_INET6;
    NetAddress->NumBits = (USHORT)Length;
    memcpy(NetAddress->AddrBits, &Address, IPV6_BYTES);
    return NO_ERROR;
}
