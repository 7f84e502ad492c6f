/*
 * The MprConfigInterface calls. An interface's key has a number, which is used again once it is
 * deleted. So a handle stands for the interface's name, and each call finds the key afresh.
 */
#include "common.h"

static DWORD translate(HANDLE configuration, const wchar_t *name, bool is_guid, wchar_t *buffer,
                       DWORD size)
{
    wchar_t other[NAME_SIZE];

    if (!is_configuration(configuration) || !name || !buffer)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = link_other_name(name, is_guid, other);
    if (status != NO_ERROR)
        return status;
    if ((wcslen(other) + 1) * sizeof *other > size)
        return ERROR_BUFFER_OVERFLOW;
    wcscpy(buffer, other);
    return NO_ERROR;
}

DWORD WINAPI MprConfigGetFriendlyName(HANDLE configuration, PWCHAR guid, PWCHAR buffer, DWORD size)
{
    return translate(configuration, guid, true, buffer, size);
}

DWORD WINAPI MprConfigGetGuidName(HANDLE configuration, PWCHAR name, PWCHAR buffer, DWORD size)
{
    return translate(configuration, name, false, buffer, size);
}

static DWORD find_named(HANDLE configuration, const wchar_t *name, struct stored_interface *stored)
{
    return is_configuration(configuration) ? registry_find_interface(name, stored)
                                           : ERROR_INVALID_PARAMETER;
}

static DWORD find_interface(HANDLE configuration, HANDLE interface_handle, struct key *key)
{
    struct stored_interface stored = {0};
    const DWORD status =
        find_named(configuration, handle_name(HANDLE_STORED_INTERFACE, interface_handle), &stored);

    *key = stored.key;
    return status;
}

static DWORD find_transport_key(HANDLE configuration, HANDLE interface_handle, HANDLE transport,
                                struct key *key)
{
    const wchar_t *name = handle_name(HANDLE_INTERFACE_TRANSPORT, transport);
    struct key parent;
    const DWORD status =
        name ? find_interface(configuration, interface_handle, &parent) : ERROR_INVALID_PARAMETER;

    if (status != NO_ERROR)
        return status;
    *key = subkey(parent.path, name);
    return key_exists(key->path) ? NO_ERROR : ERROR_NO_SUCH_INTERFACE;
}

DWORD WINAPI MprConfigInterfaceGetHandle(HANDLE configuration, LPWSTR name, HANDLE *result)
{
    struct stored_interface stored;

    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;

    const DWORD status = find_named(configuration, name, &stored);
    return status == NO_ERROR ? handle_for(HANDLE_STORED_INTERFACE, stored.name, result) : status;
}

DWORD WINAPI MprConfigInterfaceCreate(HANDLE configuration, DWORD level, LPBYTE buffer,
                                      HANDLE *result)
{
    MPR_INTERFACE_0 *wanted = (MPR_INTERFACE_0 *)buffer;
    struct stored_interface stored;

    if (result)
        *result = NULL;
    if (!is_configuration(configuration) || !wanted || !result)
        return ERROR_INVALID_PARAMETER;

    /* The router can neither dial nor keep a link disabled. */
    if (level != 0 || wanted->dwIfType != ROUTER_IF_TYPE_DEDICATED || !wanted->fEnabled)
        return ERROR_NOT_SUPPORTED;

    const DWORD status = registry_add_interface(wanted->wszInterfaceName, &stored);
    return status == NO_ERROR ? handle_for(HANDLE_STORED_INTERFACE, stored.name, result) : status;
}

DWORD WINAPI MprConfigInterfaceDelete(HANDLE configuration, HANDLE interface_handle)
{
    struct key key;
    const DWORD status = find_interface(configuration, interface_handle, &key);

    return status == NO_ERROR ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path) : status;
}

/* The row's name is the GUID, if the link is there to have one. */
static DWORD describe(const wchar_t *name, MPR_INTERFACE_0 *row)
{
    link_name_as(name, true, row->wszInterfaceName);
    row->fEnabled = TRUE;
    row->dwIfType = ROUTER_IF_TYPE_DEDICATED;
    return handle_for(HANDLE_STORED_INTERFACE, name, &row->hInterface);
}

/* Fills `capacity` rows at most from the key number `*position` on, and counts all from there. */
static DWORD list_interfaces(DWORD *position, MPR_INTERFACE_0 rows[], DWORD capacity, DWORD *count)
{
    struct stored_interface stored;
    DWORD status = NO_ERROR;

    *count = 0;
    for (DWORD i = *position; status == NO_ERROR; i++) {
        status = registry_interface(i, &stored);
        if (status != NO_ERROR || stored.name[0] == L'\0')
            continue;
        if (*count < capacity) {
            status = describe(stored.name, &rows[*count]);
            *position = i + 1;
        }
        ++*count;
    }
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

DWORD WINAPI MprConfigInterfaceEnum(HANDLE configuration, DWORD level, LPBYTE *buffer,
                                    DWORD preferred_size, LPDWORD count, LPDWORD total,
                                    LPDWORD resume)
{
    DWORD position = resume ? *resume : 0;

    clear_block(buffer, count);
    if (!is_configuration(configuration) || !buffer || !count || !total)
        return ERROR_INVALID_PARAMETER;
    if (level != 0)
        return ERROR_NOT_SUPPORTED;

    DWORD status = list_interfaces(&position, NULL, 0, total);
    if (status != NO_ERROR || *total == 0)
        return status != NO_ERROR ? status : ERROR_NO_MORE_ITEMS;

    /* The size is only a preference, and a batch of none would never end. */
    const DWORD fitting = preferred_size / (DWORD)sizeof(MPR_INTERFACE_0);
    const DWORD capacity = min(*total, max(fitting, 1));
    MPR_INTERFACE_0 *rows = buffer_allocate(capacity * sizeof *rows);
    status = rows ? list_interfaces(&position, rows, capacity, total) : ERROR_NOT_ENOUGH_MEMORY;
    if (status != NO_ERROR) {
        buffer_free(rows);
        return status;
    }
    *buffer = (BYTE *)rows;
    *count = min(*total, capacity);
    if (resume)
        *resume = position;
    return *total > capacity ? ERROR_MORE_DATA : NO_ERROR;
}

DWORD WINAPI MprConfigInterfaceTransportGetHandle(HANDLE configuration, HANDLE interface_handle,
                                                  DWORD id, HANDLE *transport)
{
    wchar_t name[NAME_SIZE];
    struct key parent;

    if (!transport)
        return ERROR_INVALID_PARAMETER;
    *transport = NULL;

    DWORD status = find_interface(configuration, interface_handle, &parent);
    if (status == NO_ERROR)
        status = find_transport(parent.path, id, name);
    if (status != NO_ERROR)
        return status == ERROR_UNKNOWN_PROTOCOL_ID ? ERROR_NO_SUCH_INTERFACE : status;

    const struct key key = subkey(parent.path, name);
    return key_exists(key.path) ? handle_for(HANDLE_INTERFACE_TRANSPORT, name, transport)
                                : ERROR_NO_SUCH_INTERFACE;
}

DWORD WINAPI MprConfigInterfaceTransportAdd(HANDLE configuration, HANDLE interface_handle, DWORD id,
                                            LPWSTR wanted_name, LPBYTE block, DWORD size,
                                            HANDLE *transport)
{
    wchar_t name[NAME_SIZE];
    struct key parent;

    if (transport)
        *transport = NULL;
    if (!transport || (block && !is_block(block, size)))
        return ERROR_INVALID_PARAMETER;

    DWORD status = find_interface(configuration, interface_handle, &parent);
    if (status == NO_ERROR)
        status = add_transport(parent.path, id, wanted_name, name);
    if (status == NO_ERROR && block) {
        const struct key key = subkey(parent.path, name);
        status = registry_write_block(&key, INTERFACE_VALUE, block, size);
    }
    return status == NO_ERROR ? handle_for(HANDLE_INTERFACE_TRANSPORT, name, transport) : status;
}

DWORD WINAPI MprConfigInterfaceTransportRemove(HANDLE configuration, HANDLE interface_handle,
                                               HANDLE transport)
{
    struct key key;
    const DWORD status = find_transport_key(configuration, interface_handle, transport, &key);

    return status == NO_ERROR ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path) : status;
}

DWORD WINAPI MprConfigInterfaceTransportGetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE *block, LPDWORD size)
{
    struct key key;

    clear_block(block, size);
    if (!block || !size)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = find_transport_key(configuration, interface_handle, transport, &key);
    return status == NO_ERROR ? read_block(&key, INTERFACE_VALUE, block, size) : status;
}

DWORD WINAPI MprConfigInterfaceTransportSetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE block, DWORD size)
{
    struct key key;
    const DWORD status = find_transport_key(configuration, interface_handle, transport, &key);

    return status == NO_ERROR && block ? registry_write_block(&key, INTERFACE_VALUE, block, size)
                                       : status;
}
