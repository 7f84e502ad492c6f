#include <string.h>

#include "api/model/steps.h"

/* There and back, with no bit masked. */
void step_convert_address(void)
{
    const uint64_t bytes[2] = {roll(), roll()};
    const DWORD length = below(140);
    const DWORD size = 15 + below(3);
    const DWORD if_sized = size >= sizeof(IN6_ADDR) ? NO_ERROR : ERROR_INVALID_PARAMETER;
    RTM_NET_ADDRESS expected = {AF_INET6, (USHORT)length, {0}};
    RTM_NET_ADDRESS converted = {0};
    IN6_ADDR address;
    DWORD length_back = 0;

    memcpy(expected.AddrBits, bytes, sizeof bytes);
    memcpy(&address, bytes, sizeof bytes);
    SAY("RtmConvertIpv6AddressAndLengthToNetAddress(%s, size %u), and back",
        address_text(&expected), size);
    if (!GIVES(length <= 128 ? if_sized : ERROR_INVALID_PARAMETER,
               RtmConvertIpv6AddressAndLengthToNetAddress(&converted, address, length, size)))
        return;
    check_address(&converted, &expected);
    memset(&address, UNWRITTEN, sizeof address);
    SUCCEEDS(RtmConvertNetAddressToIpv6AddressAndLength(&converted, &address, &length_back, size));
    SAME(length_back, length);
    HOLDS(memcmp((const uint8_t *)&address, expected.AddrBits, sizeof address) == 0);
}
