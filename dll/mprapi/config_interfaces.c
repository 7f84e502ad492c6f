/*
 * The MprConfigInterface calls. An interface's key has a number, which is used again once it is
 * deleted. So a handle stands for the interface's name, and each call finds the key afresh.
 */
#include <stdio.h>

#include "stored.h"

/* Gives the interface's other name, or `name` itself if the machine has no such link. */
static void other_name(HANDLE configuration, const wchar_t *name, wchar_t other[NAME_SIZE])
{
    const DWORD size = NAME_SIZE * sizeof *other;
    wchar_t given[NAME_SIZE]; /* those calls take no constant */

    wcscpy(given, name);
    if ((name[0] == L'{' ? MprConfigGetFriendlyName(configuration, given, other, size)
                         : MprConfigGetGuidName(configuration, given, other, size)) != NO_ERROR)
        wcscpy(other, name);
}

/* Linux's names differ by case, and GUIDs do not. */
static bool same_name(const wchar_t *a, const wchar_t *b)
{
    return (a[0] == L'{' ? _wcsicmp(a, b) : wcscmp(a, b)) == 0;
}

/* Reads the key number `index`. If it has no usable name, `name` is empty. */
static DWORD read_interface(DWORD index, struct key *key, wchar_t name[NAME_SIZE])
{
    const DWORD status = stored_child(INTERFACES_KEY, index, name);
    DWORD size = NAME_SIZE * sizeof *name;

    if (status != NO_ERROR)
        return status;
    *key = subkey(INTERFACES_KEY, name);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, key->path, L"InterfaceName", RRF_RT_REG_SZ, NULL, name,
                     &size) != NO_ERROR)
        name[0] = L'\0';
    return NO_ERROR;
}

/* Finds the interface by either of its names, and gives the one that is stored. */
static DWORD find_named(HANDLE configuration, const wchar_t *name, struct key *key,
                        wchar_t stored[NAME_SIZE])
{
    wchar_t other[NAME_SIZE];

    if (!is_configuration(configuration) || !is_name(name))
        return ERROR_INVALID_PARAMETER;
    other_name(configuration, name, other);
    for (DWORD i = 0;; i++) {
        const DWORD status = read_interface(i, key, stored);

        if (status != NO_ERROR)
            return status == ERROR_NO_MORE_ITEMS ? ERROR_NO_SUCH_INTERFACE : status;
        if (same_name(stored, name) || same_name(stored, other))
            return NO_ERROR;
    }
}

static DWORD find_interface(HANDLE configuration, HANDLE interface_handle, struct key *key)
{
    wchar_t stored[NAME_SIZE];

    return find_named(configuration, handle_name(HANDLE_STORED_INTERFACE, interface_handle), key,
                      stored);
}

static DWORD find_transport(HANDLE configuration, HANDLE interface_handle, HANDLE transport,
                            struct key *key)
{
    const wchar_t *name = handle_name(HANDLE_INTERFACE_TRANSPORT, transport);
    struct key parent;
    const DWORD status =
        name ? find_interface(configuration, interface_handle, &parent) : ERROR_INVALID_PARAMETER;

    if (status != NO_ERROR)
        return status;
    *key = subkey(parent.path, name);
    return stored_key_exists(key) ? NO_ERROR : ERROR_NO_SUCH_INTERFACE;
}

/* Takes the lowest free number. Of two programs that try the same one, only one makes the key. */
static DWORD add_interface(const wchar_t *name)
{
    DWORD disposition = REG_OPENED_EXISTING_KEY;
    struct key key;

    for (DWORD number = 0; disposition != REG_CREATED_NEW_KEY; number++) {
        HKEY made = NULL;

        (void)swprintf(key.path, ARRAYSIZE(key.path), L"%ls\\%lu", INTERFACES_KEY, number);
        const LSTATUS status = RegCreateKeyExW(HKEY_LOCAL_MACHINE, key.path, 0, NULL, 0, KEY_WRITE,
                                               NULL, &made, &disposition);
        if (status != NO_ERROR)
            return (DWORD)status;
        RegCloseKey(made);
    }
    return stored_write_text(&key, L"InterfaceName", REG_SZ, name);
}

DWORD WINAPI MprConfigInterfaceGetHandle(HANDLE configuration, LPWSTR name, HANDLE *result)
{
    wchar_t stored[NAME_SIZE];
    struct key key;

    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;

    const DWORD status = find_named(configuration, name, &key, stored);
    return status == NO_ERROR ? handle_for(HANDLE_STORED_INTERFACE, stored, result) : status;
}

DWORD WINAPI MprConfigInterfaceCreate(HANDLE configuration, DWORD level, LPBYTE buffer,
                                      HANDLE *result)
{
    MPR_INTERFACE_0 *wanted = (MPR_INTERFACE_0 *)buffer;
    wchar_t friendly[NAME_SIZE];

    if (result)
        *result = NULL;
    if (!is_configuration(configuration) || !wanted || !result)
        return ERROR_INVALID_PARAMETER;

    /* The router can neither dial nor keep a link disabled. */
    if (level != 0 || wanted->dwIfType != ROUTER_IF_TYPE_DEDICATED || !wanted->fEnabled)
        return ERROR_NOT_SUPPORTED;

    wchar_t *name = wanted->wszInterfaceName;
    DWORD status = MprConfigInterfaceGetHandle(configuration, name, result);
    if (status != ERROR_NO_SUCH_INTERFACE)
        return status;

    /* Wine makes a link's GUID from its index, which may not last. */
    if (name[0] == L'{') {
        other_name(configuration, name, friendly);
        name = friendly;
    }
    status = add_interface(name);
    return status == NO_ERROR ? handle_for(HANDLE_STORED_INTERFACE, name, result) : status;
}

DWORD WINAPI MprConfigInterfaceDelete(HANDLE configuration, HANDLE interface_handle)
{
    struct key key;
    const DWORD status = find_interface(configuration, interface_handle, &key);

    return status == NO_ERROR ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path) : status;
}

/* The name is the GUID, if the link is there to have one. */
static DWORD describe(HANDLE configuration, const wchar_t *name, MPR_INTERFACE_0 *row)
{
    if (name[0] == L'{')
        wcscpy(row->wszInterfaceName, name);
    else
        other_name(configuration, name, row->wszInterfaceName);
    row->fEnabled = TRUE;
    row->dwIfType = ROUTER_IF_TYPE_DEDICATED;
    return handle_for(HANDLE_STORED_INTERFACE, name, &row->hInterface);
}

/* Fills `capacity` rows at most from the key number `*position` on, and counts all from there. */
static DWORD list_interfaces(HANDLE configuration, DWORD *position, MPR_INTERFACE_0 rows[],
                             DWORD capacity, DWORD *count)
{
    wchar_t name[NAME_SIZE];
    struct key key;
    DWORD status = NO_ERROR;

    *count = 0;
    for (DWORD i = *position; status == NO_ERROR; i++) {
        status = read_interface(i, &key, name);
        if (status != NO_ERROR || name[0] == L'\0')
            continue;
        if (*count < capacity) {
            status = describe(configuration, name, &rows[*count]);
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

    DWORD status = list_interfaces(configuration, &position, NULL, 0, total);
    if (status != NO_ERROR || *total == 0)
        return status != NO_ERROR ? status : ERROR_NO_MORE_ITEMS;

    /* The size is only a preference, and a batch of none would never end. */
    const DWORD fitting = preferred_size / (DWORD)sizeof(MPR_INTERFACE_0);
    const DWORD capacity = min(*total, max(fitting, 1));
    MPR_INTERFACE_0 *rows = buffer_allocate(capacity * sizeof *rows);
    status = rows ? list_interfaces(configuration, &position, rows, capacity, total)
                  : ERROR_NOT_ENOUGH_MEMORY;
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
        status = stored_find_transport(parent.path, id, name);
    if (status != NO_ERROR)
        return status == ERROR_UNKNOWN_PROTOCOL_ID ? ERROR_NO_SUCH_INTERFACE : status;

    const struct key key = subkey(parent.path, name);
    return stored_key_exists(&key) ? handle_for(HANDLE_INTERFACE_TRANSPORT, name, transport)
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
        status = stored_add_transport(parent.path, id, wanted_name, name);
    if (status == NO_ERROR && block) {
        const struct key key = subkey(parent.path, name);
        status = stored_write_block(&key, L"InterfaceInfo", block, size);
    }
    return status == NO_ERROR ? handle_for(HANDLE_INTERFACE_TRANSPORT, name, transport) : status;
}

DWORD WINAPI MprConfigInterfaceTransportRemove(HANDLE configuration, HANDLE interface_handle,
                                               HANDLE transport)
{
    struct key key;
    const DWORD status = find_transport(configuration, interface_handle, transport, &key);

    return status == NO_ERROR ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path) : status;
}

DWORD WINAPI MprConfigInterfaceTransportGetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE *block, LPDWORD size)
{
    struct key key;

    clear_block(block, size);
    if (!block || !size)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = find_transport(configuration, interface_handle, transport, &key);
    return status == NO_ERROR ? stored_read_block(&key, L"InterfaceInfo", block, size) : status;
}

DWORD WINAPI MprConfigInterfaceTransportSetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE block, DWORD size)
{
    struct key key;
    const DWORD status = find_transport(configuration, interface_handle, transport, &key);

    return status == NO_ERROR && block ? stored_write_block(&key, L"InterfaceInfo", block, size)
                                       : status;
}
