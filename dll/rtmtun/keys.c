#include "rtmtun/keys.h"

#include <stdio.h>

#include "lib/tunnel/registry.h"

/* The value that tells our subkeys of ADAPTERS_KEY from others'. */
#define MARK "RtmTun"

enum {
    MAX_SUBKEYS = 10000
};

/* Each of these has a subkey that is named by the adapter's GUID. */
static const char *const lists[] = {
    CONNECTIONS_KEY,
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
static DWORD make_key(const char *list, const char *name)
{
    HKEY parent;
    HKEY key;
    DWORD disposition;
    LSTATUS error = RegCreateKeyA(HKEY_LOCAL_MACHINE, list, &parent);

    if (error)
        return (DWORD)error;
    error = RegCreateKeyExA(parent, name, 0, NULL, REG_OPTION_VOLATILE, KEY_READ, NULL, &key,
                            &disposition);
    RegCloseKey(parent);
    if (error)
        return (DWORD)error;
    RegCloseKey(key);
    return disposition == REG_CREATED_NEW_KEY ? 0 : ERROR_ALREADY_EXISTS;
}

static DWORD add_to_class(const struct tunnel_adapter *adapter, const char *guid)
{
    char name[sizeof "9999"];
    DWORD error = ERROR_ALREADY_EXISTS;

    for (uint32_t number = 0; error == ERROR_ALREADY_EXISTS && number < MAX_SUBKEYS; number++) {
        snprintf(name, sizeof name, "%04u", number);
        error = make_key(ADAPTERS_KEY, name);
    }
    if (error)
        return error == ERROR_ALREADY_EXISTS ? ERROR_NO_SYSTEM_RESOURCES : error;

    const struct name key = joined(ADAPTERS_KEY, name, "");

    return adapter_value_set(key.text, MARK, guid) &&
                   adapter_value_set(key.text, "NetCfgInstanceId", guid) &&
                   adapter_value_set(key.text, "DriverDesc", adapter->description) &&
                   adapter_value_set(key.text, "ComponentId", "Wintun")
               ? 0
               : ERROR_CANTWRITE;
}

/* The subkey of the class comes first, because a sweep finds the others by it. */
static DWORD add_all(const struct tunnel_adapter *adapter, const char *guid)
{
    DWORD error = add_to_class(adapter, guid);

    for (size_t i = 0; !error && i < ARRAYSIZE(lists); i++) {
        error = make_key(lists[i], guid);
        if (error == ERROR_ALREADY_EXISTS)
            error = 0; /* a program may have stored its settings there beforehand */
    }
    if (!error)
        error = make_key(joined(CONNECTIONS_KEY, guid, "").text, "Connection");
    return error || adapter_name_set(adapter->guid, adapter->alias) ? error : ERROR_CANTWRITE;
}

/* rtm-run knows neither the adapters of other runs nor the TAPs that are closed. */
static bool is_listed(const char *guid)
{
    HKEY key;

    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, joined(CONNECTIONS_KEY, guid, "\\Connection").text, &key))
        return false;
    RegCloseKey(key);
    return true;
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

    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, ADAPTERS_KEY, &adapters) != 0)
        return;
    for (DWORD at = 0; RegEnumKeyA(adapters, at, name, sizeof name) == 0;) {
        char guid[sizeof(struct adapter_id)];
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
    const struct adapter_id id = adapter_id_of(adapter->guid);
    HANDLE mutex = lock_keys();
    DWORD error = ERROR_ALREADY_EXISTS;

    sweep();
    if (!is_listed(id.text)) {
        *claim = CreateEventA(NULL, TRUE, FALSE, claim_name(id.text).text);
        error = *claim ? add_all(adapter, id.text) : GetLastError();
    }
    unlock_keys(mutex);
    return error;
}

void keys_sweep(HANDLE claim)
{
    HANDLE mutex = lock_keys();

    if (claim)
        CloseHandle(claim);
    sweep();
    unlock_keys(mutex);
}
