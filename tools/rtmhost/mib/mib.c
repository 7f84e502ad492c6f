/*
 * Answers queries of the manager's MIB. A table says, for each id, what its rows are and how a
 * query picks among them.
 */
#include "rtmhost/mib/mib.h"

#include <string.h>

#include "rtmhost/routes/own_routes.h"
#include "rtmhost/routes/state.h"

enum {
    DATA_OFFSET = offsetof(MIB_OPAQUE_INFO, rgbyData),
    MAX_INDEXES = 5,
};

enum shape {
    SHAPE_ONE,   /* the only row */
    SHAPE_COUNT, /* the number of rows */
    SHAPE_TABLE, /* that, and then the rows */
    SHAPE_ROW,   /* a row, picked by its indexes */
};

enum access {
    ACCESS_GET,
    ACCESS_FIRST,
    ACCESS_NEXT,
};

struct row_index {
    size_t offset;
    bool is_address; /* so in network order */
};

struct variable {
    DWORD id;
    enum shape shape;
    size_t row_size;
    size_t index_count;
    struct row_index indexes[MAX_INDEXES];
};

struct query {
    DWORD id;
    size_t index_count;
    uint32_t indexes[MAX_INDEXES];
};

#define ROWS(id_, shape_, type) .id = (id_), .shape = (shape_), .row_size = sizeof(type)

static const struct variable variables[] = {
    {ROWS(IF_NUMBER, SHAPE_COUNT, MIB_IFSTATUS)},
    {ROWS(IF_TABLE, SHAPE_TABLE, MIB_IFROW)},
    {ROWS(IF_ROW, SHAPE_ROW, MIB_IFROW), 1, {{offsetof(MIB_IFROW, dwIndex), false}}},
    {ROWS(IF_STATUS, SHAPE_ROW, MIB_IFSTATUS), 1, {{offsetof(MIB_IFSTATUS, dwIfIndex), false}}},
    {ROWS(IP_ADDRTABLE, SHAPE_TABLE, MIB_IPADDRROW)},
    {ROWS(IP_ADDRROW, SHAPE_ROW, MIB_IPADDRROW), 1, {{offsetof(MIB_IPADDRROW, dwAddr), true}}},
    {ROWS(IP_FORWARDNUMBER, SHAPE_COUNT, MIB_IPFORWARDROW)},
    {ROWS(IP_FORWARDTABLE, SHAPE_TABLE, MIB_IPFORWARDROW)},
    {ROWS(IP_FORWARDROW, SHAPE_ROW, MIB_IPFORWARDROW),
     4,
     {{offsetof(MIB_IPFORWARDROW, dwForwardDest), true},
      {offsetof(MIB_IPFORWARDROW, dwForwardProto), false},
      {offsetof(MIB_IPFORWARDROW, dwForwardPolicy), false},
      {offsetof(MIB_IPFORWARDROW, dwForwardNextHop), true}}},
    {ROWS(IP_STATS, SHAPE_ONE, MIB_IPSTATS)},
    {ROWS(ICMP_STATS, SHAPE_ONE, MIB_ICMP)},
    {ROWS(TCP_STATS, SHAPE_ONE, MIB_TCPSTATS)},
    {ROWS(UDP_STATS, SHAPE_ONE, MIB_UDPSTATS)},
};

static bool read_query(ULONG size, const uint8_t *data, struct query *query)
{
    *query = (struct query){0};
    if (!data || size < sizeof query->id)
        return false;
    query->index_count = min(size / sizeof(DWORD) - 1, MAX_INDEXES);
    memcpy(&query->id, data, sizeof query->id);
    memcpy(query->indexes, data + sizeof query->id, query->index_count * sizeof(DWORD));
    return true;
}

static struct query indexes_of(const struct variable *variable, const uint8_t *row)
{
    struct query query = {.index_count = variable->index_count};

    for (size_t i = 0; i < variable->index_count; i++)
        memcpy(&query.indexes[i], &row[variable->indexes[i].offset], sizeof(DWORD));
    return query;
}

/* As in SNMP, an incomplete list of indexes comes before every row that begins with it. */
static int compare(const struct variable *variable, const struct query *row,
                   const struct query *other)
{
    for (size_t i = 0; i < variable->index_count; i++) {
        const bool swap = variable->indexes[i].is_address;
        const uint32_t a = swap ? ntohl(row->indexes[i]) : row->indexes[i];
        const uint32_t b = swap ? ntohl(other->indexes[i]) : other->indexes[i];

        if (i == other->index_count)
            return 1;
        if (a != b)
            return a < b ? -1 : 1;
    }
    return 0;
}

static const uint8_t *pick_row(const struct variable *variable, const struct bytes *rows,
                               const struct query *query, enum access access)
{
    const uint8_t *picked = NULL;
    struct query lowest = {0};

    for (size_t offset = 0; offset < rows->count; offset += variable->row_size) {
        const struct query row = indexes_of(variable, &rows->at[offset]);
        const int order = access == ACCESS_FIRST ? 1 : compare(variable, &row, query);

        if ((access == ACCESS_GET ? order == 0 : order > 0) &&
            (!picked || compare(variable, &row, &lowest) < 0)) {
            picked = &rows->at[offset];
            lowest = row;
        }
    }
    return picked;
}

static DWORD shape_answer(const struct variable *variable, const struct bytes *rows,
                          const struct query *query, enum access access, struct bytes *answer)
{
    const uint32_t count = (uint32_t)(rows->count / variable->row_size);

    if (variable->shape == SHAPE_ROW) {
        const uint8_t *row = pick_row(variable, rows, query, access);

        if (!row)
            return access == ACCESS_GET ? ERROR_INVALID_PARAMETER : ERROR_NO_MORE_ITEMS;
        bytes_append(answer, row, variable->row_size);
        return NO_ERROR;
    }
    if (access == ACCESS_NEXT)
        return ERROR_NO_MORE_ITEMS;
    if (variable->shape != SHAPE_ONE)
        bytes_append(answer, &count, sizeof count);
    if (variable->shape != SHAPE_COUNT)
        bytes_append(answer, rows->at, rows->count);
    return NO_ERROR;
}

static DWORD answer_best(const struct query *query, struct bytes *rows, struct bytes *answer)
{
    MIB_IPFORWARDROW row;

    if (query->index_count == 0)
        return ERROR_INVALID_PARAMETER;
    mib_best_rows(query->indexes[0], rows);
    if (rows->count == 0)
        return ERROR_CAN_NOT_COMPLETE;
    memcpy(&row, rows->at, sizeof row);

    const MIB_BEST_IF best = {query->indexes[0], row.dwForwardIfIndex};
    if (query->id == BEST_IF)
        bytes_append(answer, &best, sizeof best);
    else
        bytes_append(answer, &row, sizeof row);
    return NO_ERROR;
}

static DWORD answer_query(const struct query *query, enum access access, struct bytes *rows,
                          struct bytes *answer)
{
    if ((query->id == BEST_IF || query->id == BEST_ROUTE) && access == ACCESS_GET)
        return answer_best(query, rows, answer);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (variables[i].id == query->id)
            return mib_rows(query->id, access == ACCESS_FIRST ? 0 : query->indexes[0], rows)
                       ? shape_answer(&variables[i], rows, query, access, answer)
                       : ERROR_CAN_NOT_COMPLETE;
    }
    return ERROR_INVALID_PARAMETER;
}

static DWORD get(enum access access, ULONG size, const void *input, PULONG out_size, void *out)
{
    struct query query;
    struct bytes rows = {0};
    struct bytes answer = {0};

    if (!read_query(size, input, &query) || !out_size)
        return ERROR_INVALID_PARAMETER;

    const DWORD header[] = {query.id, 0};
    bytes_append(&answer, header, DATA_OFFSET);

    DWORD status = answer_query(&query, access, &rows, &answer);
    if (status == NO_ERROR) {
        if (out && *out_size >= answer.count)
            memcpy(out, answer.at, answer.count);
        else
            status = ERROR_INSUFFICIENT_BUFFER;
        *out_size = (ULONG)answer.count;
    }
    ARRAY_CLEAR(&rows);
    ARRAY_CLEAR(&answer);
    return status;
}

DWORD WINAPI mib_get(ULONG size, PVOID query, PULONG out_size, PVOID out)
{
    return get(ACCESS_GET, size, query, out_size, out);
}

DWORD WINAPI mib_get_first(ULONG size, PVOID query, PULONG out_size, PVOID out)
{
    return get(ACCESS_FIRST, size, query, out_size, out);
}

DWORD WINAPI mib_get_next(ULONG size, PVOID query, PULONG out_size, PVOID out)
{
    return get(ACCESS_NEXT, size, query, out_size, out);
}

DWORD WINAPI mib_set(ULONG size, PVOID info)
{
    struct query query;
    MIB_IPFORWARDROW row;
    struct static_route route;

    if (!read_query(size, info, &query) || query.id != IP_FORWARDROW ||
        size < DATA_OFFSET + sizeof row)
        return ERROR_INVALID_PARAMETER;
    memcpy(&row, (const uint8_t *)info + DATA_OFFSET, sizeof row);
    if (!static_route_from_row(&row, &route) || !state_has_interface(row.dwForwardIfIndex))
        return ERROR_INVALID_PARAMETER;
    if (row.dwForwardType == MIB_IPROUTE_TYPE_INVALID)
        return own_routes_delete_managed(&route, row.dwForwardIfIndex) ? NO_ERROR
                                                                       : ERROR_INVALID_PARAMETER;
    own_routes_set_managed(&route, row.dwForwardIfIndex);
    return NO_ERROR;
}

DWORD WINAPI mib_delete(ULONG size, PVOID query)
{
    enum {
        DEST,
        MASK,
        INTERFACE_INDEX,
        NEXT_HOP
    };
    struct query parsed;
    struct static_route route = {0};

    if (!read_query(size, query, &parsed) || parsed.id != IP_FORWARDROW ||
        parsed.index_count <= NEXT_HOP ||
        !ipv4_network(parsed.indexes[DEST], parsed.indexes[MASK], &route.dest))
        return ERROR_INVALID_PARAMETER;
    route.gateway = ipv4_address(parsed.indexes[NEXT_HOP]);
    return own_routes_delete_managed(&route, parsed.indexes[INTERFACE_INDEX])
               ? NO_ERROR
               : ERROR_INVALID_PARAMETER;
}
