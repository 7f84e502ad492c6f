/* The MprConfigTransport calls. A transport's handle stands for the name of its key. */
#include "stored.h"

DWORD WINAPI MprConfigTransportGetHandle(HANDLE configuration, DWORD id, HANDLE *transport)
{
    wchar_t name[NAME_SIZE];

    if (transport)
        *transport = NULL;
    if (!is_configuration(configuration) || !transport)
        return ERROR_INVALID_PARAMETER;

    const DWORD status = stored_find_transport(MANAGERS_KEY, id, name);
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
        status = stored_read_block(&key, L"GlobalInfo", global, global_size);
    if (client && status == NO_ERROR)
        status = stored_read_block(&key, L"GlobalInterfaceInfo", client, client_size);
    if (dll_path && status == NO_ERROR)
        status = stored_read_text(&key, L"DLLPath", dll_path);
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
    return stored_add_transport(MANAGERS_KEY, is_ip ? PID_IP : PID_IPV6, NULL, unused);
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
        status = stored_write_block(&key, L"GlobalInfo", global, global_size);
    if (client && status == NO_ERROR)
        status = stored_write_block(&key, L"GlobalInterfaceInfo", client, client_size);
    if (dll_path && status == NO_ERROR)
        status = stored_write_text(&key, L"DLLPath", REG_EXPAND_SZ, dll_path);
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

    DWORD status = stored_add_transport(MANAGERS_KEY, id, wanted_name, name);
    if (status == NO_ERROR)
        status = handle_for(HANDLE_TRANSPORT, name, transport);
    if (status == NO_ERROR)
        status = MprConfigTransportSetInfo(configuration, *transport, global, global_size, client,
                                           client_size, dll_path);
    if (status != NO_ERROR)
        *transport = NULL;
    return status;
}
