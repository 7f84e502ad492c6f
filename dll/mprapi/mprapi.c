/* The part of mprapi.dll that routing protocols use, and the part that Wine's own copy has. */
#include <stdbool.h>
#include <wchar.h>
#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <mprapi.h>

#include "guid.h"

typedef void (*any_function)(void);

/* Its address is the handle: there is one configuration, and a connection has no state. */
static char local_configuration;

static bool is_this_machine(const wchar_t *server)
{
    wchar_t own[MAX_COMPUTERNAME_LENGTH + 1];
    DWORD size = ARRAYSIZE(own);

    return !server || server[0] == L'\0' ||
           (GetComputerNameW(own, &size) && _wcsicmp(&server[wcsspn(server, L"\\")], own) == 0);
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

static DWORD copy_name(const wchar_t *name, wchar_t *buffer, DWORD size)
{
    const size_t count = wcslen(name) + 1;

    if (count * sizeof *name > size)
        return ERROR_BUFFER_OVERFLOW;
    wmemcpy(buffer, name, count);
    return NO_ERROR;
}

/* Searches from the newest link back, because Wine still lists deleted ones of the same name. */
static DWORD translate(const char *configuration, const wchar_t *name, bool is_guid,
                       wchar_t *buffer, DWORD size)
{
    MIB_IF_TABLE2 *table = NULL;

    if (configuration != &local_configuration || !name || !buffer)
        return ERROR_INVALID_PARAMETER;

    DWORD status = GetIfTable2(&table);
    if (status != NO_ERROR)
        return status;
    status = ERROR_NOT_FOUND;
    for (size_t i = table->NumEntries; i-- > 0 && status == ERROR_NOT_FOUND;) {
        const MIB_IF_ROW2 *row = table->Table + i;
        char text[GUID_TEXT_SIZE];
        wchar_t guid[GUID_TEXT_SIZE];

        guid_to_text(&row->InterfaceGuid, text);
        MultiByteToWideChar(CP_ACP, 0, text, -1, guid, GUID_TEXT_SIZE);
        if (is_guid ? _wcsicmp(name, guid) == 0 : wcscmp(name, row->Alias) == 0)
            status = copy_name(is_guid ? row->Alias : guid, buffer, size);
    }
    FreeMibTable(table);
    return status;
}

DWORD WINAPI MprConfigGetFriendlyName(HANDLE configuration, PWCHAR guid, PWCHAR buffer, DWORD size)
{
    return translate(configuration, guid, true, buffer, size);
}

DWORD WINAPI MprConfigGetGuidName(HANDLE configuration, PWCHAR name, PWCHAR buffer, DWORD size)
{
    return translate(configuration, name, false, buffer, size);
}

/*
 * Finds a function of the system's copy; free `*module` after the call. While two DLLs of one name
 * are loaded, whatever loads next could be bound to either.
 */
static any_function system_function(const char *name, HMODULE *module)
{
    wchar_t path[MAX_PATH + sizeof "\\mprapi.dll"];

    wcscpy(&path[GetSystemDirectoryW(path, MAX_PATH)], L"\\mprapi.dll");
    *module = LoadLibraryW(path);

    /* If this DLL was copied over the system's, it must not call itself. */
    extern IMAGE_DOS_HEADER __ImageBase;
    return *module && *module != (HMODULE)&__ImageBase ? (any_function)GetProcAddress(*module, name)
                                                       : NULL;
}

DWORD WINAPI MprAdminGetErrorString(DWORD error, LPWSTR *text)
{
    HMODULE module = NULL;
    const any_function function = system_function(__func__, &module);
    const DWORD status = function ? ((DWORD(WINAPI *)(DWORD, LPWSTR *))function)(error, text)
                                  : ERROR_MR_MID_NOT_FOUND;

    FreeLibrary(module);
    return status;
}

BOOL WINAPI MprAdminIsServiceRunning(LPWSTR server)
{
    HMODULE module = NULL;
    const any_function function = system_function(__func__, &module);
    const BOOL running = function && ((BOOL(WINAPI *)(LPWSTR))function)(server);

    FreeLibrary(module);
    return running;
}
