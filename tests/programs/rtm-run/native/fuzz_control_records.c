/*
 * Feeds rtmctl's reader any bytes, as the answer to each command. No part of a record may pass for
 * a whole one, and every route that is accepted must print as one line of valid JSON.
 */
#undef NDEBUG
#include <assert.h>
#include <json-c/json_tokener.h>
#include <stdlib.h>
#include <string.h>

#include "rtmctl/json.h"
#include "rtmctl/print.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_route(const struct control_route *route)
{
    json_object *object = route_json(route);
    const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN);
    json_tokener *tokener = json_tokener_new();

    assert(route->nexthop_count <= MAX_NEXTHOPS);
    assert(strlen(route->reason) < sizeof route->reason);
    assert(strlen(route->source.name) < sizeof route->source.name);
    /* The strict mode would check this, but in json-c 0.18 it refuses all that is not ASCII. */
    for (const char *each = text; *each; each++)
        assert((unsigned char)*each >= ' ');
    json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);

    json_object *parsed = json_tokener_parse_ex(tokener, text, -1);

    assert(json_object_equal(object, parsed));
    json_object_put(parsed);
    json_object_put(object);
    json_tokener_free(tokener);
}

static void check_prefix(const struct control_route *route)
{
    struct problem problem;
    struct prefix parsed;

    assert(prefix_parse(prefix_to_text(&route->prefix).text, &parsed, &problem));
    assert(prefix_equal(&parsed, &route->prefix));
}

static void check_record(const struct control_record *record)
{
    if (record->kind == CONTROL_RUN)
        assert(strlen(record->run.version) < sizeof record->run.version);
    if (record->kind == CONTROL_TABLE)
        json_object_put(source_json(&record->table.source));
    if (record->kind == CONTROL_ROUTE) {
        check_prefix(&record->route);
        check_route(&record->route);
    }
    if (record->kind == CONTROL_CHANGE) {
        check_prefix(&record->change.route);
        if (record->change.event != CONTROL_REMOVED)
            check_route(&record->change.route);
    }
}

static void feed(struct control_reader reader, const uint8_t *data, size_t size)
{
    struct inbox inbox = {.bytes = malloc(size + 1), .end = (uint32_t)size};
    struct control_record record;
    const char *fault = NULL;

    memcpy(inbox.bytes, data, size);
    for (struct inbox hasty = inbox;; hasty = inbox) {
        const struct frame *frame = inbox_take(&inbox, &fault);

        if (!frame || control_read(&reader, frame, &record))
            break;
        assert(inbox.start <= size && !fault);
        check_record(&record);
        hasty.end = inbox.start - 1;
        assert(!inbox_take(&hasty, &fault) && !fault);
    }
    free(inbox.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum control_command command = CONTROL_STATUS; command <= CONTROL_MONITOR; command++) {
        feed((struct control_reader){.command = command}, data, size);
        feed((struct control_reader){.command = command, .has_begun = true}, data, size);
    }
    return 0;
}
