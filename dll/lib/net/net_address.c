/* Converts between struct prefix and RTM_NET_ADDRESS, and names rtm.dll's errors. */
#include "lib/net/net_address.h"

#include <string.h>

static const char *error_name(DWORD status)
{
    switch (status) {
    case ERROR_NOT_ENOUGH_MEMORY:
        return "out of memory";
    case ERROR_NO_SYSTEM_RESOURCES:
        return "a limit of the table was reached";
    case ERROR_INVALID_HANDLE:
        return "invalid handle";
    case ERROR_INVALID_PARAMETER:
        return "invalid parameter";
    default:
        return "refused";
    }
}

bool succeeded(DWORD status, const char *call, struct problem *problem)
{
    return status == NO_ERROR ||
           fail(problem, "%s: %s (error %lu)", call, error_name(status), status);
}

USHORT address_family(enum family family)
{
    return family == FAMILY_IPV4 ? AF_INET : AF_INET6;
}

RTM_NET_ADDRESS to_net_address(const struct prefix *prefix)
{
    RTM_NET_ADDRESS address = {.AddressFamily = address_family(prefix->family),
                               .NumBits = prefix->length};
    memcpy(address.AddrBits, prefix->bytes, sizeof prefix->bytes);
    return address;
}

struct prefix from_net_address(const RTM_NET_ADDRESS *address)
{
    const bool is_ipv4 = address->AddressFamily == AF_INET;
    struct prefix prefix = {.family = is_ipv4 ? FAMILY_IPV4 : FAMILY_IPV6,
                            .length = (uint8_t)address->NumBits};
    memcpy(prefix.bytes, address->AddrBits, address_size(prefix.family));
    return prefix;
}
