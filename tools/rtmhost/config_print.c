#include "config_print.h"

#include <stdio.h>

#include "../common/output.h"
#include "addresses.h"
#include "../common/wide.h"

enum {
    BYTES_PER_LINE = 16
};

static void print_up_to(const char *line, char *end)
{
    *end = '\0';
    output_line(line);
}

static void print_info(const char *indent, const struct bytes *info)
{
    for (size_t start = 0; start < info->count; start += BYTES_PER_LINE) {
        char line[128];
        char *out = append_text(append_text(line, indent), "bytes");

        for (size_t i = start; i < info->count && i < start + BYTES_PER_LINE; i++)
            out += snprintf(out, sizeof " ff", " %02x", info->at[i]);
        print_up_to(line, out);
    }
}

static void print_protocol(const struct protocol_config *protocol)
{
    const struct narrow dll = to_narrow(protocol->dll);
    char line[sizeof dll + 64];
    char *out = append_number(
        append_text(line, protocol->family == FAMILY_IPV6 ? "protocol6 " : "protocol "),
        protocol->id);

    if (dll.text[0] != '\0')
        out = append_text(append_text(append_text(out, " \""), dll.text), "\"");
    print_up_to(line, out);
    print_info("    ", &protocol->info);
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        const struct interface_config *interface = &protocol->interfaces.at[i];

        out = append_text(append_text(line, "    interface "), interface->name.text);
        print_up_to(
            line,
            append_text(out, interface->origin == ORIGIN_REGISTRY ? " # from the registry" : ""));
        print_info("        ", &interface->info);
        if (interface->autostatic)
            output_line("        autostatic");
    }
}

static void print_route(const struct static_route *route)
{
    char line[MAX_LINE];
    char *out = append_prefix(append_text(line, "route "), &route->dest);

    if (route->blackhole)
        out = append_text(out, " blackhole");
    if (!is_unspecified(&route->gateway))
        out = append_address(append_text(out, " via "), &route->gateway);
    if (route->interface.text[0] != '\0')
        out = append_text(append_text(out, " if "), route->interface.text);
    out = append_number(append_text(out, " metric "), route->metric);
    if (route->has_preference)
        out = append_number(append_text(out, " preference "), route->preference);
    print_up_to(line, append_number(append_text(out, " protocol "), route->protocol));
}

static void print_preferences(const struct preferences *preferences, const char *comment)
{
    for (size_t i = 0; i < preferences->count; i++) {
        char line[128];
        char *out = append_number(append_text(line, "preference "), preferences->at[i].protocol);

        print_up_to(
            line,
            append_text(append_number(append_text(out, " "), preferences->at[i].value), comment));
    }
}

void config_print(const struct config *config)
{
    if (config->router_id != 0) {
        const struct prefix id = ipv4_address(config->router_id);
        char line[64];

        print_up_to(line, append_address(append_text(line, "router-id "), &id));
    }
    for (size_t i = 0; i < config->protocols.count; i++)
        print_protocol(&config->protocols.at[i]);
    for (size_t i = 0; i < config->routes.count; i++)
        print_route(&config->routes.at[i]);
    print_preferences(&config->stored_preferences[FAMILY_IPV6], " # from the registry, for IPv6");
    print_preferences(&config->stored_preferences[FAMILY_IPV4], " # from the registry, for IPv4");
    print_preferences(&config->preferences, "");
}
