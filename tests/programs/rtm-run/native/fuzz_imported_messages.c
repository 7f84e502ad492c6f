/* Feeds rtm.dll's inbox any bytes, in pieces. Each group that it accepts must be whole and sound.
 */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "lib/wire/inbox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const uint8_t *unread;
static size_t unread_size;
static size_t piece;

/* In the place of the system's. */
bool os_fifo_read(const struct os_fifo *fifo, uint8_t *bytes, uint32_t *size, uint32_t timeout_ms,
                  const struct os_interrupt *interrupt)
{
    (void)fifo;
    (void)timeout_ms;
    (void)interrupt;
    assert(*size >= piece);
    *size = (uint32_t)(piece < unread_size ? piece : unread_size);
    memcpy(bytes, unread, *size);
    unread += *size;
    unread_size -= *size;
    return *size > 0;
}

/* Gives its size. */
static size_t check_group(const struct wire_group *group, uint32_t address_size,
                          const uint8_t *sent)
{
    size_t size = 0;

    assert(group->count <= MIRROR_MAX_ROUTES);
    for (uint32_t i = 0; i < group->count; i++) {
        const struct mirror_message *message = group->messages[i];

        assert(memcmp(message, sent + size, mirror_message_size(&message->head)) == 0);
        assert(message->rank.following == group->count - 1 - i);
        assert(message->head.length <= address_size * 8);
        assert(message->head.path_count <= MIRROR_MAX_PATHS);
        assert(group->count == 1 || message->head.verb < MIRROR_WITHDRAW);
        for (uint32_t path = 0; path < message->head.path_count; path++)
            assert(message->paths[path].gateway_size <= MIRROR_ADDRESS_BYTES);
        size += mirror_message_size(&message->head);
    }
    return size;
}

/* Gives how many bytes it accepted. */
static size_t read_all(const uint8_t *data, size_t size, uint32_t address_size)
{
    static struct wire_inbox inbox;
    struct wire_group group;
    size_t accepted = 0;

    unread = data;
    unread_size = size;
    wire_inbox_clear(&inbox);
    while (!wire_inbox_take(&inbox, address_size, &group)) {
        accepted += check_group(&group, address_size, data + accepted);
        if (group.count == 0 && wire_inbox_fill(&inbox, NULL, 0, NULL) == WIRE_CLOSED)
            break;
    }
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (uint32_t address_size = 4; address_size <= MIRROR_ADDRESS_BYTES; address_size *= 4) {
        piece = 4096;

        const size_t accepted = read_all(data, size, address_size);

        piece = 1 + size % 23;

        const size_t in_pieces = read_all(data, size, address_size);

        assert(in_pieces == accepted);
    }
    return 0;
}
