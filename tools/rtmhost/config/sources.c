/* Reads protocols, their data, static routes and preferences out of info blocks. */
#include "rtmhost/config/sources.h"

#include <inttypes.h>
#include <string.h>

#include <ipinfoid.h>

#include "rtmhost/base/log.h"
#include "rtmhost/config/config.h"
#include "rtmhost/config/installed.h"

static struct stored_block block_copy(const struct stored_block *block)
{
    return (struct stored_block){bytes_copy(&block->bytes), block->unreadable};
}

struct stored stored_copy(const struct stored *stored)
{
    struct stored copy = {0};

    for (size_t i = 0; i < stored->interfaces.count; i++)
        ARRAY_ADD(&copy.interfaces)->name = stored->interfaces.at[i].name;
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        copy.global[family] = block_copy(&stored->global[family]);
        copy.client[family] = block_copy(&stored->client[family]);
        for (size_t i = 0; i < stored->interfaces.count; i++)
            copy.interfaces.at[i].blocks[family] =
                block_copy(&stored->interfaces.at[i].blocks[family]);
    }
    return copy;
}

void stored_free(struct stored *stored)
{
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        ARRAY_CLEAR(&stored->global[family].bytes);
        ARRAY_CLEAR(&stored->client[family].bytes);
        for (size_t i = 0; i < stored->interfaces.count; i++)
            ARRAY_CLEAR(&stored->interfaces.at[i].blocks[family].bytes);
    }
    ARRAY_CLEAR(&stored->interfaces);
}

static bool take_preferences(const struct info_entry *entry, struct preferences *preferences,
                             struct problem *problem)
{
    const size_t size = info_entry_size(entry);
    uint32_t count = 0;

    if (size >= sizeof count)
        memcpy(&count, entry->data, sizeof count);
    if (sizeof count + (uint64_t)count * sizeof(struct preference) > size)
        return fail(problem, "its list of preferences is cut short");
    for (size_t i = 0; i < count; i++)
        memcpy(ARRAY_ADD(preferences), &entry->data[sizeof count + i * sizeof(struct preference)],
               sizeof(struct preference));
    return true;
}

static bool take_routes(const struct info_entry *entry, enum family family,
                        const struct interface_name *interface, struct static_routes *routes,
                        struct problem *problem)
{
    bool faultless = true;

    if (family != FAMILY_IPV4 || entry->item_size != sizeof(MIB_IPFORWARDROW))
        return fail(problem, "its static routes are not IPv4 MIB_IPFORWARDROW records; "
                             "give them as 'route' lines in a --config file");
    for (size_t i = 0; i < entry->item_count; i++) {
        MIB_IPFORWARDROW row;
        struct static_route route;

        memcpy(&row, &entry->data[i * sizeof row], sizeof row);
        if (static_route_from_row(&row, &route)) {
            route.interface = *interface;
            *ARRAY_ADD(routes) = route;
        } else {
            faultless = fail(problem, "a static route's mask does not fit its address");
        }
    }
    return faultless;
}

static bool take_manager_entry(struct config *config, enum family family,
                               const struct interface_name *interface,
                               const struct info_entry *entry, struct problem *problem)
{
    if (info_entry_size(entry) == 0)
        return true;
    if (entry->type == IP_PROT_PRIORITY_INFO)
        return take_preferences(entry, &config->stored_preferences[family], problem);
    return entry->type != IP_ROUTE_INFO ||
           take_routes(entry, family, interface, &config->routes, problem);
}

bool stored_check_manager_entry(enum family family, const struct info_entry *entry,
                                struct problem *problem)
{
    struct config scratch = {0};
    const bool usable =
        take_manager_entry(&scratch, family, &(struct interface_name){{0}}, entry, problem);

    config_free(&scratch);
    return usable;
}

static const char *family_name(enum family family)
{
    return family == FAMILY_IPV4 ? "IPv4" : "IPv6";
}

/* `interface` is empty for the global block. */
static void take_manager_entries(struct config *config, enum family family,
                                 const struct interface_name *interface, const struct bytes *block)
{
    struct info_entries entries = info_block_entries(block);
    struct problem problem;

    for (size_t i = 0; i < entries.count; i++) {
        if (!take_manager_entry(config, family, interface, &entries.at[i], &problem))
            log_error("the registry's %s %s%s: %s", family_name(family),
                      interface->text[0] != '\0' ? "InterfaceInfo of " : "GlobalInfo",
                      interface->text, problem.text);
    }
    ARRAY_CLEAR(&entries);
}

void stored_retake_manager_entries(struct config *config)
{
    const struct stored *stored = &config->stored;

    config->routes.count = config->file_route_count;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        ARRAY_CLEAR(&config->stored_preferences[family]);
        take_manager_entries(config, family, &(struct interface_name){{0}},
                             &stored->global[family].bytes);
        for (size_t i = 0; i < stored->interfaces.count; i++)
            take_manager_entries(config, family, &stored->interfaces.at[i].name,
                                 &stored->interfaces.at[i].blocks[family].bytes);
    }
}

void stored_take_interfaces(const struct stored *stored, struct protocol_config *protocol)
{
    for (size_t i = 0; i < stored->interfaces.count; i++) {
        const struct stored_interface *interface = &stored->interfaces.at[i];
        const struct stored_block *block = &interface->blocks[protocol->family];
        struct info_entries entries = info_block_entries(&block->bytes);

        /* What could not be read may have been a password, or an order to keep off the link. */
        if (block->unreadable)
            *ARRAY_ADD(&protocol->interfaces) =
                (struct interface_config){.name = interface->name, .withheld = true};
        for (size_t j = 0; j < entries.count; j++) {
            if (entries.at[j].type == protocol->id)
                *ARRAY_ADD(&protocol->interfaces) = (struct interface_config){
                    .name = interface->name, .data.block = info_entry_data(&entries.at[j])};
        }
        ARRAY_CLEAR(&entries);
    }
}

static void take_protocol(struct config *config, enum family family, const struct info_entry *entry)
{
    struct protocol_config *protocol = config_find_protocol(config, family, entry->type);
    wchar_t dll[PATH_SIZE];
    struct problem problem;

    if (!protocol && !registry_find_installed(family, entry->type, dll)) {
        log_warning("the registry's %s GlobalInfo has an entry for protocol %" PRIu32
                    ", which is not installed",
                    family_name(family), entry->type);
        return;
    }
    protocol = config_add_protocol(config, family, entry->type, &problem);
    if (!protocol)
        log_error("the registry's %s GlobalInfo: %s", family_name(family), problem.text);
    else if (!data_is_given(&protocol->data))
        protocol->data.block = info_entry_data(entry);
}

bool stored_take_all(struct config *config)
{
    bool complete = true;

    stored_retake_manager_entries(config);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct info_entries entries = info_block_entries(&config->stored.global[family].bytes);

        for (size_t i = 0; i < entries.count; i++) {
            if (!is_manager_type(entries.at[i].type))
                take_protocol(config, family, &entries.at[i]);
        }
        ARRAY_CLEAR(&entries);
    }
    for (size_t i = 0; i < config->protocols.count; i++) {
        struct protocol_config *protocol = &config->protocols.at[i];

        protocol->is_installed = protocol->dll[0] == L'\0';
        if (protocol->is_installed)
            registry_find_installed(protocol->family, protocol->id, protocol->dll);
        stored_take_interfaces(&config->stored, protocol);
        if (config->stored.global[protocol->family].unreadable && !data_is_given(&protocol->data)) {
            log_error("%s: its data may be in the GlobalInfo that cannot be read: mend or delete "
                      "that value, or give the data in a --config file",
                      protocol_title(protocol).text);
            complete = false;
        }
    }
    return complete;
}
