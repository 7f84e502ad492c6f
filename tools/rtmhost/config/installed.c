/* Lists the keys by which installers name their protocols' DLLs, in both views of the registry. */
#include "rtmhost/config/installed.h"

#include <inttypes.h>
#include <string.h>

#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

#define INSTALLED_KEY L"Software\\Microsoft\\Router\\CurrentVersion\\RouterManagers"

struct installed_protocol {
    uint32_t id;
    wchar_t dll[PATH_SIZE];
};

struct installed_protocols {
    ARRAY_OF(struct installed_protocol);
};

static void list_installed_in(REGSAM view, enum family family, struct installed_protocols *list)
{
    const struct key parent = subkey(INSTALLED_KEY, transport_name(transport_of(family)));
    wchar_t name[MAX_PATH];
    HKEY key = NULL;

    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, parent.path, 0, KEY_READ | view, &key) != NO_ERROR)
        return;
    for (DWORD i = 0; RegEnumKeyW(key, i, name, COUNT_OF(name)) == NO_ERROR; i++) {
        struct installed_protocol found;
        DWORD size = sizeof found.id;
        DWORD dll_size = sizeof found.dll;
        HKEY entry = NULL;

        if (RegOpenKeyExW(key, name, 0, KEY_READ | view, &entry) != NO_ERROR)
            continue;
        if (RegGetValueW(entry, NULL, L"ProtocolId", RRF_RT_REG_DWORD, NULL, &found.id, &size) ==
                NO_ERROR &&
            RegGetValueW(entry, NULL, L"DllName", RRF_RT_REG_SZ, NULL, found.dll, &dll_size) ==
                NO_ERROR)
            *ARRAY_ADD(list) = found;
        RegCloseKey(entry);
    }
    RegCloseKey(key);
}

/* Installers of the other architecture write to another view of the registry. Ours comes first. */
static struct installed_protocols list_installed(enum family family)
{
    struct installed_protocols list = {0};

    list_installed_in(0, family, &list);
    list_installed_in(sizeof(void *) == 8 ? KEY_WOW64_32KEY : KEY_WOW64_64KEY, family, &list);
    return list;
}

static const struct installed_protocol *find_installed(const struct installed_protocols *list,
                                                       uint32_t id)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->at[i].id == id)
            return &list->at[i];
    }
    return NULL;
}

bool installed_find(enum family family, uint32_t id, wchar_t dll[PATH_SIZE])
{
    struct installed_protocols installed = list_installed(family);
    const struct installed_protocol *protocol = find_installed(&installed, id);
    const bool found = protocol != NULL;

    if (found)
        memcpy(dll, protocol->dll, sizeof protocol->dll);
    ARRAY_CLEAR(&installed);
    return found;
}

void installed_report_idle(const struct config *config)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct installed_protocols installed = list_installed(family);

        for (size_t i = 0; i < installed.count; i++) {
            const struct installed_protocol *protocol = &installed.at[i];
            const struct narrow dll = to_narrow(protocol->dll);

            if (!config_find_protocol(config, family, protocol->id) &&
                find_installed(&installed, protocol->id) == protocol)
                log_info("%s is installed but not started: --protocol%s %" PRIu32 " starts it",
                         dll.text, family == FAMILY_IPV6 ? "6" : "", protocol->id);
        }
        ARRAY_CLEAR(&installed);
    }
}
