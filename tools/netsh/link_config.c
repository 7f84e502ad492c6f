#include "link_config.h"

#include <rtmdns.h>

#include "lib/base/array.h"

enum {
    FIRST_LIST_BYTES = 64 << 10,
    SERVERS_TEXT_SIZE = MAX_SERVERS * PREFIX_TEXT_SIZE,
};

DWORD adapters_read(IP_ADAPTER_ADDRESSES **adapters)
{
    const ULONG flags = GAA_FLAG_SKIP_UNICAST | GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST;
    ULONG size = FIRST_LIST_BYTES;
    DWORD status = ERROR_BUFFER_OVERFLOW;

    for (*adapters = NULL; status == ERROR_BUFFER_OVERFLOW;) {
        *adapters = or_exit(realloc(*adapters, size));
        status = GetAdaptersAddresses(AF_UNSPEC, flags, NULL, *adapters, &size);
    }
    return status;
}

const IP_ADAPTER_ADDRESSES *adapter_of(const IP_ADAPTER_ADDRESSES *adapters,
                                       const struct link *link)
{
    while (adapters && adapters->IfIndex != link->index)
        adapters = adapters->Next;
    return adapters;
}

DWORD gateways_read(struct ip_routes *routes)
{
    return ip_routes_read(FAMILY_IPV4, &(struct prefix){.family = FAMILY_IPV4}, routes);
}

static DNS_INTERFACE_SETTINGS settings_of(enum family family)
{
    return (DNS_INTERFACE_SETTINGS){.Version = DNS_INTERFACE_SETTINGS_VERSION1,
                                    .Flags = family == FAMILY_IPV6 ? DNS_SETTING_IPV6 : 0};
}

DWORD dns_read(const struct link *link, enum family family, struct servers *servers)
{
    static struct words words;
    DNS_INTERFACE_SETTINGS settings = settings_of(family);
    const DWORD status = GetInterfaceDnsSettings(link->guid, &settings);
    struct problem ignored;

    *servers = (struct servers){0};
    if (status != NO_ERROR)
        return status;
    if (settings.RegistrationEnabled)
        servers->registration =
            settings.RegisterAdapterName ? NETSH_REGISTER_BOTH : NETSH_REGISTER_PRIMARY;
    words_split(to_narrow(settings.NameServer ? settings.NameServer : L"").text, DIALECT_PLAIN,
                &words);
    FreeInterfaceDnsSettings(&settings);
    for (size_t i = 0; i < words.count; i++) {
        if (i == MAX_SERVERS ||
            !address_parse(words.at[i], &servers->at[servers->count++], &ignored))
            return ERROR_INVALID_DATA;
    }
    return NO_ERROR;
}

DWORD dns_write(const struct link *link, enum family family, const struct servers *servers)
{
    DNS_INTERFACE_SETTINGS settings = settings_of(family);
    char text[SERVERS_TEXT_SIZE] = "";
    wchar_t wide[SERVERS_TEXT_SIZE];

    for (size_t i = 0; i < servers->count; i++)
        text_append(text, sizeof text, "%s%s", i > 0 ? "," : "",
                    address_to_text(&servers->at[i]).text);
    (void)to_wide(text, wide, SERVERS_TEXT_SIZE);
    settings.Flags |= DNS_SETTING_NAMESERVER | DNS_SETTING_REGISTRATION_ENABLED |
                      DNS_SETTING_REGISTER_ADAPTER_NAME;
    settings.NameServer = wide;
    settings.RegistrationEnabled = servers->registration != NETSH_REGISTER_NONE;
    settings.RegisterAdapterName = servers->registration == NETSH_REGISTER_BOTH;
    return SetInterfaceDnsSettings(link->guid, &settings);
}

DWORD wins_read(const struct link *link, struct servers *servers)
{
    struct wins_servers wins = {0};
    const DWORD status = PRIVATE_CALL(RtmWineGetWinsServers)(link->index, &wins);

    *servers = (struct servers){.count = wins.count};
    for (size_t i = 0; i < wins.count; i++)
        servers->at[i] = address_from_bytes(FAMILY_IPV4, &wins.at[i]);
    return status;
}

DWORD wins_write(const struct link *link, const struct servers *servers)
{
    struct wins_servers wins = {.count = (uint32_t)servers->count};

    for (size_t i = 0; i < servers->count; i++)
        memcpy(&wins.at[i], servers->at[i].bytes, IPV4_BYTES);
    return PRIVATE_CALL(RtmWineSetWinsServers)(link->index, &wins);
}
