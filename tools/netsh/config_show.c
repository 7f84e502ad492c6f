/* The links' addresses, gateways and name servers, in Windows' layouts, which programs parse. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "common/output.h"
#include "link_config.h"

#define FIELD "    %-38s"

static void print_addresses(const struct links *links, const struct link *link,
                            const struct ip_routes *gateways, bool uses_dhcp)
{
    output_format(FIELD "%s", "DHCP enabled:", uses_dhcp ? "Yes" : "No");
    for (size_t i = 0; i < links->addresses->NumEntries; i++) {
        const MIB_UNICASTIPADDRESS_ROW *row = links->addresses->Table + i;
        const struct prefix address = address_from_socket(&row->Address);

        if (row->InterfaceIndex != link->index || address.family != FAMILY_IPV4)
            continue;

        const struct prefix subnet = prefix_cut(address, row->OnLinkPrefixLength);
        const struct prefix mask = mask_of(&subnet);
        output_format(FIELD "%s", "IP Address:", address_to_text(&address).text);
        output_format(FIELD "%s (mask %s)", "Subnet Prefix:", prefix_to_text(&subnet).text,
                      address_to_text(&mask).text);
    }
    for (size_t i = 0; i < gateways->count; i++) {
        if (gateways->at[i].interface_index != link->index)
            continue;
        output_format(FIELD "%s",
                      "Default Gateway:", address_to_text(&gateways->at[i].gateway).text);
        output_format(FIELD "%" PRIu32, "Gateway Metric:", gateways->at[i].metric);
    }
    output_format(FIELD "%" PRIu32, "InterfaceMetric:", link->of[FAMILY_IPV4].metric);
}

static void print_servers(const char *label, const struct servers *servers)
{
    if (servers->count == 0)
        output_format(FIELD "None", label);
    for (size_t i = 0; i < servers->count; i++)
        output_format(FIELD "%s", i == 0 ? label : "", address_to_text(&servers->at[i]).text);
}

/* A link with no servers of its own has the machine's, which are shown as if DHCP gave them. */
static DWORD print_dns(const struct link *link, enum family family,
                       const IP_ADAPTER_ADDRESSES *adapter)
{
    static const char *const suffixes[] = {[NETSH_REGISTER_NONE] = "None",
                                           [NETSH_REGISTER_PRIMARY] = "Primary only",
                                           [NETSH_REGISTER_BOTH] =
                                               "Both primary and connection-specific"};
    struct servers servers;
    const DWORD status = dns_read(link, family, &servers);
    const bool has_own = servers.count > 0;

    if (status != NO_ERROR)
        return status;
    for (const IP_ADAPTER_DNS_SERVER_ADDRESS *each = adapter->FirstDnsServerAddress;
         !has_own && each && servers.count < MAX_SERVERS; each = each->Next) {
        if (each->Address.lpSockaddr->sa_family == family_to_socket(family))
            servers.at[servers.count++] =
                address_from_socket((const SOCKADDR_INET *)each->Address.lpSockaddr);
    }

    const bool is_static =
        has_own || (servers.count == 0 && !(adapter->Flags & IP_ADAPTER_DHCP_ENABLED));
    print_servers(is_static ? "Statically Configured DNS Servers:"
                            : "DNS servers configured through DHCP:",
                  &servers);
    output_format(FIELD "%s", "Register with which suffix:", suffixes[servers.registration]);
    return NO_ERROR;
}

static DWORD print_wins(const struct link *link, bool uses_dhcp)
{
    struct servers servers;
    const DWORD status = wins_read(link, &servers);

    if (status == NO_ERROR)
        print_servers(servers.count > 0 || !uses_dhcp ? "Statically Configured WINS Servers:"
                                                      : "WINS servers configured through DHCP:",
                      &servers);
    return status;
}

DWORD show_config(const struct job *job)
{
    const struct netsh_command *command = job->command;
    const bool shows_all = command->verb == NETSH_SHOW_CONFIG;
    const bool shows_servers = command->verb == NETSH_SHOW_SERVERS;
    struct ip_routes gateways = {0};
    IP_ADAPTER_ADDRESSES *adapters;
    DWORD status = adapters_read(&adapters);

    if (status == NO_ERROR && !shows_servers)
        status = gateways_read(&gateways);
    if (status == NO_ERROR)
        sort_routes(job->links, gateways.at, gateways.count, sizeof *gateways.at);
    for (size_t i = 0; status == NO_ERROR && i < job->links->count; i++) {
        const struct link *link = &job->links->at[i];
        const IP_ADAPTER_ADDRESSES *adapter = adapter_of(adapters, link);

        if (!adapter || !is_shown(job, link))
            continue;

        const bool uses_dhcp = adapter->Flags & IP_ADAPTER_DHCP_ENABLED;
        output_line("");
        output_format("Configuration for interface \"%s\"", link->name);
        if (!shows_servers)
            print_addresses(job->links, link, &gateways, uses_dhcp);
        if (shows_all || (shows_servers && !command->is_for_wins))
            status = print_dns(link, command->family, adapter);
        if (status == NO_ERROR && (shows_all || command->is_for_wins))
            status = print_wins(link, uses_dhcp);
    }
    output_line("");
    free(gateways.at);
    free(adapters);
    return status;
}

struct lifetime_text {
    char text[sizeof "49710d23h59m59s"];
};

static struct lifetime_text lifetime_to_text(uint32_t seconds)
{
    static const struct {
        uint32_t seconds;
        char letter;
    } units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};
    struct lifetime_text result = {""};

    if (seconds == LIFETIME_INFINITE)
        return (struct lifetime_text){"infinite"};
    if (seconds == 0)
        return (struct lifetime_text){"0s"};
    for (size_t i = 0; i < COUNT_OF(units); seconds %= units[i++].seconds) {
        if (seconds >= units[i].seconds)
            text_append(result.text, sizeof result.text, "%" PRIu32 "%c",
                        seconds / units[i].seconds, units[i].letter);
    }
    return result;
}

static const char *type_of(const MIB_UNICASTIPADDRESS_ROW *row)
{
    switch (row->PrefixOrigin) {
    case IpPrefixOriginManual:
        return "Manual";
    case IpPrefixOriginDhcp:
        return "Dhcp";
    case IpPrefixOriginRouterAdvertisement:
        return row->SuffixOrigin == IpSuffixOriginRandom ? "Temporary" : "Public";
    default:
        return "Other";
    }
}

static void print_ipv6_address(const MIB_UNICASTIPADDRESS_ROW *row)
{
    static const char *const states[] = {"Invalid", "Tentative", "Duplicate", "Deprecated",
                                         "Preferred"};
    const struct prefix address = address_from_socket(&row->Address);
    char zone[sizeof "%4294967295"] = "";

    if (is_link_local(&address))
        text_append(zone, sizeof zone, "%%%lu", row->InterfaceIndex);
    output_format("%-9s  %-11s %10s %10s %s%s", type_of(row),
                  states[(size_t)row->DadState < COUNT_OF(states) ? row->DadState : 0],
                  lifetime_to_text(row->ValidLifetime).text,
                  lifetime_to_text(row->PreferredLifetime).text, address_to_text(&address).text,
                  zone);
}

DWORD show_ipv6_addresses(const struct job *job)
{
    const MIB_UNICASTIPADDRESS_TABLE *table = job->links->addresses;

    for (size_t i = 0; i < job->links->count; i++) {
        const struct link *link = &job->links->at[i];

        if (!is_shown(job, link))
            continue;
        output_line("");
        output_format("Interface %" PRIu32 ": %s", link->index, link->name);
        output_line("");
        output_line("Addr Type  DAD State   Valid Life Pref. Life Address");
        output_line("---------  ----------- ---------- ---------- ------------------------");
        for (size_t j = 0; j < table->NumEntries; j++) {
            const MIB_UNICASTIPADDRESS_ROW *row = table->Table + j;

            if (row->InterfaceIndex == link->index && row->Address.si_family == AF_INET6)
                print_ipv6_address(row);
        }
    }
    output_line("");
    return NO_ERROR;
}
