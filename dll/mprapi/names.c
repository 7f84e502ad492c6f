/* Which machine a caller means, and the two names that an interface has. */
#include "common.h"

#include <iphlpapi.h>

#include "lib/router/guid.h"

/* Its address is the handle: there is one configuration, and a connection has no state. */
static char local_configuration;

bool is_this_machine(const wchar_t *server)
{
    wchar_t own[MAX_COMPUTERNAME_LENGTH + 1];
    DWORD size = ARRAYSIZE(own);

    return !server || server[0] == L'\0' ||
           (GetComputerNameW(own, &size) && _wcsicmp(&server[wcsspn(server, L"\\")], own) == 0);
}

bool is_configuration(const void *configuration)
{
    return configuration == &local_configuration;
}

bool is_name(const wchar_t *name)
{
    return name && name[0] != L'\0' && wcsnlen(name, NAME_SIZE) < NAME_SIZE;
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
static DWORD translate(HANDLE configuration, const wchar_t *name, bool is_guid, wchar_t *buffer,
                       DWORD size)
{
    MIB_IF_TABLE2 *table = NULL;

    if (!is_configuration(configuration) || !name || !buffer)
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
