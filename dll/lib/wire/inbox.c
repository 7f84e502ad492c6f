#include "lib/wire/inbox.h"

#include <string.h>

enum {
    IPV4_SIZE = 4,
    SMALLEST_MESSAGE = offsetof(struct mirror_message, paths),
};

static_assert(WIRE_INBOX_BYTES > 2 * MIRROR_MAX_ROUTES * sizeof(struct mirror_message),
              "a part of a group leaves room to read");
static_assert(SMALLEST_MESSAGE % _Alignof(struct mirror_message) == 0, "messages stay aligned");

void wire_inbox_clear(struct wire_inbox *inbox)
{
    inbox->start = 0;
    inbox->end = 0;
    inbox->resyncing = false;
}

enum wire_filling wire_inbox_fill(struct wire_inbox *inbox, const struct os_fifo *down,
                                  uint32_t timeout_ms, const struct os_interrupt *interrupt)
{
    inbox->end -= inbox->start;
    memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end);
    inbox->start = 0;

    /* The last message may be short, and a whole structure must fit where it starts. */
    uint32_t size = WIRE_INBOX_BYTES - (uint32_t)sizeof(struct mirror_message) - inbox->end;

    if (!os_fifo_read(down, inbox->bytes + inbox->end, &size, timeout_ms, interrupt))
        return WIRE_CLOSED;
    inbox->end += size;
    return size > 0 ? WIRE_FILLED : WIRE_SILENT;
}

static bool is_zero_past(const uint8_t address[MIRROR_ADDRESS_BYTES], uint32_t bits)
{
    uint32_t stray = bits % 8 != 0 ? address[bits / 8] & 0xffU >> bits % 8 : 0;

    for (uint32_t i = (bits + 7) / 8; i < MIRROR_ADDRESS_BYTES; i++)
        stray |= address[i];
    return stray == 0;
}

static bool has_no_rank(const struct mirror_message *message)
{
    return memcmp(&message->rank, &(struct mirror_rank){0}, sizeof message->rank) == 0;
}

static bool is_resync(const struct mirror_head *head)
{
    return head->verb == MIRROR_RESYNC_BEGIN || head->verb == MIRROR_RESYNC_END;
}

/* Checks all but the paths, which may not have come yet. */
static const char *check_message(const struct mirror_message *message, uint32_t address_size)
{
    const struct mirror_head *head = &message->head;

    if (head->verb < MIRROR_FORWARD || head->verb > MIRROR_RESYNC_END)
        return "an unknown verb";
    if (head->path_count > MIRROR_MAX_PATHS ||
        (head->path_count > 0) != (head->verb == MIRROR_FORWARD))
        return "a bad number of paths";
    if (head->address_size != (is_resync(head) ? 0 : address_size) ||
        head->length > head->address_size * 8 || !is_zero_past(head->address, head->length))
        return "a bad prefix";
    if (message->rank.flags != 0 || message->rank.following >= MIRROR_MAX_ROUTES ||
        (head->verb >= MIRROR_WITHDRAW && !has_no_rank(message)))
        return "a bad rank";
    return NULL;
}

static bool has_good_paths(const struct mirror_message *message)
{
    for (uint32_t i = 0; i < message->head.path_count; i++) {
        const struct mirror_path *path = &message->paths[i];
        const uint32_t size = path->gateway_size;

        if ((size != 0 && size != IPV4_SIZE && size != MIRROR_ADDRESS_BYTES) ||
            !is_zero_past(path->gateway, size * 8))
            return false;
    }
    return true;
}

static bool continues(const struct mirror_message *previous, const struct mirror_message *message)
{
    return message->head.verb < MIRROR_WITHDRAW &&
           message->rank.following + 1 == previous->rank.following &&
           message->head.length == previous->head.length &&
           memcmp(message->head.address, previous->head.address, MIRROR_ADDRESS_BYTES) == 0;
}

const char *wire_inbox_take(struct wire_inbox *inbox, uint32_t address_size,
                            struct wire_group *group)
{
    const struct mirror_message *message;
    uint32_t at = inbox->start;
    uint32_t count = 0;

    group->count = 0;
    do {
        if (inbox->end - at < SMALLEST_MESSAGE)
            return NULL;
        message = (const struct mirror_message *)(const void *)(inbox->bytes + at);

        const char *fault = check_message(message, address_size);

        if (fault)
            return fault;
        if (count > 0 && !continues(group->messages[count - 1], message))
            return "a broken group of routes";
        at += (uint32_t)mirror_message_size(&message->head);
        if (at > inbox->end)
            return NULL;
        if (!has_good_paths(message))
            return "a bad gateway";
        group->messages[count++] = message;
    } while (message->rank.following > 0);

    if (message->head.verb == MIRROR_RESYNC_END && !inbox->resyncing)
        return "the end of a resync that never began";
    if (is_resync(&message->head))
        inbox->resyncing = message->head.verb == MIRROR_RESYNC_BEGIN;
    inbox->start = at;
    group->count = count;
    return NULL;
}
