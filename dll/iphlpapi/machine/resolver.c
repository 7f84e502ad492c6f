#include "resolver.h"

#include <stdio.h>
#include <string.h>

#include "host_text.h"
#include "iphlpapi/base/api.h"

#include <mstcpip.h>

/* Winsock loads this DLL, which therefore has ntdll's parsers in place of inet_pton. */
bool server_parse(const char *word, struct prefix *address)
{
    const size_t length = strcspn(word, "%");
    char text[OS_ADDRESS_TEXT] = "";
    IN6_ADDR ipv6 = {0};
    IN_ADDR ipv4 = {0};
    ULONG zone;
    USHORT port;

    if (length >= sizeof text || *word == '[')
        return false;
    memcpy(text, word, length);

    const bool is_ipv6 = strchr(text, ':') != NULL;
    const LONG status = is_ipv6 ? RtlIpv6StringToAddressExA(text, &ipv6, &zone, &port)
                                : RtlIpv4StringToAddressExA(text, TRUE, &ipv4, &port);

    *address =
        is_ipv6 ? address_from_bytes(FAMILY_IPV6, &ipv6) : address_from_bytes(FAMILY_IPV4, &ipv4);
    return status == 0 && (word[length] == '\0' || is_link_local(address));
}

bool servers_add(struct helper_servers *servers, const struct prefix *address)
{
    for (uint32_t i = 0; i < servers->count; i++) {
        if (prefix_equal(&servers->at[i], address))
            return true;
    }
    if (servers->count == HELPER_MAX_SERVERS)
        return false;
    servers->at[servers->count++] = *address;
    return true;
}

void resolver_read(struct helper_servers *servers)
{
    struct text text;

    *servers = (struct helper_servers){0};
    if (!text_open(&text, "/etc/resolv.conf", TEXT_BYTES))
        return;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        char keyword[16];
        char value[sizeof servers->domain];
        struct prefix address;

        if (*line == '#' || sscanf(line, "%15s %255s", keyword, value) != 2)
            continue;
        if (strcmp(keyword, "nameserver") == 0 && server_parse(value, &address))
            servers_add(servers, &address);
        if (strcmp(keyword, "search") == 0 || strcmp(keyword, "domain") == 0)
            snprintf(servers->domain, sizeof servers->domain, "%s",
                     helper_are_domains(value) ? value : "");
    }
    text_close(&text);
}
