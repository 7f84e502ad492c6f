/* Reads the installed protocols and the info blocks, and writes protocols' data back. */
#include "rtmhost/config/installed.h"

#include <inttypes.h>
#include <string.h>
#include <wchar.h>

#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

#define INSTALLED_KEY L"Software\\Microsoft\\Router\\CurrentVersion\\RouterManagers"
#define MANAGERS_KEY SERVICE_KEY L"\\RouterManagers"
#define INTERFACES_KEY SERVICE_KEY L"\\Interfaces"

static const wchar_t *const transports[FAMILY_COUNT] = {L"Ip", L"Ipv6"};

struct key {
    wchar_t path[PATH_SIZE]; /* under HKEY_LOCAL_MACHINE */
};

/* A value that holds an info block. */
struct block_place {
    struct key key;
    const wchar_t *value;
};

struct installed_protocol {
    uint32_t id;
    wchar_t dll[PATH_SIZE];
};

struct installed_protocols {
    ARRAY_OF(struct installed_protocol);
};

struct interface_key {
    struct key key;
    struct interface_name name;
};

struct interface_keys {
    ARRAY_OF(struct interface_key);
};

static struct key subkey(const wchar_t *parent, const wchar_t *name)
{
    struct key key;
    (void)swprintf(key.path, PATH_SIZE, L"%ls\\%ls", parent, name);
    return key;
}

static struct block_place global_place(enum family family)
{
    return (struct block_place){subkey(MANAGERS_KEY, transports[family]), L"GlobalInfo"};
}

static struct block_place interface_place(const struct key *interface, enum family family)
{
    return (struct block_place){subkey(interface->path, transports[family]), L"InterfaceInfo"};
}

static bool read_string(HKEY key, const wchar_t *name, const wchar_t *value, wchar_t out[PATH_SIZE])
{
    DWORD size = PATH_SIZE * sizeof *out;
    return RegGetValueW(key, name, value, RRF_RT_REG_SZ, NULL, out, &size) == NO_ERROR;
}

static void list_installed_in(REGSAM view, enum family family, struct installed_protocols *list)
{
    const struct key parent = subkey(INSTALLED_KEY, transports[family]);
    wchar_t name[MAX_PATH];
    HKEY key = NULL;

    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, parent.path, 0, KEY_READ | view, &key) != NO_ERROR)
        return;
    for (DWORD i = 0; RegEnumKeyW(key, i, name, COUNT_OF(name)) == NO_ERROR; i++) {
        struct installed_protocol found;
        DWORD size = sizeof found.id;
        HKEY entry = NULL;

        if (RegOpenKeyExW(key, name, 0, KEY_READ | view, &entry) != NO_ERROR)
            continue;
        if (RegGetValueW(entry, NULL, L"ProtocolId", RRF_RT_REG_DWORD, NULL, &found.id, &size) ==
                NO_ERROR &&
            read_string(entry, NULL, L"DllName", found.dll))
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

bool registry_find_installed(enum family family, uint32_t id, wchar_t dll[PATH_SIZE])
{
    struct installed_protocols installed = list_installed(family);
    const struct installed_protocol *protocol = find_installed(&installed, id);
    const bool found = protocol != NULL;

    if (found)
        memcpy(dll, protocol->dll, sizeof protocol->dll);
    ARRAY_CLEAR(&installed);
    return found;
}

static struct interface_keys list_interfaces(void)
{
    struct interface_keys list = {0};
    wchar_t number[MAX_PATH];
    wchar_t name[PATH_SIZE];
    HKEY key = NULL;

    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, INTERFACES_KEY, 0, KEY_READ, &key) != NO_ERROR)
        return list;
    for (DWORD i = 0; RegEnumKeyW(key, i, number, COUNT_OF(number)) == NO_ERROR; i++) {
        if (read_string(key, number, L"InterfaceName", name))
            *ARRAY_ADD(&list) =
                (struct interface_key){subkey(INTERFACES_KEY, number), interface_name_of(name)};
    }
    RegCloseKey(key);
    return list;
}

/* A missing value is an empty block. Free `block` even if this fails. */
static bool read_block(const struct block_place *place, struct bytes *block,
                       struct problem *problem)
{
    DWORD size = 0;
    LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value,
                                  RRF_RT_REG_BINARY, NULL, NULL, &size);

    *block = (struct bytes){0};
    if (status == ERROR_FILE_NOT_FOUND)
        return true;
    if (status == NO_ERROR)
        status = RegGetValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value, RRF_RT_REG_BINARY,
                              NULL, bytes_extend(block, (size_t)size + 1), &size);
    if (status != NO_ERROR)
        return fail(problem, "it cannot be read as a REG_BINARY");
    block->count = size;
    return info_block_check(block, problem);
}

static struct stored_block read_stored(struct block_place place)
{
    struct stored_block block = {0};
    struct problem problem;

    if (!read_block(&place, &block.bytes, &problem)) {
        log_error("HKLM\\%s, %ls: %s", to_narrow(place.key.path).text, place.value, problem.text);
        ARRAY_CLEAR(&block.bytes);
        block.unreadable = true;
    }
    return block;
}

struct stored registry_read(void)
{
    struct interface_keys keys = list_interfaces();
    struct stored stored = {0};

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct block_place global = global_place(family);

        stored.global[family] = read_stored(global);
        stored.client[family] =
            read_stored((struct block_place){global.key, L"GlobalInterfaceInfo"});
    }
    for (size_t i = 0; i < keys.count; i++) {
        if (keys.at[i].name.text[0] == '\0')
            continue;

        struct stored_interface *interface = ARRAY_ADD(&stored.interfaces);
        interface->name = keys.at[i].name;
        for (enum family family = 0; family < FAMILY_COUNT; family++)
            interface->blocks[family] = read_stored(interface_place(&keys.at[i].key, family));
    }
    ARRAY_CLEAR(&keys);
    return stored;
}

void registry_report_idle_protocols(const struct config *config)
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

/* A new key gets the friendly name: Wine makes the GUID from the index, which may not last. */
static struct key key_for_interface(const struct interface *interface)
{
    struct interface_keys stored = list_interfaces();
    struct key key = {{0}};
    wchar_t name[INTERFACE_NAME_SIZE];
    HKEY existing = NULL;

    for (size_t i = 0; i < stored.count; i++) {
        if (interface_is_named(interface, &stored.at[i].name))
            key = stored.at[i].key;
    }
    ARRAY_CLEAR(&stored);
    if (key.path[0] != L'\0')
        return key;

    for (uint32_t number = 0;; number++) {
        (void)swprintf(key.path, PATH_SIZE, L"%ls\\%u", INTERFACES_KEY, number);
        if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, key.path, 0, KEY_READ, &existing) != NO_ERROR)
            break;
        RegCloseKey(existing);
    }
    if (to_wide(interface->name.text, name, COUNT_OF(name)))
        RegSetKeyValueW(HKEY_LOCAL_MACHINE, key.path, L"InterfaceName", REG_SZ, name,
                        (DWORD)((wcslen(name) + 1) * sizeof *name));
    return key;
}

static bool write_entry(const struct block_place *place, const struct info_entry *entry,
                        struct problem *problem)
{
    struct bytes block;

    if (!read_block(place, &block, problem)) {
        ARRAY_CLEAR(&block);
        return fail(problem, "the registry's %ls is malformed, and was left as it is",
                    place->value);
    }
    info_block_replace(&block, entry->type, entry, 1);

    const LSTATUS status = RegSetKeyValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value,
                                           REG_BINARY, block.at, (DWORD)block.count);
    const struct narrow reason = error_text((uint32_t)status);
    ARRAY_CLEAR(&block);
    return status == NO_ERROR || fail(problem, "the registry refused it (%s)", reason.text);
}

bool registry_save(enum family family, uint32_t id, const struct interface *interface,
                   const struct bytes *info, struct problem *problem)
{
    static SRWLOCK lock = SRWLOCK_INIT; /* protocols share a block, and each has a thread */
    struct block_place place = global_place(family);

    AcquireSRWLockExclusive(&lock);
    if (interface) {
        const struct key key = key_for_interface(interface);
        place = interface_place(&key, family);
    }

    const bool saved =
        write_entry(&place, &(struct info_entry){id, (uint32_t)info->count, 1, info->at}, problem);
    ReleaseSRWLockExclusive(&lock);
    return saved;
}
