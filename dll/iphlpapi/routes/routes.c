/* The route calls for both families, which take a MIB_IPFORWARD_ROW2. */
#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"
#include "lib/os/os.h"
#include "lib/wire/private_calls.h"

/* These two give NULL, or what is wrong with the row. */
static const char *read_key(const MIB_IPFORWARD_ROW2 *row, struct helper_route *route)
{
    if (!row)
        return "the row is NULL";
    if (row->InterfaceLuid.Value == 0 && row->InterfaceIndex == 0)
        return "InterfaceLuid and InterfaceIndex are both 0";

    const struct prefix gateway = address_from_socket(&row->NextHop);

    route->prefix = address_from_socket(&row->DestinationPrefix.Prefix);
    route->prefix.length = row->DestinationPrefix.PrefixLength;
    if (route->prefix.family == FAMILY_ANY)
        return "the prefix's family is not AF_INET or AF_INET6";
    if (!prefix_is_valid(&route->prefix))
        return "the prefix is too long, or has bits set past its length";
    if (row->NextHop.si_family != AF_UNSPEC && gateway.family != route->prefix.family)
        return "the next hop is not of the prefix's family";
    route->nexthop = nexthop_via(&gateway, index_of(row->InterfaceLuid, row->InterfaceIndex));
    return NULL;
}

static const char *read_settings(const MIB_IPFORWARD_ROW2 *row, struct helper_route *route)
{
    const bool has_site = row->SitePrefixLength <= full_length(route->prefix.family);

    if (row->PreferredLifetime > row->ValidLifetime)
        return "PreferredLifetime is above ValidLifetime";
    if (has_site && row->SitePrefixLength > route->prefix.length)
        return "SitePrefixLength is above the prefix's length";
    route->site_prefix_length = has_site ? row->SitePrefixLength : HELPER_UNSPECIFIED_LENGTH;
    route->flags =
        (uint8_t)((row->AutoconfigureAddress ? HELPER_AUTOCONFIGURE_ADDRESS : 0) |
                  (row->Publish ? HELPER_PUBLISH : 0) | (row->Immortal ? HELPER_IMMORTAL : 0));
    route->metric = row->Metric;
    route->protocol = (uint32_t)row->Protocol;
    route->valid_seconds = row->ValidLifetime;
    route->preferred_seconds = row->PreferredLifetime;
    return NULL;
}

static DWORD read_row(const char *call, enum helper_verb verb, const MIB_IPFORWARD_ROW2 *row,
                      struct helper_route *route)
{
    const char *fault = read_key(row, route);

    if (!fault && (verb == HELPER_CREATE_ROUTE || verb == HELPER_SET_ROUTE))
        fault = read_settings(row, route);
    if (fault)
        return refuse(call, fault);
    return route->nexthop.interface_index == 0 ? ERROR_NOT_FOUND : NO_ERROR;
}

static DWORD error_for_row(DWORD error)
{
    return error == ERROR_FILE_NOT_FOUND ? ERROR_NOT_FOUND : error;
}

/* `found` is for HELPER_GET_ROUTE. */
static DWORD ask_about_row(const char *call, enum helper_verb verb, const MIB_IPFORWARD_ROW2 *row,
                           union helper_item *found)
{
    struct helper_message question = helper_question(verb, HELPER_ROUTE);
    const DWORD error = read_row(call, verb, row, &question.item.route);

    if (error != NO_ERROR)
        return error;
    return error_for_row(found ? ask_for_item(call, &question, HELPER_ROUTE, found)
                               : ask_for_change(call, &question));
}

VOID WINAPI InitializeIpForwardEntry(MIB_IPFORWARD_ROW2 *row)
{
    if (!row)
        return;
    memset(row, 0, sizeof *row);
    row->SitePrefixLength = HELPER_UNSPECIFIED_LENGTH;
    row->ValidLifetime = HELPER_FOREVER;
    row->PreferredLifetime = HELPER_FOREVER;
    row->Metric = HELPER_UNSPECIFIED;
    row->Protocol = (NL_ROUTE_PROTOCOL)HELPER_UNSPECIFIED;
    row->Loopback = TRUE;
    row->AutoconfigureAddress = TRUE;
    row->Publish = TRUE;
    row->Immortal = TRUE;
}

DWORD WINAPI CreateIpForwardEntry2(const MIB_IPFORWARD_ROW2 *row)
{
    return ask_about_row(__func__, HELPER_CREATE_ROUTE, row, NULL);
}

DWORD WINAPI SetIpForwardEntry2(const MIB_IPFORWARD_ROW2 *row)
{
    return ask_about_row(__func__, HELPER_SET_ROUTE, row, NULL);
}

DWORD WINAPI DeleteIpForwardEntry2(const MIB_IPFORWARD_ROW2 *row)
{
    return ask_about_row(__func__, HELPER_DELETE_ROUTE, row, NULL);
}

static void change_in_one_trip(const char *call, struct row_change changes[], uint32_t count)
{
    struct helper_route_question questions[HELPER_MOST_AHEAD];
    DWORD errors[HELPER_MOST_AHEAD];
    uint32_t asked = 0;

    for (uint32_t i = 0; i < count; i++) {
        const enum helper_verb verb =
            changes[i].deletes ? HELPER_DELETE_ROUTE : HELPER_CREATE_ROUTE;

        questions[asked] = (struct helper_route_question){
            .frame = {HELPER_ROUTE, (uint8_t)verb, sizeof(struct helper_route)}};
        changes[i].error = read_row(call, verb, &changes[i].row, &questions[asked].route);
        asked += changes[i].error == NO_ERROR;
    }
    if (asked > 0)
        ask_for_changes(call, questions, asked, errors);
    while (asked > 0) {
        if (changes[--count].error == NO_ERROR)
            changes[count].error = error_for_row(errors[--asked]);
    }
}

VOID WINAPI RtmWineChangeRoutes(struct row_change changes[], ULONG count)
{
    for (ULONG done = 0; done < count; done += HELPER_MOST_AHEAD)
        change_in_one_trip(__func__, changes + done, min(count - done, HELPER_MOST_AHEAD));
}

DWORD WINAPI GetIpForwardEntry2(MIB_IPFORWARD_ROW2 *row)
{
    union helper_item found;
    const DWORD error = ask_about_row(__func__, HELPER_GET_ROUTE, row, &found);

    if (error == NO_ERROR)
        route_to_row(&found, row);
    return error;
}

DWORD WINAPI GetIpForwardTable2(ADDRESS_FAMILY family, MIB_IPFORWARD_TABLE2 **table)
{
    struct rows rows = rows_with_format(
        HELPER_ROUTE, (struct row_format){offsetof(MIB_IPFORWARD_TABLE2, Table),
                                          sizeof(MIB_IPFORWARD_ROW2), route_to_row});

    if (!table)
        return refuse(__func__, "the place for the table is NULL");

    const DWORD error = ask_for_table(__func__, HELPER_LIST_ROUTES, family, &rows);

    *table = (MIB_IPFORWARD_TABLE2 *)rows.block;
    return error;
}

/* Wine's tables are blocks of the process's heap too. */
VOID WINAPI FreeMibTable(void *table)
{
    os_free(table);
}
