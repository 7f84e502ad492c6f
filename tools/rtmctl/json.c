/* An object of one kind always has the same keys: what is unknown or does not apply is null. */
#include "json.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/array.h"
#include "print.h"

#define PREFIX_KEY "dst"

json_object *new_object(void)
{
    return or_exit(json_object_new_object());
}

json_object *new_array(void)
{
    return or_exit(json_object_new_array());
}

json_object *new_text(const char *text)
{
    return or_exit(json_object_new_string(escaped(text).text));
}

void append(json_object *array, json_object *value)
{
    if (json_object_array_add(array, value) != 0)
        die("out of memory");
}

void put(json_object *object, const char *key, json_object *value)
{
    if (json_object_object_add_ex(
            object, key, value, JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT) != 0)
        die("out of memory");
}

void put_number(json_object *object, const char *key, uint64_t number)
{
    put(object, key, or_exit(json_object_new_uint64(number)));
}

void put_flag(json_object *object, const char *key, bool flag)
{
    put(object, key, or_exit(json_object_new_boolean(flag)));
}

void put_text(json_object *object, const char *key, const char *text)
{
    put(object, key, text && *text ? new_text(text) : NULL);
}

void put_number_if(bool is_known, json_object *object, const char *key, uint32_t number)
{
    if (is_known)
        put_number(object, key, number);
    else
        put(object, key, NULL);
}

json_object *source_json(const struct control_source *source)
{
    static const char *const origins[] = {
        [CONTROL_FROM_PROCESS] = "process",         [CONTROL_FROM_ENDED_PROCESS] = "ended-process",
        [CONTROL_FROM_EARLIER_RUN] = "earlier-run", [CONTROL_FROM_KERNEL] = "kernel",
        [CONTROL_FROM_IP_HELPER] = "ip-helper",
    };
    json_object *object = new_object();

    put_text(object, "origin", origins[source->origin]);
    put_text(object, "program", source->name);
    put_number_if(source->pid != 0, object, "pid", source->pid);
    return object;
}

json_object *placement_json(uint32_t table, uint32_t protocol, uint32_t metric)
{
    json_object *object = new_object();

    put_number(object, "table", table);
    put_number(object, "protocol", protocol);
    put_number(object, "metric", metric);
    return object;
}

static json_object *paths_json(const struct control_route *route)
{
    json_object *paths = new_array();

    for (uint32_t i = 0; i < route->nexthop_count; i++) {
        const struct nexthop *path = &route->nexthops[i].nexthop;
        json_object *object = new_object();

        put_text(object, "gateway",
                 nexthop_has_gateway(path) ? address_to_text(&path->gateway).text : NULL);
        put_text(object, "dev", route->nexthops[i].link);
        put_number_if(path->interface_index != 0, object, "ifindex", path->interface_index);
        put_flag(object, "left_out", route->nexthops[i].left_out);
        append(paths, object);
    }
    return paths;
}

/* All but the first key, which is the only one to depend on the prefix. */
static json_object *with_body(json_object *object, const struct control_route *route)
{
    static const char *const types[] = {
        [ROUTE_UNICAST] = "unicast",
        [ROUTE_BLACKHOLE] = "blackhole",
        [ROUTE_UNREACHABLE] = "unreachable",
    };
    static const char *const states[] = {
        [CONTROL_INSTALLED] = "installed", [CONTROL_PENDING] = "pending",
        [CONTROL_BEATEN] = "beaten",       [CONTROL_REFUSED] = "refused",
        [CONTROL_FOREIGN] = "foreign",     [CONTROL_OVERRULED] = "overruled",
    };

    put_text(object, "type", types[route->type]);
    put(object, "nexthops", paths_json(route));
    put(object, "source", source_json(&route->source));
    put_number_if(has_rank(route), object, "protocol", route->protocol);
    put_text(object, "protocol_name", has_rank(route) ? protocol_name(route->protocol) : NULL);
    put_number_if(has_rank(route), object, "preference", route->preference);
    put_number_if(has_rank(route), object, "metric", route->metric);
    put_text(object, "state", is_only_pretended(route) ? "dry-run" : states[route->state]);
    put(object, "beaten_by", route->state == CONTROL_BEATEN ? source_json(&route->winner) : NULL);
    put_text(object, "reason", route->reason);
    put(object, "kernel",
        is_in_kernel(route)
            ? placement_json(route->kernel_table, route->kernel_protocol, route->kernel_metric)
            : NULL);
    return object;
}

json_object *route_json(const struct control_route *route)
{
    json_object *object = new_object();

    put_text(object, PREFIX_KEY, prefix_to_text(&route->prefix).text);
    return with_body(object, route);
}

/* The text lasts as long as the value. */
static const char *text_of(json_object *value)
{
    const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN |
                                                                 JSON_C_TO_STRING_NOSLASHESCAPE);

    if (!text)
        die("out of memory");
    return text;
}

void print_json(json_object *value)
{
    fputs(text_of(value), stdout);
    json_object_put(value);
}

char *route_body_json(const struct control_route *route)
{
    json_object *object = with_body(new_object(), route);
    char *text = or_exit(strdup(text_of(object)));

    json_object_put(object);
    return text;
}

/* No character of a prefix needs an escape. */
void print_route_json(const struct prefix *prefix, const char *body)
{
    fputs("{\"" PREFIX_KEY "\":\"", stdout);
    fputs(prefix_to_text(prefix).text, stdout);
    fputs("\",", stdout);
    fputs(body + strlen("{"), stdout);
}
