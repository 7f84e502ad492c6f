/*
 * The MprConfigInterface calls. An interface's key has a number, which is used again once it is
 * deleted. So a handle stands for the interface's name, and each call finds the key afresh.
 *
 * Installers never create the machine's interfaces, and a new Wine prefix has none stored. So a
 * link with no key counts as configured, with IP and IPv6, and gets those keys at the first write.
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

bool names_link(const wchar_t *name, const MIB_IF_ROW2 *link)
{
    wchar_t guid[GUID_TEXT_SIZE];

    if (name[0] != L'{')
        return wcscmp(name, link->Alias) == 0;
    guid_to_name(&link->InterfaceGuid, guid);
    return _wcsicmp(name, guid) == 0;
}

static DWORD find_unstored_link(const wchar_t *name, struct stored_interface *stored)
{
    MIB_IF_TABLE2 *links = NULL;
    const DWORD status = links_list(&links);

    if (status != NO_ERROR)
        return status;
    *stored = (struct stored_interface){0};
    for (size_t i = 0; i < links->NumEntries; i++) {
        const MIB_IF_ROW2 *link = links->Table + i;

        if (names_link(name, link))
            wcscpy(stored->name, link->Alias);
    }
    FreeMibTable(links);
    return stored->name[0] != L'\0' ? NO_ERROR : ERROR_NO_SUCH_INTERFACE;
}

static DWORD find_named(HANDLE configuration, const wchar_t *name, struct stored_interface *stored)
{
    if (!is_configuration(configuration))
        return ERROR_INVALID_PARAMETER;

    const DWORD status = registry_find_interface(name, stored);
    return status == ERROR_NO_SUCH_INTERFACE ? find_unstored_link(name, stored) : status;
}

DWORD find_interface(HANDLE configuration, HANDLE interface_handle, struct key *key)
{
    struct stored_interface stored = {0};
    const DWORD status =
        find_named(configuration, handle_name(HANDLE_STORED_INTERFACE, interface_handle), &stored);

    *key = stored.key;
    return status;
}

static bool is_stored(const struct key *key)
{
    return key->path[0] != L'\0';
}

static DWORD find_interface_to_write(HANDLE configuration, HANDLE interface_handle, struct key *key)
{
    struct stored_interface stored = {0};
    wchar_t unused[NAME_SIZE];
    DWORD status = find_interface(configuration, interface_handle, key);

    if (status != NO_ERROR || is_stored(key))
        return status;
    status =
        registry_add_interface(handle_name(HANDLE_STORED_INTERFACE, interface_handle), &stored);
    if (status == NO_ERROR)
        status = add_transport(stored.key.path, TRANSPORT_IPV4, NULL, unused);
    if (status == NO_ERROR)
        status = add_transport(stored.key.path, TRANSPORT_IPV6, NULL, unused);
    *key = stored.key;
    return status;
}

/* Unless the call `writes`, a link that has no key gives an empty path. */
static DWORD find_transport_key(HANDLE configuration, HANDLE interface_handle, HANDLE transport,
                                bool writes, struct key *key)
{
    const wchar_t *name = handle_name(HANDLE_INTERFACE_TRANSPORT, transport);

    if (!name)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = writes ? find_interface_to_write(configuration, interface_handle, key)
                                : find_interface(configuration, interface_handle, key);
    if (status != NO_ERROR || !is_stored(key))
        return status;
    *key = subkey(key->path, name);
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

    if (status != NO_ERROR)
        return status;
    /* A link with no key would still be listed, so a caller that deletes them all must be told. */
    return is_stored(&key) ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path)
                           : ERROR_NOT_SUPPORTED;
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
    if (status == NO_ERROR && !is_stored(&parent))
        return transport_name(id)
                   ? handle_for(HANDLE_INTERFACE_TRANSPORT, transport_name(id), transport)
                   : ERROR_NO_SUCH_INTERFACE;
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

    DWORD status = find_interface_to_write(configuration, interface_handle, &parent);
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
    const DWORD status = find_transport_key(configuration, interface_handle, transport, true, &key);

    return status == NO_ERROR ? (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, key.path) : status;
}

DWORD WINAPI MprConfigInterfaceTransportGetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE *block, LPDWORD size)
{
    struct key key;

    clear_block(block, size);
    if (!block || !size)
        return ERROR_INVALID_PARAMETER;

    DWORD status = find_transport_key(configuration, interface_handle, transport, false, &key);
    if (status == NO_ERROR && !is_stored(&key)) {
        status = MprInfoCreate(1, (void **)block);
        *size = block_size(*block);
        return status;
    }
    return status == NO_ERROR ? read_block(&key, INTERFACE_VALUE, block, size) : status;
}

DWORD WINAPI MprConfigInterfaceTransportSetInfo(HANDLE configuration, HANDLE interface_handle,
                                                HANDLE transport, LPBYTE block, DWORD size)
{
    struct key key;
    const DWORD status =
        find_transport_key(configuration, interface_handle, transport, is_block(block, size), &key);

    return status == NO_ERROR && block ? registry_write_block(&key, INTERFACE_VALUE, block, size)
                                       : status;
}
