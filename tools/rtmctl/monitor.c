/* rtmctl monitor. Its first line tells a script that no later change will be missed. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "commands.h"
#include "json.h"
#include "print.h"
#include "query.h"

enum {
    US_PER_SECOND = 1000000
};

struct time_text {
    char text[sizeof "9999-12-31T23:59:59.999999Z" + 1];
};

static const char *const events[] = {
    [CONTROL_OFFERED] = "offered",
    [CONTROL_WITHDRAWN] = "withdrawn",
    [CONTROL_SETTLED] = "settled",
    [CONTROL_REMOVED] = "removed",
};

/* Only a change comes with its time. A NULL record stands for the end of the run. */
static uint64_t utc_us_of(const struct control_record *record)
{
    struct timespec now;

    if (record && record->kind == CONTROL_CHANGE)
        return record->change.utc_us;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * US_PER_SECOND + (uint64_t)now.tv_nsec / 1000;
}

/* People get local time, as from `ip -ts monitor`, and scripts get UTC. */
static struct time_text time_text(const struct control_record *record, enum format format)
{
    const uint64_t utc_us = utc_us_of(record);
    const time_t seconds = (time_t)(utc_us / US_PER_SECOND);
    struct time_text result = {""};
    struct tm parts;

    if (format == FORMAT_JSON ? gmtime_r(&seconds, &parts) : localtime_r(&seconds, &parts))
        strftime(result.text, sizeof result.text, "%FT%T", &parts);
    text_append(result.text, sizeof result.text, ".%06" PRIu64 "%s", utc_us % US_PER_SECOND,
                format == FORMAT_JSON ? "Z" : "");
    return result;
}

static void print_change(const struct control_change *change)
{
    printf("%s ", events[change->event]);
    if (change->event == CONTROL_REMOVED) {
        fputs(prefix_to_text(&change->route.prefix).text, stdout);
        return;
    }
    print_route(&change->route);
    if (change->route.state != 0) {
        fputs(": ", stdout);
        print_state(&change->route);
    }
}

static void print_line(const struct control_record *record)
{
    printf("[%s] ", time_text(record, FORMAT_PLAIN).text);
    if (!record)
        fputs("the run has ended", stdout);
    else if (record->kind == CONTROL_RUN)
        printf("monitoring rtm-run[%u]", record->run.pid);
    else if (record->kind == WIRE_LOST)
        printf("lost %" PRIu32 " changes, which were not read in time", record->lost);
    else
        print_change(&record->change);
}

static void print_object(const struct control_record *record)
{
    json_object *object = new_object();

    put_text(object, "time", time_text(record, FORMAT_JSON).text);
    if (!record) {
        put_text(object, "event", "end");
    } else if (record->kind == CONTROL_RUN) {
        put_text(object, "event", "start");
        put_number(object, "pid", record->run.pid);
    } else if (record->kind == WIRE_LOST) {
        put_text(object, "event", "lost");
        put_number(object, "count", record->lost);
    } else {
        const struct control_change *change = &record->change;

        put_text(object, "event", events[change->event]);
        put_text(object, "dst", prefix_to_text(&change->route.prefix).text);
        put(object, "route", change->event == CONTROL_REMOVED ? NULL : route_json(&change->route));
    }
    print_json(object);
}

void command_monitor(enum format format)
{
    const struct control_record *record;
    struct query query;

    query_open(&query, CONTROL_MONITOR, NULL);
    do {
        record = query_next(&query);
        if (format == FORMAT_JSON)
            print_object(record);
        else
            print_line(record);
        putchar('\n');
    } while (record);
    query_close(&query);
}
