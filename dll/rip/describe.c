/* Writes a line for each setting that was given. */
#include "describe.h"

#include "log.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_WORDS = 8
};

typedef struct {
    char text[sizeof "255.255.255.255/255"];
} Word;

static Word number_word(uint32_t number, const char *unit)
{
    Word word;

    snprintf(word.text, sizeof word.text, "%" PRIu32 "%s", number, unit);
    return word;
}

static void write_line(const Writer *writer, const char *const *words, uint32_t count)
{
    writer->write(writer->context, &(RTM_SETTINGS_LINE){.WordCount = count, .Words = words});
}

static void write_pair(const Writer *writer, const char *name, const char *value)
{
    write_line(writer, (const char *[]){name, value}, 2);
}

static void write_number(const Writer *writer, const char *name, uint32_t number)
{
    const Word word = number_word(number, "");

    if (number != 0)
        write_pair(writer, name, word.text);
}

static void write_time(const Writer *writer, const char *name, uint32_t milliseconds)
{
    const Word word = milliseconds % 1000 == 0 ? number_word(milliseconds / 1000, "s")
                                               : number_word(milliseconds, "ms");

    if (milliseconds != 0)
        write_pair(writer, name, word.text);
}

static void write_sources(const Writer *writer, uint32_t sources)
{
    const char *words[MAX_WORDS] = {"announce"};
    uint32_t count = 1;

    for (uint32_t bit = 0; source_words[bit]; bit++) {
        if (sources & 1U << bit)
            words[count++] = source_words[bit];
    }
    if (sources != 0)
        write_line(writer, words, count);
}

static void write_rule(const Writer *writer, const char *direction, const Rule *rule)
{
    const Word shortest = number_word(rule->shortest, ""), longest = number_word(rule->longest, "");
    const Address address = rule->address;
    Word prefix;
    const char *words[MAX_WORDS] = {"filter", direction, action_words[rule->permit], prefix.text};
    uint32_t count = 4;

    snprintf(prefix.text, sizeof prefix.text, "%u.%u.%u.%u/%u", (uint8_t)(address >> 24),
             (uint8_t)(address >> 16), (uint8_t)(address >> 8), (uint8_t)address, rule->length);
    if (rule->shortest > rule->length) {
        words[count++] = "ge";
        words[count++] = shortest.text;
    }
    if (rule->longest > rule->length) {
        words[count++] = "le";
        words[count++] = longest.text;
    }
    write_line(writer, words, count);
}

static void write_interface(const Writer *writer, const InterfaceSettings *settings)
{
    if (settings->mode != 0)
        write_pair(writer, "mode", mode_words[settings->mode - MODE_ACTIVE]);
    write_number(writer, "cost", settings->cost);
    if (settings->unauthenticated)
        write_pair(writer, "authentication", "none");
    if (password_is_set(&settings->authentication.password))
        write_pair(writer, "password", NULL);
    for (size_t i = 0; i < settings->authentication.key_count; i++) {
        const Key *key = &settings->authentication.keys[i];
        const Word id = number_word(key->id, "");
        const char *words[] = {"key", id.text, algorithm_words[key->algorithm - KEYED_MD5], NULL};

        write_line(writer, words, sizeof words / sizeof *words);
    }
    for (size_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        for (size_t i = 0; i < settings->filters[direction].count; i++)
            write_rule(writer, direction_words[direction], &settings->filters[direction].rules[i]);
    }
}

void describe_settings(const Settings *settings, const Writer *writer)
{
    write_time(writer, "update", settings->update_ms);
    write_time(writer, "timeout", settings->timeout_ms);
    write_time(writer, "garbage", settings->garbage_ms);
    write_time(writer, "trigger", settings->trigger_ms);
    write_sources(writer, settings->sources);
    if (settings->log_level != 0)
        write_pair(writer, "log", log_words[settings->log_level - LOG_ERRORS]);
    write_number(writer, "multipath", settings->paths);
    write_time(writer, "graceful-restart", settings->restart_ms);
    write_interface(writer, &settings->interfaces);
}
