#include "rtmtun/keys.h"

#include <stdio.h>
#include <string.h>

#define NET_CLASS "{4D36E972-E325-11CE-BFC1-08002BE10318}"
#define CONTROL_SET "SYSTEM\\CurrentControlSet\\"
#define ADAPTERS CONTROL_SET "Control\\Class\\" NET_CLASS
#define CONNECTIONS CONTROL_SET "Control\\Network\\" NET_CLASS
/* The value that tells our subkeys of ADAPTERS from others'. */
#define MARK "RtmTun"

enum {
    GUID_CHARS = sizeof NET_CLASS,
    MAX_SUBKEYS = 10000,
};

/* Each of these has a subkey that is named by the adapter's GUID. */
static const char *const lists[] = {
    CONNECTIONS,
    CONTROL_SET "Services\\Tcpip\\Parameters\\Interfaces",
    CONTROL_SET "Services\\Tcpip6\\Parameters\\Interfaces",
};

struct name {
    char text[MAX_PATH];
};

static struct name joined(const char *first, const char *second, const char *third)
{
    struct name name;

    snprintf(name.text, sizeof name.text, "%.128s\\%.64s%.32s", first, second, third);
    return name;
}

static struct name claim_name(const char *guid)
{
    return joined("Global", guid, "-rtmtun");
}

static struct name guid_of(const struct tunnel_adapter *adapter)
{
    struct name name;
    GUID guid;
    const BYTE *last = guid.Data4;

    memcpy(&guid, adapter->guid, sizeof guid);
    snprintf(name.text, sizeof name.text, "{%08lX-%04X-%04X-%02X%02X-%02X%02X%02X%02X%02X%02X}",
             guid.Data1, guid.Data2, guid.Data3, last[0], last[1], last[2], last[3], last[4],
             last[5], last[6], last[7]);
    return name;
}

/* Otherwise a sweep could delete the keys that a program has made again after a restart. */
static HANDLE lock_keys(void)
{
    HANDLE mutex = CreateMutexA(NULL, FALSE, "Global\\rtmtun-keys");

    WaitForSingleObject(mutex, INFINITE);
    return mutex;
}

static void unlock_keys(HANDLE mutex)
{
    ReleaseMutex(mutex);
    CloseHandle(mutex);
}

/* The list itself is not volatile, since nobody could then make a lasting key in it. */
static DWORD make_key(const char *list, const char *name, HKEY *key, DWORD *disposition)
{
    HKEY parent;
    LSTATUS error = RegCreateKeyA(HKEY_LOCAL_MACHINE, list, &parent);

    if (error)
        return (DWORD)error;
    error = RegCreateKeyExA(parent, name, 0, NULL, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, NULL, key,
                            disposition);
    RegCloseKey(parent);
    return (DWORD)error;
}

static bool set_text(HKEY key, const WCHAR *name, const char *text)
{
    WCHAR wide[HELPER_NAME_BYTES];
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, ARRAYSIZE(wide));

    return RegSetValueExW(key, name, 0, REG_SZ, (const BYTE *)wide, (DWORD)count * sizeof *wide) ==
           0;
}

static DWORD add_to_class(const struct tunnel_adapter *adapter, const char *guid)
{
    for (uint32_t number = 0; number < MAX_SUBKEYS; number++) {
        char name[sizeof "9999"];
        DWORD disposition;
        HKEY key;

        snprintf(name, sizeof name, "%04u", number);

        const DWORD error = make_key(ADAPTERS, name, &key, &disposition);

        if (error)
            return error;

        const bool is_new = disposition == REG_CREATED_NEW_KEY;
        const bool is_whole = is_new && set_text(key, L"" MARK, guid) &&
                              set_text(key, L"NetCfgInstanceId", guid) &&
                              set_text(key, L"DriverDesc", adapter->description) &&
                              set_text(key, L"ComponentId", "Wintun");

        RegCloseKey(key);
        if (is_new)
            return is_whole ? 0 : ERROR_CANTWRITE;
    }
    return ERROR_NO_SYSTEM_RESOURCES;
}

static DWORD add_name(const struct tunnel_adapter *adapter, const char *guid)
{
    HKEY key;
    DWORD error = make_key(joined(CONNECTIONS, guid, "").text, "Connection", &key, NULL);

    if (error)
        return error;
    error = set_text(key, L"Name", adapter->alias) ? 0 : ERROR_CANTWRITE;
    RegCloseKey(key);
    return error;
}

static bool is_claimed(const char *guid)
{
    HANDLE claim = OpenEventA(SYNCHRONIZE, FALSE, claim_name(guid).text);

    return claim && CloseHandle(claim);
}

static void sweep(void)
{
    HKEY adapters;
    char name[MAX_PATH];

    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, ADAPTERS, &adapters) != 0)
        return;
    for (DWORD at = 0; RegEnumKeyA(adapters, at, name, sizeof name) == 0;) {
        char guid[GUID_CHARS];
        DWORD size = sizeof guid;
        const bool is_stale =
            RegGetValueA(adapters, name, MARK, RRF_RT_REG_SZ, NULL, guid, &size) == 0 &&
            guid[0] == '{' && !is_claimed(guid);

        for (size_t i = 0; is_stale && i < ARRAYSIZE(lists); i++)
            RegDeleteTreeA(HKEY_LOCAL_MACHINE, joined(lists[i], guid, "").text);
        if (!is_stale || RegDeleteTreeA(adapters, name) != 0)
            at++;
    }
    RegCloseKey(adapters);
}

DWORD keys_add(const struct tunnel_adapter *adapter, HANDLE *claim)
{
    const struct name guid = guid_of(adapter);
    HANDLE mutex = lock_keys();

    sweep();
    *claim = CreateEventA(NULL, TRUE, FALSE, claim_name(guid.text).text);

    /* The subkey of the class comes first, because a sweep finds the others by it. */
    DWORD error = *claim ? add_to_class(adapter, guid.text) : GetLastError();

    for (size_t i = 0; !error && i < ARRAYSIZE(lists); i++) {
        HKEY key;

        error = make_key(lists[i], guid.text, &key, NULL);
        if (!error)
            RegCloseKey(key);
    }
    if (!error)
        error = add_name(adapter, guid.text);
    unlock_keys(mutex);
    return error;
}

void keys_rename(const struct tunnel_adapter *adapter)
{
    const struct name path = joined(CONNECTIONS, guid_of(adapter).text, "\\Connection");
    HKEY key;

    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, path.text, &key) != 0)
        return;
    set_text(key, L"Name", adapter->alias);
    RegCloseKey(key);
}

void keys_sweep(HANDLE claim)
{
    HANDLE mutex = lock_keys();

    if (claim)
        CloseHandle(claim);
    sweep();
    unlock_keys(mutex);
}
