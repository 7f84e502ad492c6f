/*
 * The calls that list interfaces and transports. Each makes all of its rows afresh, and hands out a
 * batch of them. A resume handle is the number of rows before the next batch.
 */
#include <string.h>

#include "common.h"
#include "lib/router/admin.h"

struct rows {
    size_t size; /* of one */
    BYTE *at;
    DWORD count;
    DWORD capacity;
};

/* The arguments that all the calls have. */
struct batch {
    BYTE **buffer;
    DWORD preferred_size;
    DWORD *count;
    DWORD *total;
    DWORD *resume; /* may be NULL */
};

static DWORD append(struct rows *rows, const void *row)
{
    if (rows->count == rows->capacity) {
        const DWORD capacity = 2 * rows->capacity + 8;
        BYTE *larger = buffer_allocate(capacity * rows->size);

        if (!larger)
            return ERROR_NOT_ENOUGH_MEMORY;
        if (rows->at)
            memcpy(larger, rows->at, rows->count * rows->size);
        buffer_free(rows->at);
        rows->at = larger;
        rows->capacity = capacity;
    }
    memcpy(&rows->at[rows->count++ * rows->size], row, rows->size);
    return NO_ERROR;
}

/* Empties the outputs, and returns whether all are there. */
static bool begin_batch(const struct batch *batch)
{
    clear_block(batch->buffer, batch->count);
    clear_block(NULL, batch->total);
    return batch->buffer && batch->count && batch->total;
}

static bool begin_stored_batch(HANDLE configuration, DWORD level, const struct batch *batch,
                               const struct rows *rows)
{
    return begin_batch(batch) && is_configuration(configuration) && level == 0 &&
           batch->preferred_size >= rows->size;
}

/* The rows become the caller's buffer, or are freed. `status` is that of making them. */
static DWORD end_batch(const struct batch *batch, const struct rows *rows, DWORD status)
{
    const DWORD first = batch->resume ? *batch->resume : 0;

    if (status != NO_ERROR || first >= rows->count) {
        buffer_free(rows->at);
        return status != NO_ERROR ? status : ERROR_NO_MORE_ITEMS;
    }

    /* A batch of no rows would never end. */
    const DWORD fitting = max(batch->preferred_size / (DWORD)rows->size, 1);
    const DWORD left = rows->count - first;
    const DWORD count = min(left, fitting);

    *batch->buffer = memmove(rows->at, &rows->at[first * rows->size], count * rows->size);
    *batch->count = count;
    *batch->total = left;
    if (batch->resume)
        *batch->resume = count < left ? first + count : 0;
    return count < left ? ERROR_MORE_DATA : NO_ERROR;
}

/* The row's name is the GUID, if the link is there to have one. */
static DWORD append_interface(struct rows *rows, enum handle_kind kind, const wchar_t *name,
                              const MIB_IF_ROW2 *link)
{
    MPR_INTERFACE_0 row = {.fEnabled = TRUE, .dwIfType = ROUTER_IF_TYPE_DEDICATED};
    const DWORD status = handle_for(kind, name, &row.hInterface);

    if (link)
        guid_to_name(&link->InterfaceGuid, row.wszInterfaceName);
    else
        link_name_as(name, true, row.wszInterfaceName);
    if (kind == HANDLE_RUNNING_INTERFACE && link && link->OperStatus == IfOperStatusUp)
        row.dwConnectionState = ROUTER_IF_STATE_CONNECTED;
    return status == NO_ERROR ? append(rows, &row) : status;
}

/* The first rows are the links'. A link's handle stands for the name that is stored. */
static DWORD merge_stored(struct rows *rows, const MIB_IF_TABLE2 *links, const wchar_t *name)
{
    for (size_t i = 0; i < links->NumEntries; i++) {
        if (names_link(name, links->Table + i))
            return handle_for(HANDLE_STORED_INTERFACE, name,
                              &((MPR_INTERFACE_0 *)rows->at)[i].hInterface);
    }
    return append_interface(rows, HANDLE_STORED_INTERFACE, name, NULL);
}

/* The links come first, so that storing one between two batches moves no row. */
static DWORD list_interfaces(struct rows *rows, enum handle_kind kind)
{
    struct stored_interface stored;
    MIB_IF_TABLE2 *links = NULL;
    DWORD status = links_list(&links);

    if (status != NO_ERROR)
        return status;
    for (size_t i = 0; i < links->NumEntries && status == NO_ERROR; i++) {
        const MIB_IF_ROW2 *link = links->Table + i;

        status = append_interface(rows, kind, link->Alias, link);
    }
    for (DWORD i = 0; kind == HANDLE_STORED_INTERFACE && status == NO_ERROR; i++) {
        status = registry_interface(i, &stored);
        if (status == NO_ERROR && stored.name[0] != L'\0')
            status = merge_stored(rows, links, stored.name);
    }
    FreeMibTable(links);
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

/* MPR_IFTRANSPORT_0 has the same members under other names. */
static DWORD append_transport(struct rows *rows, enum handle_kind kind, DWORD id,
                              const wchar_t *name)
{
    MPR_TRANSPORT_0 row = {.dwTransportId = id};
    const DWORD status = handle_for(kind, name, &row.hTransport);

    wcsncpy(row.wszTransportName, name, MAX_TRANSPORT_NAME_LEN);
    return status == NO_ERROR ? append(rows, &row) : status;
}

/* IP and IPv6 are known by their keys' names. `parent` is empty if it is not stored. */
static DWORD list_transports(struct rows *rows, enum handle_kind kind, const wchar_t *parent)
{
    static const DWORD families[] = {TRANSPORT_IPV4, TRANSPORT_IPV6};
    const bool is_stored = parent[0] != L'\0';
    wchar_t name[NAME_SIZE];
    DWORD status = NO_ERROR;
    DWORD id = 0;

    for (size_t i = 0; i < ARRAYSIZE(families) && status == NO_ERROR; i++) {
        const struct key key = subkey(parent, transport_name(families[i]));

        if (kind == HANDLE_TRANSPORT || !is_stored || key_exists(key.path))
            status = append_transport(rows, kind, families[i], transport_name(families[i]));
    }
    for (DWORD i = 0; is_stored && status == NO_ERROR; i++) {
        status = key_child(parent, i, name);
        if (status == NO_ERROR && transport_of_key(parent, name, &id) && !transport_name(id))
            status = append_transport(rows, kind, id, name);
    }
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

DWORD WINAPI MprConfigInterfaceEnum(HANDLE configuration, DWORD level, LPBYTE *buffer,
                                    DWORD preferred_size, LPDWORD count, LPDWORD total,
                                    LPDWORD resume)
{
    const struct batch batch = {buffer, preferred_size, count, total, resume};
    struct rows rows = {.size = sizeof(MPR_INTERFACE_0)};

    if (!begin_stored_batch(configuration, level, &batch, &rows))
        return ERROR_INVALID_PARAMETER;
    return end_batch(&batch, &rows, list_interfaces(&rows, HANDLE_STORED_INTERFACE));
}

DWORD WINAPI MprConfigTransportEnum(HANDLE configuration, DWORD level, LPBYTE *buffer,
                                    DWORD preferred_size, LPDWORD count, LPDWORD total,
                                    LPDWORD resume)
{
    const struct batch batch = {buffer, preferred_size, count, total, resume};
    struct rows rows = {.size = sizeof(MPR_TRANSPORT_0)};

    if (!begin_stored_batch(configuration, level, &batch, &rows))
        return ERROR_INVALID_PARAMETER;
    return end_batch(&batch, &rows, list_transports(&rows, HANDLE_TRANSPORT, MANAGERS_KEY));
}

DWORD WINAPI MprConfigInterfaceTransportEnum(HANDLE configuration, HANDLE interface_handle,
                                             DWORD level, LPBYTE *buffer, DWORD preferred_size,
                                             LPDWORD count, LPDWORD total, LPDWORD resume)
{
    const struct batch batch = {buffer, preferred_size, count, total, resume};
    struct rows rows = {.size = sizeof(MPR_IFTRANSPORT_0)};
    struct key key;

    if (!begin_stored_batch(configuration, level, &batch, &rows))
        return ERROR_INVALID_PARAMETER;

    DWORD status = find_interface(configuration, interface_handle, &key);
    if (status == NO_ERROR)
        status = list_transports(&rows, HANDLE_INTERFACE_TRANSPORT, key.path);
    return end_batch(&batch, &rows, status);
}

DWORD WINAPI MprAdminInterfaceEnum(MPR_SERVER_HANDLE server, DWORD level, LPBYTE *buffer,
                                   DWORD preferred_size, LPDWORD count, LPDWORD total,
                                   LPDWORD resume)
{
    const struct batch batch = {buffer, preferred_size, count, total, resume};
    struct rows rows = {.size = sizeof(MPR_INTERFACE_0)};

    if (!begin_batch(&batch) || !is_router(server))
        return ERROR_INVALID_PARAMETER;
    if (level != 0)
        return ERROR_NOT_SUPPORTED;
    if (!admin_router_runs())
        return RPC_S_UNKNOWN_IF;
    return end_batch(&batch, &rows, list_interfaces(&rows, HANDLE_RUNNING_INTERFACE));
}
