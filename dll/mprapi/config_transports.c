/*
 * The MprConfigServer and MprConfigTransport calls. A transport's handle stands for the name of its
 * key.
 */
#include <stdio.h>

#include "common.h"

/* There is one configuration, and a connection has no state, so the handle is this address. */
static char local_configuration;

bool is_configuration(const void *configuration)
{
    return configuration == &local_configuration;
}

DWORD WINAPI MprConfigServerConnect(LPWSTR server, HANDLE *configuration)
{
    if (!configuration)
        return ERROR_INVALID_PARAMETER;
    *configuration = is_this_machine(server) ? &local_configuration : NULL;
    return *configuration ? NO_ERROR : ERROR_NOT_SUPPORTED;
}

VOID WINAPI MprConfigServerDisconnect(HANDLE configuration)
{
    (void)configuration;
}

bool transport_of_key(const wchar_t *parent, const wchar_t *name, DWORD *id)
{
    const struct key key = subkey(parent, name);
    DWORD size = sizeof *id;

    return RegGetValueW(HKEY_LOCAL_MACHINE, key.path, L"ProtocolId", RRF_RT_REG_DWORD, NULL, id,
                        &size) == NO_ERROR;
}

DWORD find_transport(const wchar_t *parent, DWORD id, wchar_t name[NAME_SIZE])
{
    if (transport_name(id)) {
        wcscpy(name, transport_name(id));
        return NO_ERROR;
    }
    for (DWORD i = 0;; i++) {
        const DWORD status = key_child(parent, i, name);
        DWORD found = 0;

        if (status != NO_ERROR)
            return status == ERROR_NO_MORE_ITEMS ? ERROR_UNKNOWN_PROTOCOL_ID : status;
        if (transport_of_key(parent, name, &found) && found == id)
            return NO_ERROR;
    }
}

/* A new transport must not take over another's key, or reach outside `parent`. */
static DWORD name_new_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted,
                                wchar_t name[NAME_SIZE])
{
    if (wanted &&
        (!is_name(wanted) || wcslen(wanted) > MAX_TRANSPORT_NAME_LEN || wcschr(wanted, L'\\')))
        return ERROR_INVALID_PARAMETER;
    if (wanted || id == PID_IPX)
        wcscpy(name, wanted ? wanted : L"Ipx");
    else
        (void)swprintf(name, NAME_SIZE, L"%lu", id);

    const struct key key = subkey(parent, name);
    return _wcsicmp(name, L"Ip") == 0 || _wcsicmp(name, L"Ipv6") == 0 || key_exists(key.path)
               ? ERROR_ALREADY_EXISTS
               : NO_ERROR;
}

DWORD add_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted, wchar_t name[NAME_SIZE])
{
    DWORD status = find_transport(parent, id, name);

    if (status == ERROR_UNKNOWN_PROTOCOL_ID)
        status = name_new_transport(parent, id, wanted, name);
    if (status != NO_ERROR)
        return status;

    const struct key key = subkey(parent, name);
    return registry_make_transport(&key, id);
}

DWORD read_block(const struct key *key, const wchar_t *name, BYTE **block, DWORD *size)
{
    struct stored_value value;
    const DWORD status = registry_read_block(key, name, &value);

    *block = value.data;
    *size = value.size;
    return status;
}

DWORD WINAPI MprConfigTransportGetHandle(HANDLE configuration, DWORD id, HANDLE *transport)
{
    wchar_t name[NAME_SIZE];

    if (transport)
        *transport = NULL;
    if (!is_configuration(configuration) || !transport)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = find_transport(MANAGERS_KEY, id, name);
    return status == NO_ERROR ? handle_for(HANDLE_TRANSPORT, name, transport) : status;
}

DWORD WINAPI MprConfigTransportGetInfo(HANDLE configuration, HANDLE transport, LPBYTE *global,
                                       LPDWORD global_size, LPBYTE *client, LPDWORD client_size,
                                       LPWSTR *dll_path)
{
    const wchar_t *name = handle_name(HANDLE_TRANSPORT, transport);
    DWORD status = NO_ERROR;

    clear_block(global, global_size);
    clear_block(client, client_size);
    if (dll_path)
        *dll_path = NULL;
    if (!is_configuration(configuration) || !name || (global && !global_size) ||
        (client && !client_size))
        return ERROR_INVALID_PARAMETER;

    const struct key key = subkey(MANAGERS_KEY, name);
    if (global)
        status = read_block(&key, GLOBAL_VALUE, global, global_size);
    if (client && status == NO_ERROR)
        status = read_block(&key, CLIENT_VALUE, client, client_size);
    if (dll_path && status == NO_ERROR)
        status = registry_read_text(&key, L"DLLPath", dll_path);
    if (status != NO_ERROR) {
        withdraw_block(global, global_size);
        withdraw_block(client, client_size);
    }
    return status;
}

/* IP and IPv6 count as configured from the start, but get their keys only at the first write. */
static DWORD make_implied_key(const wchar_t *name)
{
    const bool is_ip = wcscmp(name, L"Ip") == 0;
    wchar_t unused[NAME_SIZE];

    if (!is_ip && wcscmp(name, L"Ipv6") != 0)
        return NO_ERROR;
    return add_transport(MANAGERS_KEY, is_ip ? TRANSPORT_IPV4 : TRANSPORT_IPV6, NULL, unused);
}

DWORD WINAPI MprConfigTransportSetInfo(HANDLE configuration, HANDLE transport, LPBYTE global,
                                       DWORD global_size, LPBYTE client, DWORD client_size,
                                       LPWSTR dll_path)
{
    const wchar_t *name = handle_name(HANDLE_TRANSPORT, transport);

    if (!is_configuration(configuration) || !name)
        return ERROR_INVALID_PARAMETER;

    const struct key key = subkey(MANAGERS_KEY, name);
    DWORD status = global || client || dll_path ? make_implied_key(name) : NO_ERROR;
    if (global && status == NO_ERROR)
        status = registry_write_block(&key, GLOBAL_VALUE, global, global_size);
    if (client && status == NO_ERROR)
        status = registry_write_block(&key, CLIENT_VALUE, client, client_size);
    if (dll_path && status == NO_ERROR)
        status = registry_write_text(&key, L"DLLPath", REG_EXPAND_SZ, dll_path);
    return status;
}

DWORD WINAPI MprConfigTransportCreate(HANDLE configuration, DWORD id, LPWSTR wanted_name,
                                      LPBYTE global, DWORD global_size, LPBYTE client,
                                      DWORD client_size, LPWSTR dll_path, HANDLE *transport)
{
    wchar_t name[NAME_SIZE];

    if (transport)
        *transport = NULL;
    if (!is_configuration(configuration) || !transport ||
        (global && !is_block(global, global_size)) || (client && !is_block(client, client_size)))
        return ERROR_INVALID_PARAMETER;

    DWORD status = add_transport(MANAGERS_KEY, id, wanted_name, name);
    if (status == NO_ERROR)
        status = handle_for(HANDLE_TRANSPORT, name, transport);
    if (status == NO_ERROR)
        status = MprConfigTransportSetInfo(configuration, *transport, global, global_size, client,
                                           client_size, dll_path);
    if (status != NO_ERROR)
        *transport = NULL;
    return status;
}
