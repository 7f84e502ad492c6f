/* Reads the registry into a configuration, and writes protocols' data back into its info blocks. */
#include "registry.h"

#include <inttypes.h>
#include <string.h>
#include <wchar.h>

#include <ipinfoid.h>

#include "../common/output.h"
#include "../common/wide.h"
#include "info_block.h"

#define INSTALLED_KEY L"Software\\Microsoft\\Router\\CurrentVersion\\RouterManagers"
#define MANAGERS_KEY L"System\\CurrentControlSet\\Services\\RemoteAccess\\RouterManagers"
#define INTERFACES_KEY L"System\\CurrentControlSet\\Services\\RemoteAccess\\Interfaces"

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
    LIST_OF(struct installed_protocol);
};

struct stored_interface {
    struct key key;
    struct interface_name name;
};

struct stored_interfaces {
    LIST_OF(struct stored_interface);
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
            *LIST_ADD(list) = found;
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

static struct stored_interfaces list_interfaces(void)
{
    struct stored_interfaces list = {0};
    wchar_t number[MAX_PATH];
    wchar_t name[PATH_SIZE];
    HKEY key = NULL;

    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, INTERFACES_KEY, 0, KEY_READ, &key) != NO_ERROR)
        return list;
    for (DWORD i = 0; RegEnumKeyW(key, i, number, COUNT_OF(number)) == NO_ERROR; i++) {
        if (read_string(key, number, L"InterfaceName", name))
            *LIST_ADD(&list) =
                (struct stored_interface){subkey(INTERFACES_KEY, number), interface_name_of(name)};
    }
    RegCloseKey(key);
    return list;
}

/* The entries point into `block`. A missing value is an empty block. */
static bool read_block(const struct block_place *place, struct bytes *block,
                       struct info_entries *entries, struct problem *problem)
{
    DWORD size = 0;
    LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value,
                                  RRF_RT_REG_BINARY, NULL, NULL, &size);

    *block = (struct bytes){0};
    *entries = (struct info_entries){0};
    if (status == ERROR_FILE_NOT_FOUND)
        return true;
    if (status == NO_ERROR) {
        block->at = allocate_zeroed((size_t)size + 1);
        status = RegGetValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value, RRF_RT_REG_BINARY,
                              NULL, block->at, &size);
    }
    if (status != NO_ERROR)
        return fail(problem, "it cannot be read as a REG_BINARY");
    block->count = size;
    return info_block_parse(block, entries, problem);
}

/* One block being read into a configuration. */
struct reading {
    struct config *config;
    enum family family;
    const struct installed_protocols *installed;
    struct interface_name interface; /* empty for the global block */
    struct problem problem;
};

static bool take_preferences(struct reading *reading, const struct info_entry *entry)
{
    const size_t size = info_entry_size(entry);
    uint32_t count = 0;

    if (size >= sizeof count)
        memcpy(&count, entry->data, sizeof count);
    if (sizeof count + (uint64_t)count * sizeof(struct preference) > size)
        return fail(&reading->problem, "its list of preferences is cut short");
    for (size_t i = 0; i < count; i++)
        memcpy(LIST_ADD(&reading->config->stored_preferences[reading->family]),
               &entry->data[sizeof count + i * sizeof(struct preference)],
               sizeof(struct preference));
    return true;
}

static bool take_routes(struct reading *reading, const struct info_entry *entry)
{
    bool faultless = true;

    if (info_entry_size(entry) == 0)
        return true;
    if (reading->family != FAMILY_IPV4 || entry->item_size != sizeof(MIB_IPFORWARDROW))
        return fail(&reading->problem, "its static routes are not IPv4 MIB_IPFORWARDROW records; "
                                       "give them as 'route' lines in a --config file");
    for (size_t i = 0; i < entry->item_count; i++) {
        MIB_IPFORWARDROW row;
        struct static_route route;

        memcpy(&row, &entry->data[i * sizeof row], sizeof row);
        if (static_route_from_row(&row, &route)) {
            route.interface = reading->interface;
            *LIST_ADD(&reading->config->routes) = route;
        } else {
            faultless = fail(&reading->problem, "a static route's mask does not fit its address");
        }
    }
    return faultless;
}

static bool take_protocol(struct reading *reading, const struct info_entry *entry)
{
    const bool is_global = reading->interface.text[0] == '\0';
    const size_t size = entry->item_count > 0 ? entry->item_size : 0;

    if (is_global && find_installed(reading->installed, entry->type) &&
        !config_add_protocol(reading->config, reading->family, entry->type, &reading->problem))
        return false;

    struct protocol_config *protocol =
        config_find_protocol(reading->config, reading->family, entry->type);
    if (protocol && !is_global) {
        struct interface_config *interface = LIST_ADD(&protocol->interfaces);
        interface->name = reading->interface;
        bytes_append(&interface->info, entry->data, size);
    } else if (protocol && protocol->info.count == 0) {
        bytes_append(&protocol->info, entry->data, size);
    }
    return true;
}

static void complain(const struct block_place *place, const struct problem *problem)
{
    const struct narrow key = to_narrow(place->key.path);
    message("rtmhost: HKLM\\%s, %ls: %s", key.text, place->value, problem->text);
}

static void take_block(struct reading *reading, struct block_place place)
{
    struct bytes block;
    struct info_entries entries;

    if (!read_block(&place, &block, &entries, &reading->problem))
        complain(&place, &reading->problem);
    for (size_t i = 0; i < entries.count; i++) {
        const struct info_entry *entry = &entries.at[i];
        bool taken;

        if (entry->type == IP_PROT_PRIORITY_INFO)
            taken = take_preferences(reading, entry);
        else if (entry->type == IP_ROUTE_INFO)
            taken = take_routes(reading, entry);
        else
            taken = take_protocol(reading, entry);
        if (!taken)
            complain(&place, &reading->problem);
    }
    LIST_CLEAR(&entries);
    LIST_CLEAR(&block);
}

void registry_read(struct config *config)
{
    struct stored_interfaces interfaces = list_interfaces();

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct installed_protocols installed = list_installed(family);
        struct reading reading = {.config = config, .family = family, .installed = &installed};

        take_block(&reading, global_place(family));
        for (size_t i = 0; i < interfaces.count; i++) {
            reading.interface = interfaces.at[i].name;
            if (reading.interface.text[0] != '\0')
                take_block(&reading, interface_place(&interfaces.at[i].key, family));
        }
        for (size_t i = 0; i < config->protocols.count; i++) {
            struct protocol_config *protocol = &config->protocols.at[i];
            const struct installed_protocol *found = find_installed(&installed, protocol->id);

            if (protocol->family == family && protocol->dll[0] == L'\0' && found)
                memcpy(protocol->dll, found->dll, sizeof protocol->dll);
        }
        LIST_CLEAR(&installed);
    }
    LIST_CLEAR(&interfaces);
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
                message("rtmhost: %s is installed but not started: --protocol%s %" PRIu32
                        " starts it",
                        dll.text, family == FAMILY_IPV6 ? "6" : "", protocol->id);
        }
        LIST_CLEAR(&installed);
    }
}

/* A new key gets the friendly name: Wine makes the GUID from the index, which may not last. */
static struct key key_for_interface(const struct interface *interface)
{
    struct stored_interfaces stored = list_interfaces();
    struct key key = {{0}};
    wchar_t name[INTERFACE_NAME_SIZE];
    HKEY existing = NULL;

    for (size_t i = 0; i < stored.count; i++) {
        if (interface_is_named(interface, &stored.at[i].name))
            key = stored.at[i].key;
    }
    LIST_CLEAR(&stored);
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

static bool write_entry(const struct block_place *place, struct info_entries *entries,
                        struct info_entry entry, struct problem *problem)
{
    size_t i = 0;

    while (i < entries->count && entries->at[i].type != entry.type)
        i++;
    *(i < entries->count ? &entries->at[i] : LIST_ADD(entries)) = entry;

    struct bytes block = info_block_build(entries);
    const LSTATUS status = RegSetKeyValueW(HKEY_LOCAL_MACHINE, place->key.path, place->value,
                                           REG_BINARY, block.at, (DWORD)block.count);
    const struct narrow reason = error_text((uint32_t)status);
    LIST_CLEAR(&block);
    return status == NO_ERROR || fail(problem, "the registry refused it (%s)", reason.text);
}

bool registry_save(enum family family, uint32_t id, const struct interface *interface,
                   const struct bytes *info, struct problem *problem)
{
    struct block_place place = global_place(family);
    struct bytes block;
    struct info_entries entries;
    bool saved = false;

    if (interface) {
        const struct key key = key_for_interface(interface);
        place = interface_place(&key, family);
    }
    if (read_block(&place, &block, &entries, problem))
        saved = write_entry(&place, &entries,
                            (struct info_entry){id, (uint32_t)info->count, 1, info->at}, problem);
    else
        fail(problem, "the registry's %ls is malformed, and was left as it is", place.value);
    LIST_CLEAR(&entries);
    LIST_CLEAR(&block);
    return saved;
}
