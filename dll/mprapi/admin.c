/* The MprAdmin calls, which reach the running router and store nothing. */
#include "lib/router/admin.h"
#include "common.h"

typedef DWORD(WINAPI *error_string_function)(DWORD error, LPWSTR *text);

/* The handle is this variable's address. Each call connects anew, so it outlives a restart. */
static char local_router;

bool is_router(MPR_SERVER_HANDLE server)
{
    return server == &local_router;
}

static bool can_send(const BYTE *block, DWORD size)
{
    return size <= ADMIN_MAX_BLOCK && is_block(block, size);
}

/* `name` is NULL for a transport's own blocks. `size` may be NULL. */
static DWORD get(enum admin_verb verb, DWORD id, const wchar_t *name, BYTE **block, DWORD *size)
{
    const DWORD status = admin_ask(
        &(struct admin_call){.verb = verb, .transport = id, .interface_name = name}, block);

    if (size)
        *size = block_size(*block);
    return status;
}

static DWORD set(enum admin_verb verb, DWORD id, const wchar_t *name, const BYTE *block)
{
    return admin_ask(
        &(struct admin_call){.verb = verb, .transport = id, .interface_name = name, .block = block},
        NULL);
}

BOOL WINAPI MprAdminIsServiceRunning(LPWSTR machine)
{
    return is_this_machine(machine) && admin_router_runs();
}

DWORD WINAPI MprAdminServerConnect(LPWSTR machine, MPR_SERVER_HANDLE *server)
{
    if (!server)
        return RPC_S_INVALID_BINDING;
    *server = NULL;
    if (!is_this_machine(machine))
        return ERROR_NOT_SUPPORTED;
    if (!admin_router_runs())
        return RPC_S_UNKNOWN_IF;
    *server = &local_router;
    return NO_ERROR;
}

VOID WINAPI MprAdminServerDisconnect(MPR_SERVER_HANDLE server)
{
    (void)server;
}

DWORD WINAPI MprAdminTransportGetInfo(MPR_SERVER_HANDLE server, DWORD id, LPBYTE *global,
                                      LPDWORD global_size, LPBYTE *client, LPDWORD client_size)
{
    DWORD status = NO_ERROR;

    clear_block(global, global_size);
    clear_block(client, client_size);
    if (!is_router(server) || (!global && !client))
        return ERROR_INVALID_PARAMETER;
    if (global)
        status = get(ADMIN_GET_GLOBAL, id, NULL, global, global_size);
    if (client && status == NO_ERROR)
        status = get(ADMIN_GET_CLIENT, id, NULL, client, client_size);
    if (status != NO_ERROR)
        withdraw_block(global, global_size);
    return status;
}

DWORD WINAPI MprAdminTransportSetInfo(MPR_SERVER_HANDLE server, DWORD id, LPBYTE global,
                                      DWORD global_size, LPBYTE client, DWORD client_size)
{
    DWORD status = NO_ERROR;

    if (!is_router(server) || (!global && !client) || (global && !can_send(global, global_size)) ||
        (client && !can_send(client, client_size)))
        return ERROR_INVALID_PARAMETER;
    if (global)
        status = set(ADMIN_SET_GLOBAL, id, NULL, global);
    if (client && status == NO_ERROR)
        status = set(ADMIN_SET_CLIENT, id, NULL, client);
    return status;
}

DWORD WINAPI MprAdminInterfaceGetHandle(MPR_SERVER_HANDLE server, LPWSTR name, HANDLE *result,
                                        BOOL with_dial_in_clients)
{
    BYTE *block = NULL;

    (void)with_dial_in_clients; /* there are none */
    if (result)
        *result = NULL;
    if (!is_router(server) || !is_name(name) || !result)
        return ERROR_INVALID_PARAMETER;

    /* The router has an interface if it will say what its block is. */
    const DWORD status = get(ADMIN_GET_INTERFACE, PID_IP, name, &block, NULL);
    buffer_free(block);
    return status == NO_ERROR ? handle_for(HANDLE_RUNNING_INTERFACE, name, result) : status;
}

DWORD WINAPI MprAdminInterfaceTransportGetInfo(MPR_SERVER_HANDLE server, HANDLE interface_handle,
                                               DWORD id, LPBYTE *block, LPDWORD size)
{
    const wchar_t *name = handle_name(HANDLE_RUNNING_INTERFACE, interface_handle);

    clear_block(block, size);
    if (!is_router(server) || !block)
        return ERROR_INVALID_PARAMETER;
    return name ? get(ADMIN_GET_INTERFACE, id, name, block, size) : ERROR_INVALID_HANDLE;
}

DWORD WINAPI MprAdminInterfaceTransportSetInfo(MPR_SERVER_HANDLE server, HANDLE interface_handle,
                                               DWORD id, LPBYTE block, DWORD size)
{
    const wchar_t *name = handle_name(HANDLE_RUNNING_INTERFACE, interface_handle);

    if (!is_router(server) || !can_send(block, size))
        return ERROR_INVALID_PARAMETER;
    return name ? set(ADMIN_SET_INTERFACE, id, name, block) : ERROR_INVALID_HANDLE;
}

static HMODULE load_from_system_folder(const wchar_t *name)
{
    wchar_t path[2 * MAX_PATH];

    wcscpy(&path[GetSystemDirectoryW(path, MAX_PATH)], name);
    return LoadLibraryW(path);
}

/*
 * This one call is passed on to Wine's mprapi.dll. It is looked up each time, because where Wine's
 * DLL is depends on whether ours is installed.
 */
DWORD WINAPI MprAdminGetErrorString(DWORD error, LPWSTR *text)
{
    extern IMAGE_DOS_HEADER __ImageBase;
    DWORD status = ERROR_MR_MID_NOT_FOUND;

    /* rtm-install makes this link when it puts ours in the place of Wine's. */
    HMODULE module = load_from_system_folder(L"\\mprapi_wine.dll");
    if (!module)
        module = load_from_system_folder(L"\\mprapi.dll");

    const FARPROC function =
        module && module != (HMODULE)&__ImageBase ? GetProcAddress(module, __func__) : NULL;
    if (function)
        status = ((error_string_function)(void (*)(void))function)(error, text);
    else if (text)
        *text = NULL;

    /* While two DLLs of one name are loaded, whatever loads next could be bound to either. */
    FreeLibrary(module);
    return status;
}
