/*
 * bench-scale.exe TRIAL ROW COUNT LINK: times that many of IP Helper's rows or addresses, on the
 * interface with that index. With the one argument "beside-wine", it times calls that only read.
 */
#include <stdlib.h>
#include <string.h>
#include <winsock2.h>

#include <ws2tcpip.h>

#include <iphlpapi.h>

#include "bench/meters.h"

enum {
    FIRST_NETWORK = 0x0a000000,
    /* rtm-run gives one link 4,096 at most. Further addresses go to the links after LINK. */
    ADDRESSES_PER_LINK = 2500,
    TURNS = 20,
    CALLS_PER_TURN = 20,
};

struct load {
    const char *row;
    uint32_t count;
    NET_IFINDEX link;
};

static SOCKADDR_INET ipv4(uint32_t address)
{
    return (SOCKADDR_INET){.Ipv4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(address)}};
}

static bool is_of_load(const SOCKADDR_INET *address)
{
    return ntohl(address->Ipv4.sin_addr.s_addr) >> 24 == FIRST_NETWORK >> 24;
}

static MIB_IPFORWARD_ROW2 row_numbered(const struct load *load, uint32_t number)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.InterfaceIndex = load->link;
    row.DestinationPrefix = (IP_ADDRESS_PREFIX){ipv4(FIRST_NETWORK + (number << 8)), 24};
    row.NextHop = ipv4(0);
    row.Metric = number + 1;
    return row;
}

static DWORD change_row(const struct load *load, uint32_t number, bool adds)
{
    const MIB_IPFORWARD_ROW2 row = row_numbered(load, number);

    return adds ? CreateIpForwardEntry2(&row) : DeleteIpForwardEntry2(&row);
}

static uint32_t count_rows(void)
{
    MIB_IPFORWARD_TABLE2 *table;
    uint32_t count = 0;

    must_hold(GetIpForwardTable2(AF_INET, &table) == NO_ERROR, "GetIpForwardTable2");
    for (const MIB_IPFORWARD_ROW2 *row = table->Table; row < table->Table + table->NumEntries;
         row++)
        count += is_of_load(&row->DestinationPrefix.Prefix);
    FreeMibTable(table);
    return count;
}

static DWORD change_address(const struct load *load, uint32_t number, bool adds)
{
    MIB_UNICASTIPADDRESS_ROW row;

    InitializeUnicastIpAddressEntry(&row);
    row.InterfaceIndex = load->link + number / ADDRESSES_PER_LINK;
    row.Address = ipv4(FIRST_NETWORK + (number << 8) + 1);
    row.OnLinkPrefixLength = 24;
    return adds ? CreateUnicastIpAddressEntry(&row) : DeleteUnicastIpAddressEntry(&row);
}

static uint32_t count_addresses(void)
{
    MIB_UNICASTIPADDRESS_TABLE *table;
    uint32_t count = 0;

    must_hold(GetUnicastIpAddressTable(AF_INET, &table) == NO_ERROR, "GetUnicastIpAddressTable");
    for (const MIB_UNICASTIPADDRESS_ROW *row = table->Table; row < table->Table + table->NumEntries;
         row++)
        count += is_of_load(&row->Address);
    FreeMibTable(table);
    return count;
}

static void time_load(const struct load *load, DWORD (*change)(const struct load *, uint32_t, bool),
                      uint32_t (*count)(void))
{
    must_hold(count() == 0, "none to begin with");

    double start = seconds_now();

    for (uint32_t i = 0; i < load->count; i++)
        must_hold(change(load, i, true) == NO_ERROR, "an add");
    print_figure(load->row, "add us", lap(&start, load->count) / 1e3);
    must_hold(count() == load->count, "the length of the list");
    print_figure(load->row, "list us", lap(&start, load->count) / 1e3);
    for (uint32_t i = 0; i < load->count; i++)
        must_hold(change(load, i, false) == NO_ERROR, "a deletion");
    print_figure(load->row, "delete us", lap(&start, load->count) / 1e3);
    must_hold(count() == 0, "none at the end");
}

#define FIND(module, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(module, #name))

static uint64_t buffer[8192];

static DWORD find_best_route(HMODULE module)
{
    return FIND(module, GetBestRoute)(htonl(0xc0000201), 0, (void *)buffer);
}

static DWORD list_routes(HMODULE module)
{
    return FIND(module, GetIpForwardTable)((void *)buffer, &(ULONG){sizeof buffer}, FALSE);
}

/* The two DLLs take turns, so that a change in the machine's load meets both. */
static void time_beside_wine(const char *column, DWORD (*call)(HMODULE module))
{
    const HMODULE modules[] = {LoadLibraryA("iphlpapi_wine.dll"), LoadLibraryA("iphlpapi.dll")};
    double ns[2] = {0};

    must_hold(call(modules[0]) == NO_ERROR && call(modules[1]) == NO_ERROR, column);

    double start = seconds_now();

    for (uint32_t turn = 0; turn < 2 * TURNS; turn++) {
        for (uint32_t i = 0; i < CALLS_PER_TURN; i++)
            must_hold(call(modules[turn % 2]) == NO_ERROR, column);
        ns[turn % 2] += lap(&start, TURNS * CALLS_PER_TURN);
    }
    print_figure("Wine's DLL", column, ns[0] / 1e3);
    print_figure("iphlpapi.dll, x64", column, ns[1] / 1e3);
}

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "beside-wine") == 0) {
        time_beside_wine("best route us", find_best_route);
        time_beside_wine("table us", list_routes);
        return EXIT_SUCCESS;
    }
    must_hold(count == 5, "the command line");

    const struct load load = {arguments[2], strtoul(arguments[3], NULL, 10),
                              strtoul(arguments[4], NULL, 10)};

    if (strcmp(arguments[1], "rows") == 0) {
        time_load(&load, change_row, count_rows);
    } else {
        must_hold(strcmp(arguments[1], "addresses") == 0, "the trial's name");
        time_load(&load, change_address, count_addresses);
    }
    return EXIT_SUCCESS;
}
