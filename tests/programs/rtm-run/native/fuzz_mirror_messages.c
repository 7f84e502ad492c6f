/*
 * Feeds rtm-run's parser any bytes, whole and in pieces, and enters what it accepts in a RIB.
 * Both ways must accept the same messages, each must be sound, and nothing may be left afterwards.
 */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "rtm-run/parser.h"
#include "rtm-run/rib.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_sound(const struct mirror_message *message)
{
    const struct mirror_head *head = &message->head;

    assert(head->verb >= MIRROR_HELLO && head->verb <= MIRROR_RESYNC_END);
    assert(head->path_count <= MIRROR_MAX_PATHS);
    assert((head->path_count > 0) == (head->verb == MIRROR_FORWARD));
    for (uint32_t i = 0; i < head->path_count; i++) {
        const uint32_t size = message->paths[i].gateway_size;

        assert(size == 0 || size == IPV4_BYTES || size == IPV6_BYTES);
    }
    if (head->verb < MIRROR_FORWARD || head->verb > MIRROR_WITHDRAW)
        return;
    assert(head->address_size == IPV4_BYTES || head->address_size == IPV6_BYTES);
    assert(head->length <= head->address_size * 8);
    for (uint32_t bit = head->length; bit < IPV6_BYTES * 8; bit++)
        assert(!(head->address[bit / 8] & 0x80 >> bit % 8));
}

static void settle_all(struct rib *rib)
{
    for (struct entry *entry; (entry = rib_dequeue(rib)) != NULL;) {
        struct action *wanted = entry->candidates ? entry->candidates->action : NULL;

        assert(strchr(route_text(&entry->prefix, wanted).chars, '/'));
        rib_set_installed(rib, entry, action_keep(wanted));
    }
}

/* Returns how many bytes it accepted. */
static size_t feed(struct rib *rib, struct source *source, struct unread stream, size_t piece)
{
    struct parser parser = {0};
    size_t accepted = 0;

    for (size_t at = 0; at < stream.size; at += piece) {
        struct unread input = {stream.bytes + at,
                               piece < stream.size - at ? piece : stream.size - at};

        for (const struct mirror_message *message; (message = parser_next(&parser, &input));) {
            check_sound(message);
            assert(!memcmp(message, stream.bytes + accepted, mirror_message_size(&message->head)));
            accepted += mirror_message_size(&message->head);
            rib_apply(rib, source, message);
        }
        assert(parser.fault || input.size == 0);
    }
    settle_all(rib);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct unread stream = {data, size};
    struct rib rib = {0};
    struct source whole = {0};
    struct source pieces = {0};
    const size_t accepted = feed(&rib, &whole, stream, size);

    assert(feed(&rib, &pieces, stream, 1 + size % 23) == accepted);
    assert(whole.candidate_count == pieces.candidate_count &&
           whole.candidate_count == rib.entry_count);
    rib_drop_source(&rib, &whole);
    settle_all(&rib);
    assert(pieces.candidate_count == rib.entry_count);
    rib_drop_source(&rib, &pieces);
    settle_all(&rib);
    assert(rib.entry_count == 0);
    rib_free(&rib);
    return 0;
}
