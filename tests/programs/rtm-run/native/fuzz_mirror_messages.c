/*
 * Feeds rtm-run's parsers any bytes: as a table's messages of either version, as knocks, and as a
 * request of rtmctl. The messages go whole to one source of a RIB, and in pieces to another, and a
 * third table imports both. All that is accepted must be sound, and nothing may be left afterwards.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "rtm-run/ipc/feed.h"
#include "rtm-run/ipc/knock.h"
#include "rtm-run/ipc/parser.h"
#include "rtm-run/rib/offer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct options options = {.import = true};
static struct rib rib;
static struct sources sources;
static struct offers offers = {.sources = &sources, .options = &options};

static void check_prefix(uint32_t size, uint32_t length, const uint8_t address[IPV6_BYTES])
{
    assert(size == IPV4_BYTES || size == IPV6_BYTES);
    assert(length <= size * 8);
    for (uint32_t bit = length; bit < IPV6_BYTES * 8; bit++)
        assert(!(address[bit / 8] & 0x80 >> bit % 8));
}

static void check_sound(const struct mirror_message *message)
{
    const struct mirror_head *head = &message->head;

    assert(head->verb >= MIRROR_HELLO && head->verb <= MIRROR_GOODBYE);
    assert(head->path_count <= MIRROR_MAX_PATHS);
    assert((head->path_count > 0) == (head->verb == MIRROR_FORWARD));
    for (uint32_t i = 0; i < head->path_count; i++) {
        const uint32_t size = message->paths[i].gateway_size;

        assert(size == 0 || size == IPV4_BYTES || size == IPV6_BYTES);
    }
    if (head->verb >= MIRROR_FORWARD && head->verb <= MIRROR_WITHDRAW)
        check_prefix(head->address_size, head->length, head->address);
}

static void settle_all(void)
{
    while (sources.next_work == 0)
        sources_work(&sources);
    for (enum queue queue = QUEUE_CHANGES; queue <= QUEUE_REPAIRS; queue++) {
        for (struct entry *entry; (entry = rib_first(&rib, queue)) != NULL;) {
            struct action *wanted = entry->candidates ? entry->candidates->action : NULL;

            assert(strchr(route_text(&entry->prefix, wanted).chars, '/'));
            rib_dequeue(&rib, entry);
            rib_set_installed(&rib, entry, action_keep(wanted));
            rib_collect(&rib, entry);
        }
    }
}

/* Returns how many messages it accepted. */
static size_t offer(struct source *source, uint8_t version, struct unread stream, size_t piece)
{
    struct parser parser = {.version = version};
    size_t accepted = 0;

    for (size_t at = 0; at < stream.size; at += piece) {
        struct unread input = {stream.bytes + at,
                               piece < stream.size - at ? piece : stream.size - at};

        for (const struct mirror_message *message; (message = parser_next(&parser, &input));) {
            check_sound(message);
            offers_apply(&offers, source, message);
            accepted++;
        }
        assert(parser.fault || input.size == 0);
    }
    settle_all();
    return accepted;
}

/* Returns how many routes came down. */
static uint32_t import(struct feed *feed)
{
    static uint8_t bytes[FEED_LEAST_BYTES];
    struct mirror_message message;
    uint32_t routes = 0;

    while (feed_has_more(feed)) {
        const size_t size = feed_fill(feed, bytes, sizeof bytes);

        for (size_t at = 0; at < size; at += mirror_message_size(&message.head)) {
            memcpy(&message.head, bytes + at, sizeof message.head);
            assert(at + mirror_message_size(&message.head) <= size);
            memcpy(&message, bytes + at, mirror_message_size(&message.head));
            check_sound(&message);
            routes += message.head.verb >= MIRROR_FORWARD && message.head.verb < MIRROR_WITHDRAW;
        }
    }
    return routes;
}

static void try_messages(uint8_t version, struct unread stream)
{
    struct source *whole = source_open(&sources, CONTROL_FROM_PROCESS);
    struct source *pieces = source_open(&sources, CONTROL_FROM_PROCESS);
    struct source *reader = source_open(&sources, CONTROL_FROM_PROCESS);
    const size_t accepted = offer(whole, version, stream, stream.size);
    const struct mirror_message greeting = {.head.address_size =
                                                (uint8_t)whole->about.address_size};
    struct feed feed;

    feed_open(&feed, &rib, reader, &greeting);
    assert(offer(pieces, version, stream, 1 + stream.size % 23) == accepted);
    assert(whole->about.routes == pieces->about.routes);
    assert(whole->about.routes == rib.installed_count);
    assert(import(&feed) == 2 * rib.installed_count);
    offers_end_table(&offers, whole, false);
    settle_all();
    assert(pieces->about.routes == rib.installed_count);
    assert(import(&feed) == rib.installed_count);
    offers_end_table(&offers, pieces, false);
    settle_all();
    assert(import(&feed) == 0);
    feed_close(&feed);
    offers_end_table(&offers, reader, false);
    settle_all();
    while (rib_reap(&rib)) {
    }
    assert(rib.entry_count == 0 && sources.table_count == 0);
}

static void try_knocks(struct unread stream)
{
    struct knock_reader reader = {0};

    for (size_t i = 0; i < stream.size; i++) {
        if (!knock_take(&reader, stream.bytes[i]))
            continue;
        assert(strspn(reader.id, "0123456789abcdef") == MIRROR_ID_DIGITS);
        assert(memcmp(reader.id, stream.bytes + i - MIRROR_ID_DIGITS, MIRROR_ID_DIGITS) == 0);
    }
}

static void try_request(struct unread stream)
{
    struct control_request request = {0};
    struct prefix prefix;

    memcpy(&request, stream.bytes, stream.size < sizeof request ? stream.size : sizeof request);
    if (request_check(&request, &prefix))
        check_prefix(address_size(prefix.family), prefix.length, prefix.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct unread stream = {data, size};

    if (!rib.buckets) {
        rib_init(&rib);
        sources_init(&sources, &rib);
    }
    try_messages(1, stream);
    try_messages(2, stream);
    try_knocks(stream);
    try_request(stream);
    return 0;
}
