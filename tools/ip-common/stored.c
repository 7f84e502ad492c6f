/* A registry value counts as a route only if parsing it and printing it gives the same text. */
#include "stored.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/net/prefix_text.h"

#define TCPIP_KEY "SYSTEM\\CurrentControlSet\\Services\\Tcpip\\Parameters"
#define WINDOWS_KEY TCPIP_KEY "\\PersistentRoutes"
/* Ours has a subkey for each prefix, so that finding one route does not read all. */
#define OUR_KEY TCPIP_KEY "\\PersistentInterfaceRoutes"

enum {
    TEXT_SIZE = PREFIX_TEXT_SIZE + LINK_NAME_SIZE,
    LONGEST_VALUE_NAME = 16383,
};

/* A route as the registry has it. */
struct value {
    char key[TEXT_SIZE];
    char name[TEXT_SIZE];
    char data[TEXT_SIZE];
};

struct wide_text {
    wchar_t text[TEXT_SIZE];
};

static struct wide_text widen(const char *text)
{
    struct wide_text wide = {{0}};

    (void)to_wide(text, wide.text, TEXT_SIZE);
    return wide;
}

static struct value to_value(const struct stored_route *stored)
{
    const struct ip_route *route = &stored->route;
    const struct prefix_text gateway = address_to_text(&route->gateway);
    struct value value = {WINDOWS_KEY, "", ""};

    if (stored->link_name[0] == '\0') {
        const struct prefix mask = mask_of(&route->prefix);

        text_append(value.name, TEXT_SIZE, "%s,%s,%s,%" PRId32,
                    address_to_text(&route->prefix).text, address_to_text(&mask).text, gateway.text,
                    (int32_t)route->metric);
        return value;
    }
    (void)snprintf(value.key, TEXT_SIZE, OUR_KEY "\\%s", prefix_to_text(&route->prefix).text);
    text_append(value.name, TEXT_SIZE, "%s,%s", gateway.text, stored->link_name);
    text_append(value.data, TEXT_SIZE, "%" PRIu32 ",%d,%d,%" PRIu32 ",%" PRIu32, route->metric,
                route->site_prefix_length, route->publish, route->valid_seconds,
                route->preferred_seconds);
    return value;
}

/* Cuts off the text before the next comma. */
static const char *take_field(char **rest)
{
    char *field = *rest;

    *rest += strcspn(field, ",");
    if (**rest == ',')
        *(*rest)++ = '\0';
    return field;
}

/* Windows writes -1 for a default metric. */
static uint32_t take_number(char **rest)
{
    return (uint32_t)strtoll(take_field(rest), NULL, 10);
}

static bool parse_value(struct value value, struct stored_route *stored)
{
    struct ip_route *route = &stored->route;
    struct problem ignored;
    char *name = value.name;
    char *data = value.data;

    *stored = (struct stored_route){.route = ip_route_to(&(struct prefix){0}, 0)};
    if (strcmp(value.key, WINDOWS_KEY) == 0) {
        const char *destination = take_field(&name);

        if (!prefix_parse_masked(destination, take_field(&name), &route->prefix, &ignored) ||
            !address_parse(take_field(&name), &route->gateway, &ignored))
            return false;
        route->metric = take_number(&name);
        return route->prefix.family == FAMILY_IPV4;
    }
    if (!prefix_parse(&value.key[sizeof OUR_KEY], &route->prefix, &ignored) ||
        !address_parse(take_field(&name), &route->gateway, &ignored))
        return false;
    text_append(stored->link_name, LINK_NAME_SIZE, "%s", name);
    route->metric = take_number(&data);
    route->site_prefix_length = (uint8_t)take_number(&data);
    route->publish = take_number(&data) != 0;
    route->valid_seconds = take_number(&data);
    route->preferred_seconds = take_number(&data);
    return true;
}

static bool same_place(const struct value *a, const struct value *b)
{
    return _stricmp(a->key, b->key) == 0 && _stricmp(a->name, b->name) == 0;
}

static bool from_value(const struct value *value, struct stored_route *stored)
{
    if (!parse_value(*value, stored) || stored->route.gateway.family != stored->route.prefix.family)
        return false;

    const struct value again = to_value(stored);
    return same_place(value, &again) &&
           (again.data[0] == '\0' || strcmp(value->data, again.data) == 0);
}

/* A name or data that is too long is cut, so from_value will refuse it. */
static DWORD read_value(HKEY key, DWORD index, struct value *value)
{
    static wchar_t name[LONGEST_VALUE_NAME + 1];
    wchar_t data[TEXT_SIZE] = L"";
    DWORD name_size = COUNT_OF(name);
    DWORD data_size = sizeof data - sizeof *data;
    const LSTATUS status =
        RegEnumValueW(key, index, name, &name_size, NULL, NULL, (BYTE *)data, &data_size);

    if (status != NO_ERROR && status != ERROR_MORE_DATA)
        return (DWORD)status;
    (void)snprintf(value->name, TEXT_SIZE, "%.*s", TEXT_SIZE - 1, to_narrow(name).text);
    (void)snprintf(value->data, TEXT_SIZE, "%.*s", TEXT_SIZE - 1, to_narrow(data).text);
    return NO_ERROR;
}

/* An absent key gives ERROR_NO_MORE_ITEMS, as an empty one would, and close_key forgives that. */
static DWORD open_key(const char *path, HKEY *key)
{
    const LSTATUS status =
        RegOpenKeyExW(HKEY_LOCAL_MACHINE, widen(path).text, 0, KEY_READ | KEY_SET_VALUE, key);

    if (status != NO_ERROR)
        *key = NULL;
    return status == ERROR_FILE_NOT_FOUND ? ERROR_NO_MORE_ITEMS : (DWORD)status;
}

static DWORD close_key(HKEY key, DWORD status)
{
    if (key)
        RegCloseKey(key);
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

static DWORD read_key(const char *path, const struct prefix *only, malformed_handler *on_malformed,
                      struct stored_routes *routes)
{
    struct value value = {0};
    HKEY key;
    DWORD status = open_key(path, &key);

    text_append(value.key, TEXT_SIZE, "%s", path);
    for (DWORD i = 0; status == NO_ERROR; i++) {
        struct stored_route stored;
        struct problem problem;

        status = read_value(key, i, &value);
        if (status != NO_ERROR)
            break;
        if (from_value(&value, &stored)) {
            if (!only || prefix_equal(&stored.route.prefix, only))
                *ARRAY_ADD(routes) = stored;
        } else if (on_malformed) {
            fail(&problem, "the value '%s' of HKLM\\%s is not a route", value.name, value.key);
            on_malformed(problem.text);
        }
    }
    return close_key(key, status);
}

static DWORD read_our_key(const char *prefix, malformed_handler *on_malformed,
                          struct stored_routes *routes)
{
    char path[TEXT_SIZE] = OUR_KEY "\\";

    text_append(path, sizeof path, "%s", prefix);
    return read_key(path, NULL, on_malformed, routes);
}

static DWORD read_our_keys(malformed_handler *on_malformed, struct stored_routes *routes)
{
    HKEY key;
    DWORD status = open_key(OUR_KEY, &key);

    for (DWORD i = 0; status == NO_ERROR; i++) {
        wchar_t name[TEXT_SIZE];

        status = (DWORD)RegEnumKeyW(key, i, name, COUNT_OF(name));
        if (status == NO_ERROR)
            status = read_our_key(to_narrow(name).text, on_malformed, routes);
    }
    return close_key(key, status);
}

DWORD stored_read(const struct prefix *only, malformed_handler *on_malformed,
                  struct stored_routes *routes)
{
    *routes = (struct stored_routes){0};

    const DWORD status = only ? read_our_key(prefix_to_text(only).text, on_malformed, routes)
                              : read_our_keys(on_malformed, routes);
    if (status != NO_ERROR || (only && only->family != FAMILY_IPV4))
        return status;
    return read_key(WINDOWS_KEY, only, on_malformed, routes);
}

DWORD stored_signal_change(HANDLE event)
{
    static HKEY key; /* the request ends when its key is closed */
    const LSTATUS status = key ? NO_ERROR
                               : RegCreateKeyExW(HKEY_LOCAL_MACHINE, widen(TCPIP_KEY).text, 0, NULL,
                                                 0, KEY_NOTIFY, NULL, &key, NULL);

    if (status != NO_ERROR)
        return (DWORD)status;
    return (DWORD)RegNotifyChangeKeyValue(
        key, TRUE, REG_NOTIFY_CHANGE_NAME | REG_NOTIFY_CHANGE_LAST_SET, event, TRUE);
}

void stored_locate(const struct links *links, struct stored_route *stored)
{
    const struct link *link = link_named(links, stored->link_name);

    if (stored->link_name[0] == '\0')
        stored->route.interface_index = interface_reaching(links, &stored->route.gateway);
    else
        stored->route.interface_index = link ? link->index : 0;
}

struct stored_route stored_form_of(const struct links *links, const struct ip_route *route,
                                   bool by_gateway)
{
    const struct link *link = link_at(links, route->interface_index);
    struct stored_route stored = {.route = *route};

    if (link && !(by_gateway && route->prefix.family == FAMILY_IPV4 &&
                  interface_reaching(links, &route->gateway) == link->index))
        memcpy(stored.link_name, link->name, sizeof stored.link_name);
    return stored;
}

bool stored_same_key(const struct links *links, const struct stored_route *a,
                     const struct stored_route *b)
{
    return prefix_equal(&a->route.prefix, &b->route.prefix) &&
           a->route.interface_index == b->route.interface_index &&
           (a->route.interface_index != 0 || strcmp(a->link_name, b->link_name) == 0) &&
           route_has_gateway(links, &a->route, &b->route.gateway);
}

DWORD stored_erase(const struct stored_route *stored)
{
    if (changes_are_pretended())
        return NO_ERROR;

    const struct value value = to_value(stored);
    DWORD left = 1;
    HKEY key;
    DWORD status = open_key(value.key, &key);

    if (status == NO_ERROR)
        status = (DWORD)RegDeleteValueW(key, widen(value.name).text);
    if (status == NO_ERROR && stored->link_name[0] != '\0')
        RegQueryInfoKeyW(key, NULL, NULL, NULL, NULL, NULL, NULL, &left, NULL, NULL, NULL, NULL);
    if (left == 0)
        RegDeleteKeyW(key, L"");
    return close_key(key, status == ERROR_FILE_NOT_FOUND ? NO_ERROR : status);
}

/* The new value is written before an old one goes, so that an interruption loses no route. */
DWORD stored_keep(const struct links *links, const struct stored_route *stored)
{
    if (changes_are_pretended())
        return NO_ERROR;

    const struct value value = to_value(stored);
    const struct wide_text data = widen(value.data);
    struct stored_routes others;
    DWORD status = stored_read(&stored->route.prefix, NULL, &others);

    if (status == NO_ERROR) {
        status = (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, widen(value.key).text,
                                        widen(value.name).text, REG_SZ, data.text,
                                        (DWORD)((wcslen(data.text) + 1) * sizeof(wchar_t)));
    }
    for (size_t i = 0; status == NO_ERROR && i < others.count; i++) {
        const struct value other = to_value(&others.at[i]);

        stored_locate(links, &others.at[i]);
        if (stored_same_key(links, stored, &others.at[i]) && !same_place(&value, &other))
            status = stored_erase(&others.at[i]);
    }
    free(others.at);
    return status;
}

DWORD stored_create(const struct links *links, const struct stored_route *stored)
{
    DWORD status = ip_route_create(&stored->route);

    if (status != NO_ERROR)
        return status;
    status = stored_keep(links, stored);
    if (status != NO_ERROR)
        ip_route_delete(&stored->route);
    return status;
}
