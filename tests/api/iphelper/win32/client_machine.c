/* The verbs for interfaces, adapters, notifications and the process. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"
#include "harness/thread_count.h"

static HANDLE listeners[3];
static OVERLAPPED router_request;

/* ---- Interfaces. Each of these verbs begins with INTERFACE FAMILY. */

static DWORD read_link(const struct words *words, MIB_IPINTERFACE_ROW *row)
{
    *row = (MIB_IPINTERFACE_ROW){.InterfaceIndex = number_of(words->at[0]),
                                 .Family = family_of(words->at[1])};
    return GetIpInterfaceEntry(row);
}

static struct spelling spell_link(const MIB_IPINTERFACE_ROW *row)
{
    struct spelling text;

    snprintf(text.chars, sizeof text.chars, "metric %lu mtu %lu forwarding %d connected %d",
             row->Metric, row->NlMtu, row->ForwardingEnabled, row->Connected);
    return text;
}

static uint32_t get_link(const struct words *words)
{
    MIB_IPINTERFACE_ROW row;
    const DWORD status = read_link(words, &row);

    if (status == NO_ERROR)
        say("%s", spell_link(&row).chars);
    return status;
}

/* Goes on with metric|mtu|no-defaults|forwarding NUMBER. */
static uint32_t set_link(const struct words *words)
{
    const ULONG value = number_of(words->at[3]);
    MIB_IPINTERFACE_ROW row;
    const DWORD status = read_link(words, &row);

    if (status != NO_ERROR)
        return status;
    row.SitePrefixLength = 0;
    if (strcmp(words->at[2], "metric") == 0) {
        row.UseAutomaticMetric = FALSE;
        row.Metric = value;
    } else if (strcmp(words->at[2], "mtu") == 0) {
        row.NlMtu = value;
    } else if (strcmp(words->at[2], "no-defaults") == 0) {
        row.DisableDefaultRoutes = value != 0;
    } else {
        row.ForwardingEnabled = value != 0;
    }
    return SetIpInterfaceEntry(&row);
}

static uint32_t enable_router(const struct words *words)
{
    HANDLE unused;

    (void)words;
    return EnableRouter(&unused, &router_request);
}

static uint32_t unenable_router(const struct words *words)
{
    (void)words;
    return UnenableRouter(&router_request, NULL);
}

/* INTERFACE. Says its metrics, and then its gateways by the new call and by the old one. */
static uint32_t describe_adapter(const struct words *words)
{
    const ULONG index = number_of(words->at[0]);
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_UNSPEC, GAA_FLAG_INCLUDE_GATEWAYS, &status);
    IP_ADAPTER_INFO *old_adapters = adapters ? fetch_old_adapters(&status) : NULL;

    for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next) {
        if (adapter->IfIndex != index)
            continue;
        say("metrics %lu %lu", adapter->Ipv4Metric, adapter->Ipv6Metric);
        for (const IP_ADAPTER_GATEWAY_ADDRESS *hop = adapter->FirstGatewayAddress; hop;
             hop = hop->Next)
            say("gateway %s", spell_address(address_at(hop->Address)).chars);
    }
    for (const IP_ADAPTER_INFO *adapter = old_adapters; adapter; adapter = adapter->Next)
        for (const IP_ADDR_STRING *hop = &adapter->GatewayList; hop && adapter->Index == index;
             hop = hop->Next)
            if (*hop->IpAddress.String && strcmp(hop->IpAddress.String, "0.0.0.0") != 0)
                say("old gateway %s", hop->IpAddress.String);
    free(adapters);
    free(old_adapters);
    return status;
}

/* INTERFACE. Says its IPv4 prefixes, and then its IPv4 gateways, in their order on one line. */
static uint32_t list_adapter(const struct words *words)
{
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters =
        fetch_adapters(AF_INET, GAA_FLAG_INCLUDE_GATEWAYS | GAA_FLAG_INCLUDE_PREFIX, &status);
    char line[512] = "";
    size_t length = 0;

    for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next) {
        if (adapter->IfIndex != number_of(words->at[0]))
            continue;
        for (const IP_ADAPTER_PREFIX *each = adapter->FirstPrefix; each && length < 400;
             each = each->Next)
            length +=
                (size_t)sprintf(line + length, "%.16s/%lu ",
                                spell_address(address_at(each->Address)).chars, each->PrefixLength);
        for (const IP_ADAPTER_GATEWAY_ADDRESS *hop = adapter->FirstGatewayAddress;
             hop && length < 400; hop = hop->Next)
            length += (size_t)sprintf(line + length, "via %.16s ",
                                      spell_address(address_at(hop->Address)).chars);
    }
    say("%.*s", (int)length - 1, line);
    free(adapters);
    return status;
}

/* ---- Notifications */

static void tell_of(MIB_NOTIFICATION_TYPE type, const char *what, struct spelling which)
{
    static const char *const names[] = {[MibParameterNotification] = "changed",
                                        [MibAddInstance] = "added",
                                        [MibDeleteInstance] = "deleted"};

    printf("%s %s %s\n", names[type], what, which.chars);
    fflush(stdout);
}

static void WINAPI hear_route(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    (void)context;
    tell_of(type, "route", spell_row(row));
}

static void WINAPI hear_link(void *context, MIB_IPINTERFACE_ROW *row, MIB_NOTIFICATION_TYPE type)
{
    char what[32];

    (void)context;
    snprintf(what, sizeof what, "link %lu %c", row->InterfaceIndex,
             row->Family == AF_INET ? '4' : '6');
    tell_of(type, what, spell_link(row));
}

static void WINAPI hear_address(void *context, MIB_UNICASTIPADDRESS_ROW *row,
                                MIB_NOTIFICATION_TYPE type)
{
    char what[32];

    (void)context;
    snprintf(what, sizeof what, "address %lu", row->InterfaceIndex);
    tell_of(type, what, spell_prefix(&(IP_ADDRESS_PREFIX){row->Address, row->OnLinkPrefixLength}));
}

static uint32_t listen_to_all(const struct words *words)
{
    DWORD status = NotifyRouteChange2(AF_UNSPEC, hear_route, NULL, FALSE, &listeners[0]);

    (void)words;
    if (status == NO_ERROR)
        status = NotifyIpInterfaceChange(AF_UNSPEC, hear_link, NULL, FALSE, &listeners[1]);
    if (status == NO_ERROR)
        status = NotifyUnicastIpAddressChange(AF_UNSPEC, hear_address, NULL, FALSE, &listeners[2]);
    return status;
}

static uint32_t cancel_all(const struct words *words)
{
    DWORD status = NO_ERROR;

    (void)words;
    for (size_t i = 0; i < ARRAYSIZE(listeners) && status == NO_ERROR; i++)
        status = CancelMibChangeNotify2(listeners[i]);
    return status;
}

static OVERLAPPED change_request;
static HANDLE change_handle;

/* routes|addresses */
static uint32_t request_change(const struct words *words)
{
    return (*words->at[0] == 'r' ? NotifyRouteChange : NotifyAddrChange)(&change_handle,
                                                                         &change_request);
}

/* Returns how the request stands, without waiting. */
static uint32_t poll_request(const struct words *words)
{
    DWORD bytes;

    (void)words;
    return GetOverlappedResult(change_handle, &change_request, &bytes, FALSE) ? NO_ERROR
                                                                              : GetLastError();
}

/* ---- The process */

static uint32_t say_threads(const struct words *words)
{
    (void)words;
    say("%u", count_threads());
    return NO_ERROR;
}

/* Calls that have nothing to do with routes, links or addresses. */
static uint32_t mind_other_business(const struct words *words)
{
    MIB_IPFORWARD_ROW2 row;
    MIB_IPSTATS statistics;
    MIB_UDPSTATS datagrams;

    (void)words;
    InitializeIpForwardEntry(&row);

    const DWORD status = GetIpStatistics(&statistics);

    return status == NO_ERROR ? GetUdpStatistics(&datagrams) : status;
}

/* NAME. Starts another client with an empty environment. */
static uint32_t spawn_bare(const struct words *words)
{
    static char no_variables[2];
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    char program[MAX_PATH];
    char command[MAX_PATH];

    snprintf(command, sizeof command, "client %s", words->at[0]);
    if (!GetModuleFileNameA(NULL, program, sizeof program) ||
        !CreateProcessA(program, command, NULL, NULL, FALSE, 0, no_variables, NULL, &startup,
                        &child))
        return GetLastError();
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return NO_ERROR;
}

/* VARIABLE */
static uint32_t say_variable(const struct words *words)
{
    char value[MAX_PATH];

    if (!GetEnvironmentVariableA(words->at[0], value, sizeof value))
        return GetLastError();
    say("%s", value);
    return NO_ERROR;
}

const struct verb machine_verbs[] = {
    {"link", get_link},
    {"set-link", set_link},
    {"enable-router", enable_router},
    {"unenable-router", unenable_router},
    {"adapter", describe_adapter},
    {"list-adapter", list_adapter},
    {"listen", listen_to_all},
    {"cancel", cancel_all},
    {"request", request_change},
    {"poll", poll_request},
    {"threads", say_threads},
    {"other-business", mind_other_business},
    {"spawn-bare", spawn_bare},
    {"variable", say_variable},
    {NULL, NULL},
};
