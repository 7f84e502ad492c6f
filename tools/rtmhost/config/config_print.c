/* Prints a configuration for --check. Apart from secrets, the output reads back as a file. */
#include "rtmhost/config/config_file.h"

#include <inttypes.h>
#include <string.h>

#include "common/output.h"
#include "lib/text/wide.h"
#include "rtmhost/config/validate.h"

enum {
    BYTES_PER_LINE = 16
};

static void print_bytes(const char *indent, const struct bytes *info)
{
    for (size_t start = 0; start < info->count; start += BYTES_PER_LINE) {
        char hex[BYTES_PER_LINE * sizeof " ff"] = "";

        for (size_t i = start; i < info->count && i < start + BYTES_PER_LINE; i++)
            text_append(hex, sizeof hex, " %02x", info->at[i]);
        output_format("%sbytes%s", indent, hex);
    }
}

static void RTM_SETTINGS_CALL print_setting(void *context, const RTM_SETTINGS_LINE *setting)
{
    const char *const *indent = context;
    char line[MAX_LINE] = "";

    for (size_t i = 0; i < setting->WordCount; i++) {
        text_append(line, sizeof line, "%s", i == 0 ? *indent : " ");
        if (setting->Words[i])
            setting_word_append(line, sizeof line, setting->Words[i]);
        else
            text_append(line, sizeof line, HIDDEN_WORD);
    }
    output_line(line);
}

/* Only the protocol knows which of its settings are secret, so any byte of raw data may be. */
static void print_data(const char *indent, const struct protocol_config *protocol,
                       const struct data *data, bool shows_bytes)
{
    const RTM_SETTINGS_SCOPE scope = settings_scope(protocol, data);

    if (!data_is_given(data))
        return;
    if (protocol->offer)
        protocol->offer->Describe(&scope, data->block.at, (uint32_t)data->block.count,
                                  print_setting, &indent);
    else if (data->settings.count > 0)
        output_format("%s" HIDDEN_WORD " # the settings from line %" PRIu32, indent, data->line);
    else if (shows_bytes)
        print_bytes(indent, &data->block);
    else
        output_format("%s" HIDDEN_WORD " # %zu byte%s, which --show-bytes prints", indent,
                      data->block.count, data->block.count == 1 ? "" : "s");
}

static void print_protocol(const struct protocol_config *protocol, bool shows_bytes)
{
    const char *keyword = protocol->family == FAMILY_IPV6 ? "protocol6" : "protocol";
    struct narrow dll = to_narrow(protocol->dll);

    /* No file's name has these characters, so none that works is changed. */
    text_make_printable(dll.text);
    for (char *quote = dll.text; (quote = strchr(quote, '"'));)
        *quote = '?';
    if (dll.text[0] != '\0')
        output_format("%s %" PRIu32 " \"%s\"", keyword, protocol->id, dll.text);
    else
        output_format("%s %" PRIu32, keyword, protocol->id);
    print_data("    ", protocol, &protocol->data, shows_bytes);
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        const struct interface_config *interface = &protocol->interfaces.at[i];
        const struct interface_word name = interface_name_to_word(&interface->name);

        if (interface->withheld) {
            output_format("    # interface %s is withheld", name.text);
            continue;
        }
        output_format("    interface %s%s", name.text,
                      interface->origin == ORIGIN_REGISTRY ? " # from the registry" : "");
        print_data("        ", protocol, &interface->data, shows_bytes);
        if (interface->autostatic)
            output_line("        autostatic");
    }
}

static void print_route(const struct static_route *route, size_t paths)
{
    char line[2 * MAX_LINE] = "";

    if (route->blackhole)
        text_append(line, sizeof line, " blackhole");
    for (const struct static_route *path = route; path < route + paths; path++) {
        if (!prefix_is_zero(&path->gateway) || paths > 1)
            text_append(line, sizeof line, " via %s", address_to_text(&path->gateway).text);
        if (path->interface.text[0] != '\0')
            text_append(line, sizeof line, " if %s", interface_name_to_word(&path->interface).text);
    }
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

void config_print(const struct config *config, bool shows_bytes)
{
    if (config->router_id != 0) {
        const struct prefix id = ipv4_address(config->router_id);

        output_format("router-id %s", address_to_text(&id).text);
    }
    for (size_t i = 0; i < config->protocols.count; i++)
        print_protocol(&config->protocols.at[i], shows_bytes);
    for (size_t i = 0; i < config->routes.count; i += path_count(&config->routes, i))
        print_route(&config->routes.at[i], path_count(&config->routes, i));
    print_preferences(&config->stored_preferences[FAMILY_IPV6], " # from the registry, for IPv6");
    print_preferences(&config->stored_preferences[FAMILY_IPV4], " # from the registry, for IPv4");
    print_preferences(&config->preferences, "");
}
