/* Copies and edits a configuration, and answers questions about it. */
#include "rtmhost/config/config.h"

#include <inttypes.h>
#include <rtmpref.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "lib/text/wide.h"

static const struct {
    const char *name;
    uint32_t id;
} known_protocols[] = {KNOWN_PROTOCOLS("static-non-dod")};

bool parse_protocol_id(const char *word, uint32_t *id, struct problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(known_protocols); i++) {
        if (word_is(word, known_protocols[i].name)) {
            *id = known_protocols[i].id;
            return true;
        }
    }
    if (!is_digit(*word))
        return fail(problem, "'%.60s' is not a protocol id, such as 8, 0x137000e or rip", word);
    if (!parse_number_or_hex(word, "a protocol id", id, problem))
        return false;
    if (*id == 0 || *id == IPRTRMGR_PID || is_manager_type(*id))
        return fail(problem, "the id %s is reserved for the router manager", word);
    return true;
}

bool is_static_protocol(uint32_t id)
{
    return id == PROTO_IP_NT_STATIC || id == PROTO_IP_NT_STATIC_NON_DOD ||
           id == PROTO_IP_NT_AUTOSTATIC || id == PROTO_IP_NETMGMT;
}

size_t path_count(const struct static_routes *routes, size_t first)
{
    size_t count = 1;

    while (first + count < routes->count && routes->at[first + count].continues)
        count++;
    return count;
}

bool static_route_from_row(const MIB_IPFORWARDROW *row, struct static_route *route)
{
    *route = (struct static_route){
        .gateway =
            ipv4_address(row->dwForwardType == MIB_IPROUTE_TYPE_DIRECT ? 0 : row->dwForwardNextHop),
        .protocol =
            is_static_protocol(row->dwForwardProto) ? row->dwForwardProto : PROTO_IP_NT_STATIC,
        .metric = row->dwForwardMetric1,
    };
    return ipv4_network(row->dwForwardDest, row->dwForwardMask, &route->dest);
}

struct protocol_config *config_find_protocol(const struct config *config, enum family family,
                                             uint32_t id)
{
    for (size_t i = 0; i < config->protocols.count; i++) {
        if (config->protocols.at[i].family == family && config->protocols.at[i].id == id)
            return &config->protocols.at[i];
    }
    return NULL;
}

struct protocol_config *config_add_protocol(struct config *config, enum family family, uint32_t id,
                                            struct problem *problem)
{
    struct protocol_config *protocol = config_find_protocol(config, family, id);

    if (protocol)
        return protocol;
    if (config->protocols.count == MAX_PROTOCOLS) {
        fail(problem, "there are more than %d protocols", MAX_PROTOCOLS);
        return NULL;
    }
    protocol = ARRAY_ADD(&config->protocols);
    protocol->family = family;
    protocol->id = id;
    return protocol;
}

void config_remove_protocol(struct config *config, enum family family, uint32_t id)
{
    struct protocol_config *protocol = config_find_protocol(config, family, id);

    if (protocol) {
        const size_t after = --config->protocols.count - (size_t)(protocol - config->protocols.at);

        protocol_config_free(protocol);
        memmove(protocol, protocol + 1, after * sizeof *protocol);
    }
}

bool config_for_interface(const struct protocol_config *protocol, const struct interface *interface,
                          struct interface_config *merged)
{
    bool found = false;

    /* The file's entries come first. If it has any, the registry's only supply data. */
    const struct interface_config *entries = protocol->interfaces.at;
    const bool file_chooses =
        protocol->interfaces.count > 0 &&
        (entries->origin == ORIGIN_FILE || entries->origin == ORIGIN_WILDCARD);

    *merged = (struct interface_config){0};
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        const struct interface_config *entry = &entries[i];

        if (entry->origin == ORIGIN_WILDCARD ? interface->type == IF_TYPE_SOFTWARE_LOOPBACK
                                             : !interface_is_named(interface, &entry->name))
            continue;
        found |= entry->origin != ORIGIN_REGISTRY || !file_chooses;
        merged->autostatic |= entry->autostatic;
        if ((entry->withheld || data_is_given(&entry->data)) && entry->origin >= merged->origin) {
            merged->data = entry->data;
            merged->withheld = entry->withheld;
            merged->origin = entry->origin;
        }
    }
    return found && !merged->withheld;
}

static bool find_last(const struct preferences *preferences, uint32_t protocol, uint32_t *value)
{
    for (size_t i = preferences->count; i-- > 0;) {
        if (preferences->at[i].protocol == protocol) {
            *value = preferences->at[i].value;
            return true;
        }
    }
    return false;
}

uint32_t config_preference(const struct config *config, enum family family, uint32_t protocol)
{
    uint32_t value = 0;

    if (find_last(&config->preferences, protocol, &value) ||
        find_last(&config->stored_preferences[family], protocol, &value))
        return value;
    return RtmDefaultPreference(protocol);
}

struct protocol_title protocol_title(const struct protocol_config *protocol)
{
    const wchar_t *separator = wcsrchr(protocol->dll, L'\\');
    const struct narrow dll = to_narrow(separator ? separator + 1 : protocol->dll);
    struct protocol_title title;

    (void)snprintf(title.text, sizeof title.text, "protocol%s %" PRIu32 " (%.100s)",
                   protocol->family == FAMILY_IPV6 ? "6" : "", protocol->id,
                   dll.text[0] != '\0' ? dll.text : "no DLL");
    return title;
}

bool protocol_config_equal(const struct protocol_config *a, const struct protocol_config *b)
{
    if (!bytes_equal(&a->data.block, &b->data.block) || a->interfaces.count != b->interfaces.count)
        return false;
    for (size_t i = 0; i < a->interfaces.count; i++) {
        const struct interface_config *first = &a->interfaces.at[i];
        const struct interface_config *second = &b->interfaces.at[i];

        if (strcmp(first->name.text, second->name.text) != 0 || first->origin != second->origin ||
            first->autostatic != second->autostatic || first->withheld != second->withheld ||
            !bytes_equal(&first->data.block, &second->data.block))
            return false;
    }
    return true;
}

struct protocol_config protocol_config_copy(const struct protocol_config *protocol)
{
    struct protocol_config copy = *protocol;

    copy.data = data_copy(&protocol->data);
    ARRAY_COPY(&copy.interfaces, &protocol->interfaces);
    for (size_t i = 0; i < copy.interfaces.count; i++)
        copy.interfaces.at[i].data = data_copy(&protocol->interfaces.at[i].data);
    return copy;
}

void protocol_config_free(struct protocol_config *protocol)
{
    for (size_t i = 0; i < protocol->interfaces.count; i++)
        data_free(&protocol->interfaces.at[i].data);
    ARRAY_CLEAR(&protocol->interfaces);
    data_free(&protocol->data);
}

struct config *config_copy(const struct config *config)
{
    struct config *copy = allocate_zeroed(sizeof *copy);

    copy->sources = config->sources;
    copy->router_id = config->router_id;
    copy->file_route_count = config->file_route_count;
    for (size_t i = 0; i < config->protocols.count; i++)
        *ARRAY_ADD(&copy->protocols) = protocol_config_copy(&config->protocols.at[i]);
    ARRAY_COPY(&copy->routes, &config->routes);
    ARRAY_COPY(&copy->preferences, &config->preferences);
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        ARRAY_COPY(&copy->stored_preferences[family], &config->stored_preferences[family]);
    ARRAY_COPY(&copy->blocks, &config->blocks);
    for (size_t i = 0; i < copy->blocks.count; i++)
        copy->blocks.at[i].block = block_copy(config->blocks.at[i].block);
    return copy;
}

void config_free(struct config *config)
{
    for (size_t i = 0; i < config->protocols.count; i++)
        protocol_config_free(&config->protocols.at[i]);
    ARRAY_CLEAR(&config->protocols);
    ARRAY_CLEAR(&config->routes);
    ARRAY_CLEAR(&config->preferences);
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        ARRAY_CLEAR(&config->stored_preferences[family]);
    for (size_t i = 0; i < config->blocks.count; i++)
        buffer_free(config->blocks.at[i].block);
    ARRAY_CLEAR(&config->blocks);
    free(config);
}
