/* Prints a configuration for --check. What it prints can be read back as a file. */
#include "config_print.h"

#include <inttypes.h>

#include "../common/output.h"
#include "../common/wide.h"
#include "addresses.h"

enum {
    BYTES_PER_LINE = 16
};

static void print_info(const char *indent, const struct bytes *info)
{
    for (size_t start = 0; start < info->count; start += BYTES_PER_LINE) {
        char hex[BYTES_PER_LINE * sizeof " ff"] = "";

        for (size_t i = start; i < info->count && i < start + BYTES_PER_LINE; i++)
            text_append(hex, sizeof hex, " %02x", info->at[i]);
        output_format("%sbytes%s", indent, hex);
    }
}

static void print_protocol(const struct protocol_config *protocol)
{
    const char *keyword = protocol->family == FAMILY_IPV6 ? "protocol6" : "protocol";

    if (protocol->dll[0] != L'\0')
        output_format("%s %" PRIu32 " \"%s\"", keyword, protocol->id,
                      to_narrow(protocol->dll).text);
    else
        output_format("%s %" PRIu32, keyword, protocol->id);
    print_info("    ", &protocol->info);
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        const struct interface_config *interface = &protocol->interfaces.at[i];

        output_format("    interface %s%s", interface->name.text,
                      interface->origin == ORIGIN_REGISTRY ? " # from the registry" : "");
        print_info("        ", &interface->info);
        if (interface->autostatic)
            output_line("        autostatic");
    }
}

static void print_route(const struct static_route *route)
{
    char line[MAX_LINE] = "";

    if (route->blackhole)
        text_append(line, sizeof line, " blackhole");
    if (!is_unspecified(&route->gateway))
        text_append(line, sizeof line, " via %s", address_to_text(&route->gateway).text);
    if (route->interface.text[0] != '\0')
        text_append(line, sizeof line, " if %s", route->interface.text);
    text_append(line, sizeof line, " metric %" PRIu32, route->metric);
    if (route->has_preference)
        text_append(line, sizeof line, " preference %" PRIu32, route->preference);
    output_format("route %s%s protocol %" PRIu32, prefix_to_text(&route->dest).text, line,
                  route->protocol);
}

static void print_preferences(const struct preferences *preferences, const char *comment)
{
    for (size_t i = 0; i < preferences->count; i++)
        output_format("preference %" PRIu32 " %" PRIu32 "%s", preferences->at[i].protocol,
                      preferences->at[i].value, comment);
}

void config_print(const struct config *config)
{
    if (config->router_id != 0) {
        const struct prefix id = ipv4_address(config->router_id);

        output_format("router-id %s", address_to_text(&id).text);
    }
    for (size_t i = 0; i < config->protocols.count; i++)
        print_protocol(&config->protocols.at[i]);
    for (size_t i = 0; i < config->routes.count; i++)
        print_route(&config->routes.at[i]);
    print_preferences(&config->stored_preferences[FAMILY_IPV6], " # from the registry, for IPv6");
    print_preferences(&config->stored_preferences[FAMILY_IPV4], " # from the registry, for IPv4");
    print_preferences(&config->preferences, "");
}
