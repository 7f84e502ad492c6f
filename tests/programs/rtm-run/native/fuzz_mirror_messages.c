/*
 * Feeds rtm-run's checkers any bytes: as a table's messages, as ids of clients, and as a
 * request of rtmctl. The messages go whole to one source of a RIB, and in pieces to another, and a
 * third table imports both. All that is accepted must be sound, and nothing may be left afterwards.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "pieces.h"
#include "rtm-run/ipc/feed.h"
#include "rtm-run/rib/offer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct options options = {.import = true};
static struct task idle; /* stands for the tasks that the RIB wakes */
static struct rib rib;

static void check_prefix(const struct prefix *prefix)
{
    assert(prefix->family < FAMILY_COUNT && prefix->length <= full_length(prefix->family));
    for (uint32_t bit = prefix->length; bit < IPV6_BYTES * 8; bit++)
        assert(!(prefix->bytes[bit / 8] & 0x80 >> bit % 8));
}

static void check_sound(const struct frame *frame)
{
    const struct mirror_route *route = mirror_route_in(frame);

    assert(frame->kind >= MIRROR_ROUTE && frame->kind <= MIRROR_GOODBYE);
    if (!route)
        return;
    assert(route->nexthop_count <= MAX_NEXTHOPS);
    assert((route->nexthop_count > 0) == (frame->code == ROUTE_UNICAST));
    for (uint32_t i = 0; i < route->nexthop_count; i++)
        check_prefix(&route->nexthops[i].gateway);
    check_prefix(&route->prefix);
}

static void settle_all(void)
{
    sources_finish_work(&rib);
    for (enum queue queue = QUEUE_CHANGES; queue <= QUEUE_REPAIRS; queue++) {
        for (struct dest *dest; (dest = rib_first(&rib, queue)) != NULL;) {
            struct nexthops *wanted = dest->routes ? dest->routes->nexthops : NULL;

            assert(strchr(route_text(&dest->prefix, wanted).chars, '/'));
            rib_dequeue(&rib, dest);
            rib_set_installed(&rib, dest, nexthops_keep(wanted));
            rib_collect(&rib, dest);
        }
    }
}

/* Returns how many messages it accepted. */
static size_t offer(struct source *source, enum family family, struct pieces input)
{
    struct mirror_checker checker = {.family = family};
    size_t accepted = 0;

    for (const struct frame *frame; (frame = pieces_next(&input)) && !mirror_check(&checker, frame);
         accepted++) {
        check_sound(frame);
        offers_apply(&rib, source, frame);
    }
    settle_all();
    return accepted;
}

/* Returns how many routes came down. rtm.dll's checker must accept them all. */
static uint32_t import(struct feed *feed, struct mirror_checker *checker)
{
    static _Alignas(struct frame) uint8_t bytes[FEED_LEAST_BYTES];
    uint32_t routes = 0;

    while (feed_has_more(feed)) {
        struct inbox inbox = {.bytes = bytes,
                              .end = (uint32_t)feed_fill(feed, bytes, sizeof bytes)};
        const char *fault = NULL;

        for (const struct frame *frame; (frame = inbox_take(&inbox, &fault)) != NULL;) {
            assert(!mirror_check(checker, frame));
            check_sound(frame);
            routes += frame->kind == MIRROR_ROUTE && frame->code != ROUTE_NONE;
        }
        assert(inbox.start == inbox.end);
    }
    return routes;
}

static void try_messages(enum family family, const uint8_t *data, size_t size)
{
    struct source *whole = source_open(&rib, CONTROL_FROM_PROCESS);
    struct source *pieces = source_open(&rib, CONTROL_FROM_PROCESS);
    struct source *reader = source_open(&rib, CONTROL_FROM_PROCESS);
    const size_t accepted =
        offer(whole, family, (struct pieces){.unread = data, .size = size, .piece = size});
    struct mirror_checker checker = {.family = family, .downwards = true};
    struct feed feed;

    feed_open(&feed, &rib, reader, &(struct greeting){.family = (uint8_t)family}, &idle);
    assert(offer(pieces, family,
                 (struct pieces){.unread = data, .size = size, .piece = 1 + size % 23}) ==
           accepted);
    assert(whole->about.routes == pieces->about.routes);
    assert(whole->about.routes == rib.installed_count);
    assert(import(&feed, &checker) == 2 * rib.installed_count);
    offers_end_table(&rib, whole, false);
    settle_all();
    assert(pieces->about.routes == rib.installed_count);
    assert(import(&feed, &checker) == rib.installed_count);
    offers_end_table(&rib, pieces, false);
    settle_all();
    assert(import(&feed, &checker) == 0);
    feed_close(&feed);
    offers_end_table(&rib, reader, false);
    settle_all();
    while (task_is_awake(&rib.reaper))
        loop_turn();
    assert(rib.dest_count == 0 && rib.table_count == 0);
}

static void try_ids(const uint8_t *data, size_t size)
{
    struct wire_id id = {0};

    for (size_t i = 0; i < size; i++) {
        if (!wire_id_take(&id, data[i]))
            continue;
        assert(strspn(id.text, "0123456789abcdef") == WIRE_ID_DIGITS);
        assert(memcmp(id.text, data + i - WIRE_ID_DIGITS, WIRE_ID_DIGITS) == 0);
    }
}

static void try_request(const uint8_t *data, size_t size)
{
    struct pieces input = {.unread = data, .size = size, .piece = size};

    for (const struct frame *frame; (frame = pieces_next(&input)) != NULL;) {
        const struct greeting *greeting = greeting_in(frame);
        const struct prefix *prefix = frame_body(frame);

        assert(!greeting || greeting->family < FAMILY_COUNT);
        if (!control_check_request(frame) && prefix->family != FAMILY_ANY)
            check_prefix(prefix);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!rib.buckets)
        rib_init(&rib, &options, &idle);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        try_messages(family, data, size);
    try_ids(data, size);
    try_request(data, size);
    return 0;
}
