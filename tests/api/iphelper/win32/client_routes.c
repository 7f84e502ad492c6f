/* The verbs for routes. A row is PREFIX INTERFACE NEXT-HOP [METRIC [LIFETIME]]. */
#include <stdio.h>
#include <stdlib.h>

#include "client.h"

static MIB_IPFORWARD_ROW2 *row_of(const struct words *words)
{
    static MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.DestinationPrefix = prefix_of(words->at[0]);
    row.InterfaceIndex = number_of(words->at[1]);
    row.NextHop = address_of(words->at[2]);
    if (*words->at[3])
        row.Metric = number_of(words->at[3]);
    if (*words->at[4])
        row.ValidLifetime = row.PreferredLifetime = number_of(words->at[4]);
    return &row;
}

static MIB_IPFORWARDROW *old_row_of(const struct words *words)
{
    static MIB_IPFORWARDROW row;

    row = old_key_of(row_of(words));
    row.dwForwardMetric1 = number_of(words->at[3]);
    row.dwForwardProto = MIB_IPPROTO_NETMGMT;
    return &row;
}

static const char *protocol_name(DWORD protocol)
{
    if (protocol == MIB_IPPROTO_LOCAL)
        return "local";
    return protocol == MIB_IPPROTO_NETMGMT ? "netmgmt" : "other";
}

struct spelling spell_row(const MIB_IPFORWARD_ROW2 *row)
{
    struct spelling text;

    snprintf(text.chars, sizeof text.chars, "%.120s %lu %s", spell_key(*row).chars, row->Metric,
             protocol_name(row->Protocol));
    return text;
}

static void say_old_row(const MIB_IPFORWARDROW *row)
{
    say("%s/%d %lu %s %lu %s", spell_ipv4(row->dwForwardDest).chars,
        __builtin_popcount(row->dwForwardMask), row->dwForwardIfIndex,
        spell_ipv4(row->dwForwardNextHop).chars, row->dwForwardMetric1,
        protocol_name(row->dwForwardProto));
}

static uint32_t create(const struct words *words)
{
    return CreateIpForwardEntry2(row_of(words));
}

static uint32_t set(const struct words *words)
{
    return SetIpForwardEntry2(row_of(words));
}

static uint32_t delete_row(const struct words *words)
{
    return DeleteIpForwardEntry2(row_of(words));
}

static uint32_t get(const struct words *words)
{
    MIB_IPFORWARD_ROW2 *row = row_of(words);
    const DWORD status = GetIpForwardEntry2(row);

    if (status == NO_ERROR)
        say("%s", spell_row(row).chars);
    return status;
}

static uint32_t old_create(const struct words *words)
{
    return CreateIpForwardEntry(old_row_of(words));
}

static uint32_t old_set(const struct words *words)
{
    return SetIpForwardEntry(old_row_of(words));
}

static uint32_t old_delete(const struct words *words)
{
    return DeleteIpForwardEntry(old_row_of(words));
}

/* It leaves out the link-local rows, which come when the kernel pleases. */
static uint32_t say_table(const struct words *words, NL_ROUTE_ORIGIN origin)
{
    MIB_IPFORWARD_TABLE2 *rows;
    const DWORD status = GetIpForwardTable2(family_of(words->at[0]), &rows);

    if (status != NO_ERROR)
        return status;
    for (const MIB_IPFORWARD_ROW2 *row = rows->Table; row < rows->Table + rows->NumEntries; row++)
        if (row->Origin == origin &&
            strncmp(spell_prefix(&row->DestinationPrefix).chars, "fe80:", 5) != 0)
            say("%s", spell_row(row).chars);
    FreeMibTable(rows);
    return NO_ERROR;
}

/* [FAMILY]. All rows but the implied ones. */
static uint32_t table(const struct words *words)
{
    return say_table(words, NlroManual);
}

/* [FAMILY] */
static uint32_t implied(const struct words *words)
{
    return say_table(words, NlroWellKnown);
}

static bool is_implied(const MIB_IPFORWARDROW *old)
{
    MIB_IPFORWARD_ROW2 row = {
        .InterfaceIndex = old->dwForwardIfIndex,
        .DestinationPrefix = {address_of(spell_ipv4(old->dwForwardDest).chars),
                              (UINT8)__builtin_popcount(old->dwForwardMask)},
        .NextHop = address_of(spell_ipv4(old->dwForwardNextHop).chars)};

    return GetIpForwardEntry2(&row) == NO_ERROR && row.Origin == NlroWellKnown;
}

/* All rows but the implied ones. */
static uint32_t old_table(const struct words *words)
{
    DWORD status;
    MIB_IPFORWARDTABLE *rows = fetch_old_table(true, &status);

    (void)words;
    for (DWORD i = 0; rows && i < rows->dwNumEntries; i++)
        if (!is_implied(rows->table + i))
            say_old_row(rows->table + i);
    free(rows);
    return status;
}

/* DESTINATION [INTERFACE [SOURCE]] */
static uint32_t best(const struct words *words)
{
    const SOCKADDR_INET to = address_of(words->at[0]);
    const SOCKADDR_INET from = *words->at[2] ? address_of(words->at[2]) : to;
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;
    const DWORD status = GetBestRoute2(NULL, number_of(words->at[1]), *words->at[2] ? &from : NULL,
                                       &to, 0, &row, &source);

    if (status == NO_ERROR)
        say("%s from %s", spell_row(&row).chars, spell_address(source).chars);
    return status;
}

/* DESTINATION [SOURCE] */
static uint32_t old_best(const struct words *words)
{
    MIB_IPFORWARDROW row;
    const DWORD status =
        GetBestRoute(inet_addr(words->at[0]), *words->at[1] ? inet_addr(words->at[1]) : 0, &row);

    if (status == NO_ERROR)
        say_old_row(&row);
    return status;
}

static uint32_t best_interface(const struct words *words)
{
    SOCKADDR_INET to = address_of(words->at[0]);
    DWORD index;
    const DWORD status = GetBestInterfaceEx((SOCKADDR *)&to, &index);

    if (status == NO_ERROR)
        say("%lu", index);
    return status;
}

static uint32_t old_best_interface(const struct words *words)
{
    DWORD index;
    const DWORD status = GetBestInterface(inet_addr(words->at[0]), &index);

    if (status == NO_ERROR)
        say("%lu", index);
    return status;
}

/* Tries to delete each NETMGMT row of the old table, and says the results. */
static uint32_t clear_netmgmt(const struct words *words)
{
    DWORD status;
    MIB_IPFORWARDTABLE *rows = fetch_old_table(true, &status);

    (void)words;
    for (DWORD i = 0; rows && i < rows->dwNumEntries; i++) {
        MIB_IPFORWARDROW *row = rows->table + i;

        if (row->dwForwardProto == MIB_IPPROTO_NETMGMT)
            say("%s %lu", spell_ipv4(row->dwForwardDest).chars, DeleteIpForwardEntry(row));
    }
    free(rows);
    return status;
}

/* INTERFACE. Deletes every row of it, up to the first that fails. */
static uint32_t flush_interface(const struct words *words)
{
    MIB_IPFORWARD_TABLE2 *rows;
    DWORD status = GetIpForwardTable2(AF_UNSPEC, &rows);

    if (status != NO_ERROR)
        return status;
    for (const MIB_IPFORWARD_ROW2 *row = rows->Table; row < rows->Table + rows->NumEntries; row++)
        if (status == NO_ERROR && row->InterfaceIndex == number_of(words->at[0]))
            status = DeleteIpForwardEntry2(row);
    FreeMibTable(rows);
    return status;
}

/* A row. Creates and deletes it until a call fails, and returns that error. */
static uint32_t churn(const struct words *words)
{
    DWORD status;

    do {
        status = create(words);
        if (status == NO_ERROR)
            status = delete_row(words);
    } while (status == NO_ERROR);
    return status;
}

static DWORD WINAPI create_and_print(void *row)
{
    printf("created aside: %lu\n", CreateIpForwardEntry2(row));
    return (DWORD)fflush(stdout);
}

/* A row. Creates it on another thread, which prints the result. */
static uint32_t create_aside(const struct words *words)
{
    static MIB_IPFORWARD_ROW2 row;

    row = *row_of(words);
    return CloseHandle(CreateThread(NULL, 0, create_and_print, &row, 0, NULL)) ? NO_ERROR
                                                                               : GetLastError();
}

const struct verb route_verbs[] = {
    {"create-aside", create_aside},
    {"create", create},
    {"set", set},
    {"delete", delete_row},
    {"get", get},
    {"table", table},
    {"implied", implied},
    {"best", best},
    {"best-interface", best_interface},
    {"old-create", old_create},
    {"old-set", old_set},
    {"old-delete", old_delete},
    {"old-table", old_table},
    {"old-best", old_best},
    {"old-best-interface", old_best_interface},
    {"clear-netmgmt", clear_netmgmt},
    {"flush-interface", flush_interface},
    {"churn", churn},
    {NULL, NULL},
};
