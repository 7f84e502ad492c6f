/*
 * Feeds rtm-run's parser any bytes, whole and in pieces, and enters what it accepts in a ledger.
 * Both ways must accept the same messages, each must be sound, and nothing may be left afterwards.
 */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "rtm-run/rib.h"
#include "rtm-run/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_sound(const struct mirror_message *message)
{
    const struct mirror_head *head = &message->head;

    assert(head->verb >= MIRROR_HELLO && head->verb <= MIRROR_RESTATED);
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

static void settle_all(struct ledger *ledger)
{
    for (struct entry *entry; (entry = ledger_dequeue(ledger)) != NULL;) {
        struct action *wanted = entry->claims ? entry->claims->action : NULL;

        assert(strchr(route_text(&entry->prefix, wanted).chars, '/'));
        ledger_settle(ledger, entry, action_keep(wanted));
    }
}

/* Returns how many bytes it accepted. */
static size_t feed(struct ledger *ledger, struct source *source, struct unread stream, size_t piece)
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
            ledger_apply(ledger, source, message);
        }
        assert(parser.fault || input.size == 0);
    }
    settle_all(ledger);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct unread stream = {data, size};
    struct ledger ledger = {0};
    struct source whole = {0};
    struct source pieces = {0};
    const size_t accepted = feed(&ledger, &whole, stream, size);

    assert(feed(&ledger, &pieces, stream, 1 + size % 23) == accepted);
    assert(whole.claim_count == pieces.claim_count && whole.claim_count == ledger.entry_count);
    ledger_drop_source(&ledger, &whole);
    settle_all(&ledger);
    assert(pieces.claim_count == ledger.entry_count);
    ledger_drop_source(&ledger, &pieces);
    settle_all(&ledger);
    assert(ledger.entry_count == 0);
    ledger_free(&ledger);
    return 0;
}
