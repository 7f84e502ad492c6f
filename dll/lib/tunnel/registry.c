#include "lib/tunnel/registry.h"

#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "lib/wire/helper.h"

struct adapter_id adapter_id_of(const uint8_t guid[16])
{
    struct adapter_id id;
    GUID fields;
    const BYTE *last = fields.Data4;

    memcpy(&fields, guid, sizeof fields);
    snprintf(id.text, sizeof id.text, "{%08lX-%04X-%04X-%02X%02X-%02X%02X%02X%02X%02X%02X}",
             fields.Data1, fields.Data2, fields.Data3, last[0], last[1], last[2], last[3], last[4],
             last[5], last[6], last[7]);
    return id;
}

bool adapter_value_set(const char *key, const char *name, const char *text)
{
    WCHAR wide_name[MAX_PATH];
    WCHAR wide_text[HELPER_NAME_BYTES];
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, wide_text, ARRAYSIZE(wide_text));
    HKEY opened;

    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ARRAYSIZE(wide_name));
    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, key, &opened) != 0)
        return false;

    const LSTATUS error = RegSetValueExW(opened, wide_name, 0, REG_SZ, (const BYTE *)wide_text,
                                         (DWORD)count * sizeof *wide_text);

    RegCloseKey(opened);
    return error == 0;
}

bool adapter_name_set(const uint8_t guid[16], const char *alias)
{
    char key[MAX_PATH];

    snprintf(key, sizeof key, CONNECTIONS_KEY "\\%s\\Connection", adapter_id_of(guid).text);
    return adapter_value_set(key, "Name", alias);
}
