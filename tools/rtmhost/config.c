/* Merges the sources of the configuration, and answers questions about the result. */
#include "config.h"

#include <rtmpref.h>
#include <string.h>

#include "addresses.h"
#include "config_file.h"
#include "registry.h"

enum {
    MANAGER_TYPES = 0xFFFF, /* the high word of the manager's own entries in an info block */
};

static const struct {
    const char *name;
    uint32_t id;
} known_protocols[] = {
    {"local", PROTO_IP_LOCAL},
    {"static", PROTO_IP_NT_STATIC},
    {"static-non-dod", PROTO_IP_NT_STATIC_NON_DOD},
    {"autostatic", PROTO_IP_NT_AUTOSTATIC},
    {"netmgmt", PROTO_IP_NETMGMT},
    {"bgp", PROTO_IP_BGP},
    {"ospf", PROTO_IP_OSPF},
    {"rip", PROTO_IP_RIP},
};

bool parse_dword(const char *word, const char *what, uint32_t *value, struct problem *problem)
{
    if (word[0] != '0' || to_lower(word[1]) != 'x')
        return parse_number(word, what, UINT32_MAX, value, problem);

    const size_t digits = strspn(word + 2, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 8 || word[2 + digits] != '\0')
        return fail(problem, "%s needs one to eight hex digits after 0x, not '%.60s'", what, word);
    *value = (uint32_t)strtoul(word, NULL, 16);
    return true;
}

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
    if (!parse_dword(word, "a protocol id", id, problem))
        return false;
    if (*id == 0 || *id == IPRTRMGR_PID || *id >> 16 == MANAGER_TYPES)
        return fail(problem, "the id %s is reserved for the router manager", word);
    return true;
}

bool is_static_protocol(uint32_t id)
{
    return id == PROTO_IP_NT_STATIC || id == PROTO_IP_NT_STATIC_NON_DOD ||
           id == PROTO_IP_NT_AUTOSTATIC || id == PROTO_IP_NETMGMT;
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
    protocol = LIST_ADD(&config->protocols);
    protocol->family = family;
    protocol->id = id;
    return protocol;
}

bool config_for_interface(const struct protocol_config *protocol, const struct interface *interface,
                          struct interface_config *merged)
{
    bool found = false;

    /* The file's entries come first. If it has any, the registry's only supply data. */
    const bool file_chooses =
        protocol->interfaces.count > 0 && protocol->interfaces.at[0].origin != ORIGIN_REGISTRY;

    *merged = (struct interface_config){0};
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        const struct interface_config *entry = &protocol->interfaces.at[i];

        if (entry->origin == ORIGIN_WILDCARD ? interface->type == IF_TYPE_SOFTWARE_LOOPBACK
                                             : !interface_is_named(interface, &entry->name))
            continue;
        found |= entry->origin != ORIGIN_REGISTRY || !file_chooses;
        merged->autostatic |= entry->autostatic;
        if (entry->info.count > 0 && entry->origin >= merged->origin) {
            merged->info = entry->info;
            merged->origin = entry->origin;
        }
    }
    return found;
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

bool config_load(const struct config_sources *sources, struct config *config)
{
    *config = (struct config){0};
    for (size_t i = 0; i < sources->command_line.protocols.count; i++)
        *LIST_ADD(&config->protocols) = sources->command_line.protocols.at[i];
    if (sources->file && !config_file_read(sources->file, config))
        return false;
    registry_read(config);
    return true;
}

void protocol_config_free(struct protocol_config *protocol)
{
    for (size_t i = 0; i < protocol->interfaces.count; i++)
        LIST_CLEAR(&protocol->interfaces.at[i].info);
    LIST_CLEAR(&protocol->interfaces);
    LIST_CLEAR(&protocol->info);
}

void config_free(struct config *config)
{
    for (size_t i = 0; i < config->protocols.count; i++)
        protocol_config_free(&config->protocols.at[i]);
    LIST_CLEAR(&config->protocols);
    LIST_CLEAR(&config->routes);
    LIST_CLEAR(&config->preferences);
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        LIST_CLEAR(&config->stored_preferences[family]);
}
