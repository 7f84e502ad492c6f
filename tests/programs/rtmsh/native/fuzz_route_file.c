/*
 * libFuzzer's way into the route-file parser. Besides not crashing, whatever is accepted must print
 * as a line that reads back the same, and addresses must be judged as the C library judges them.
 */
#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <assert.h>
#include <string.h>

#include "rtmsh/formats/route_file.h"

struct memory_source {
    struct byte_source source;
    const uint8_t *bytes;
    size_t size;
    size_t chunk;
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool read_memory(struct byte_source *source, uint8_t *buffer, size_t capacity, size_t *size,
                        struct problem *problem)
{
    struct memory_source *memory = (struct memory_source *)source;

    (void)problem;
    *size = memory->size < memory->chunk ? memory->size : memory->chunk;
    if (*size > capacity)
        *size = capacity;
    memcpy(buffer, memory->bytes, *size);
    memory->bytes += *size;
    memory->size -= *size;
    return true;
}

static void check_report(const char *name, uint32_t line, const char *text)
{
    (void)name;
    assert(line > 0 && text[0] != '\0');
}

static uint32_t interface_named(const char *name)
{
    return strcmp(name, "lan0") == 0 ? 7 : 0;
}

static void check_reads_back(const struct route *route)
{
    const struct route_text line = route_to_text(route);
    struct problem problem;
    struct words words;
    struct route again;

    words_split(line.text, DIALECT_PLAIN, &words);
    const bool parsed = route_parse(&words, 0, &again, NULL, &problem);
    assert(parsed && prefix_equal(&again.prefix, &route->prefix));
    assert(again.discard == route->discard && again.last_path == route->last_path);
    assert(again.given == route->given && route_matches(&again, route));
}

static void check_as_address(const uint8_t *bytes, size_t size)
{
    char word[64] = {0};
    uint8_t expected[IPV6_BYTES] = {0};
    struct problem problem;
    struct prefix address;

    memcpy(word, bytes, size < sizeof word ? size : sizeof word - 1);
    const bool valid = inet_pton(strchr(word, ':') ? AF_INET6 : AF_INET, word, expected) == 1;
    const bool parsed = address_parse(word, &address, &problem);
    assert(parsed == valid);
    assert(!valid || memcmp(address.bytes, expected, sizeof expected) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* Short reads of varying size put the buffer's edge inside characters and line ends. */
    struct memory_source memory = {{read_memory}, bytes, size, 1 + size % 61};
    struct route_file file = {
        .name = "fuzz", .report = check_report, .interface_named = interface_named};
    struct route_line line;

    if (route_file_read(&file, &memory.source)) {
        for (size_t at = 0; route_file_next(&file, &at, &line);)
            check_reads_back(&line.route);
    }
    route_file_free(&file);
    check_as_address(bytes, size);
    return 0;
}
