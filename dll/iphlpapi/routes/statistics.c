/* The two settings that a MIB_IPSTATS has: forwarding, and the default TTL. */
#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"
#include "iphlpapi/base/wine.h"
#include "iphlpapi/machine/host_text.h"

static uint32_t default_ttl(enum family family)
{
    return text_number(family == FAMILY_IPV4 ? "/proc/sys/net/ipv4/ip_default_ttl"
                                             : "/proc/sys/net/ipv6/conf/default/hop_limit");
}

/* Wine has neither for IPv6, and programs set what they got. */
ULONG WINAPI GetIpStatisticsEx(MIB_IPSTATS *statistics, ULONG family)
{
    const struct wine *wine = wine_open();
    const DWORD error = wine ? wine->get_statistics(statistics, family) : ERROR_MOD_NOT_FOUND;

    if (error == NO_ERROR && family == AF_INET6) {
        statistics->dwForwarding =
            machine_forwards("all", FAMILY_IPV6) ? MIB_IP_FORWARDING : MIB_IP_NOT_FORWARDING;
        statistics->dwDefaultTTL = default_ttl(FAMILY_IPV6);
    }
    return error;
}

static DWORD set_ttl(const char *call, enum family family, DWORD ttl)
{
    return ttl == HELPER_UNSPECIFIED || ttl == default_ttl(family)
               ? NO_ERROR
               : deny(call, "the machine's default TTL cannot be changed");
}

static DWORD set_statistics(const char *call, const MIB_IPSTATS *statistics, ULONG family)
{
    struct helper_message question = helper_question(HELPER_SET_FORWARDING, HELPER_INTERFACE);

    if (!statistics || (family != AF_INET && family != AF_INET6))
        return refuse(call, "the statistics are NULL, or the family is not AF_INET or AF_INET6");

    const DWORD forwarding = statistics->dwForwarding;

    if (forwarding != MIB_IP_FORWARDING && forwarding != MIB_IP_NOT_FORWARDING &&
        forwarding != HELPER_UNSPECIFIED)
        return refuse(call, "dwForwarding is not 1, 2 or -1");
    question.item.interface.family = (uint8_t)family_from_socket((ADDRESS_FAMILY)family);
    question.item.interface.forwarding = forwarding == MIB_IP_FORWARDING;

    const DWORD error = set_ttl(call, question.item.family, statistics->dwDefaultTTL);

    return error != NO_ERROR || forwarding == HELPER_UNSPECIFIED ? error
                                                                 : ask_for_change(call, &question);
}

DWORD WINAPI SetIpStatistics(MIB_IPSTATS *statistics)
{
    return set_statistics(__func__, statistics, AF_INET);
}

ULONG WINAPI SetIpStatisticsEx(MIB_IPSTATS *statistics, ULONG family)
{
    return set_statistics(__func__, statistics, family);
}

DWORD WINAPI SetIpTTL(UINT ttl)
{
    return set_ttl(__func__, FAMILY_IPV4, ttl);
}
