/* Reads the registry's info blocks, and takes protocols, data, routes and preferences from them. */
#include "rtmhost/config/sources.h"

#include <inttypes.h>

#include "lib/text/wide.h"
#include "rtmhost/base/log.h"
#include "rtmhost/config/config_file.h"
#include "rtmhost/config/installed.h"

/* `interface` is NULL unless the block is an interface's. */
static void read_blocks(struct config *config, enum block_kind kind,
                        const struct stored_interface *interface)
{
    static const wchar_t *const names[] = {[BLOCK_GLOBAL] = GLOBAL_VALUE,
                                           [BLOCK_CLIENT] = CLIENT_VALUE,
                                           [BLOCK_INTERFACE] = INTERFACE_VALUE};

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct key key = family_key(interface ? &interface->key : NULL, family);
        struct stored_value value;
        const bool unreadable = registry_read_block(&key, names[kind], &value) != NO_ERROR;

        if (unreadable)
            log_error("HKLM\\%s, %ls: %s", to_narrow(key.path).text, names[kind],
                      value.fault ? value.fault : "it cannot be read as a REG_BINARY");
        *ARRAY_ADD(&config->blocks) = (struct stored_block){
            kind, family, interface_name_of(interface ? interface->name : L""), value.data,
            unreadable};
    }
}

static void read_registry(struct config *config)
{
    struct stored_interface interface;

    read_blocks(config, BLOCK_GLOBAL, NULL);
    read_blocks(config, BLOCK_CLIENT, NULL);
    for (DWORD i = 0; registry_interface(i, &interface) == NO_ERROR; i++) {
        if (interface.name[0] != L'\0')
            read_blocks(config, BLOCK_INTERFACE, &interface);
    }
}

/* read_registry puts the global blocks first, in the order of their families. */
static const struct stored_block *global_block(const struct config *config, enum family family)
{
    return &config->blocks.at[family];
}

struct bytes data_of_entry(const struct info_entry *entry)
{
    struct bytes data = {0};

    bytes_append(&data, entry->data, entry->item_count > 0 ? entry->item_size : 0);
    return data;
}

bool config_take_manager_entry(struct config *config, const struct stored_block *stored,
                               const struct info_entry *entry, struct problem *problem)
{
    struct forward_rows rows = {0};
    bool faultless = true;

    if (!entry_read_preferences(entry, &config->stored_preferences[stored->family]))
        return fail(problem, "its list of preferences is cut short");
    if (!entry_read_routes(entry, &rows) || (rows.count > 0 && stored->family != FAMILY_IPV4))
        faultless = fail(problem, "its static routes are not IPv4 MIB_IPFORWARDROW records; "
                                  "give them as 'route' lines in a --config file");
    for (size_t i = 0; stored->family == FAMILY_IPV4 && i < rows.count; i++) {
        struct static_route route;

        if (static_route_from_row(&rows.at[i], &route)) {
            route.interface = stored->name;
            *ARRAY_ADD(&config->routes) = route;
        } else {
            faultless = fail(problem, "a static route's mask does not fit its address");
        }
    }
    ARRAY_CLEAR(&rows);
    return faultless;
}

static const char *family_name(enum family family)
{
    return family == FAMILY_IPV4 ? "IPv4" : "IPv6";
}

void config_take_manager_entries(struct config *config)
{
    struct problem problem;

    config->routes.count = config->file_route_count;
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        ARRAY_CLEAR(&config->stored_preferences[family]);
    for (size_t i = 0; i < config->blocks.count; i++) {
        const struct stored_block *stored = &config->blocks.at[i];

        for (uint32_t j = 0; j < block_entry_count(stored->block); j++) {
            const struct info_entry entry = block_entry(stored->block, j);

            if (stored->kind != BLOCK_CLIENT &&
                !config_take_manager_entry(config, stored, &entry, &problem))
                log_error("the registry's %s %s%s: %s", family_name(stored->family),
                          stored->kind == BLOCK_GLOBAL ? "GlobalInfo" : "InterfaceInfo of ",
                          stored->name.text, problem.text);
        }
    }
}

void config_take_interfaces(const struct config *config, struct protocol_config *protocol)
{
    for (size_t i = 0; i < config->blocks.count; i++) {
        const struct stored_block *stored = &config->blocks.at[i];

        if (stored->kind != BLOCK_INTERFACE || stored->family != protocol->family)
            continue;

        /* What could not be read may have been a password, or an order to keep off the link. */
        if (stored->unreadable)
            *ARRAY_ADD(&protocol->interfaces) =
                (struct interface_config){.name = stored->name, .withheld = true};
        for (uint32_t j = 0; j < block_entry_count(stored->block); j++) {
            const struct info_entry entry = block_entry(stored->block, j);

            if (entry.type == protocol->id)
                *ARRAY_ADD(&protocol->interfaces) = (struct interface_config){
                    .name = stored->name, .data.block = data_of_entry(&entry)};
        }
    }
}

static void take_protocol(struct config *config, enum family family, const struct info_entry *entry)
{
    struct protocol_config *protocol = config_find_protocol(config, family, entry->type);
    wchar_t dll[PATH_SIZE];
    struct problem problem;

    if (!protocol && !installed_find(family, entry->type, dll)) {
        log_warning("the registry's %s GlobalInfo has an entry for protocol %" PRIu32
                    ", which is not installed",
                    family_name(family), entry->type);
        return;
    }
    protocol = config_add_protocol(config, family, entry->type, &problem);
    if (!protocol)
        log_error("the registry's %s GlobalInfo: %s", family_name(family), problem.text);
    else if (!data_is_given(&protocol->data))
        protocol->data.block = data_of_entry(entry);
}

/* Adds the protocols of the global blocks. False if a protocol would lose data of its own. */
static bool take_protocols(struct config *config)
{
    bool complete = true;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const uint8_t *block = global_block(config, family)->block;

        for (uint32_t i = 0; i < block_entry_count(block); i++) {
            const struct info_entry entry = block_entry(block, i);

            if (!is_manager_type(entry.type))
                take_protocol(config, family, &entry);
        }
    }
    for (size_t i = 0; i < config->protocols.count; i++) {
        struct protocol_config *protocol = &config->protocols.at[i];

        protocol->is_installed = protocol->dll[0] == L'\0';
        if (protocol->is_installed)
            installed_find(protocol->family, protocol->id, protocol->dll);
        config_take_interfaces(config, protocol);
        if (global_block(config, protocol->family)->unreadable && !data_is_given(&protocol->data)) {
            log_error("%s: its data may be in the GlobalInfo that cannot be read: mend or delete "
                      "that value, or give the data in a --config file",
                      protocol_title(protocol).text);
            complete = false;
        }
    }
    return complete;
}

struct config *config_load(const struct config_sources *sources)
{
    struct config *config = config_copy(&sources->command_line);

    config->sources = sources;
    if (!sources->file || config_file_read(sources->file, config)) {
        config->file_route_count = config->routes.count;
        read_registry(config);
        config_take_manager_entries(config);
        if (take_protocols(config))
            return config;
    }
    config_free(config);
    return NULL;
}

/* If several keys name the interface, the last is the one that counts. */
static DWORD find_key(const struct interface *interface, struct stored_interface *found)
{
    struct stored_interface stored;
    wchar_t name[INTERFACE_NAME_SIZE] = L"";
    bool exists = false;

    for (DWORD i = 0; registry_interface(i, &stored) == NO_ERROR; i++) {
        const struct interface_name stored_name = interface_name_of(stored.name);

        if (interface_is_named(interface, &stored_name)) {
            *found = stored;
            exists = true;
        }
    }
    to_wide(interface->name.text, name, COUNT_OF(name));
    return exists ? NO_ERROR : registry_add_interface(name, found);
}

bool config_store_data(enum family family, uint32_t id, const struct interface *interface,
                       const struct bytes *data, struct problem *problem)
{
    static SRWLOCK lock = SRWLOCK_INIT; /* protocols share a block, and each has a thread */
    struct stored_interface stored;

    AcquireSRWLockExclusive(&lock);
    DWORD status = interface ? find_key(interface, &stored) : NO_ERROR;
    if (status == NO_ERROR)
        status =
            registry_replace_entry(interface ? &stored.key : NULL, family, id,
                                   &(struct info_entry){id, (uint32_t)data->count, 1, data->at});
    ReleaseSRWLockExclusive(&lock);

    if (status == ERROR_INVALID_DATA)
        return fail(problem, "the registry's %ls is malformed, and was left as it is",
                    interface ? INTERFACE_VALUE : GLOBAL_VALUE);
    return status == NO_ERROR ||
           fail(problem, "the registry refused it (%s)", error_text(status).text);
}
