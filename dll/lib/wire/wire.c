#include "lib/wire/wire.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof WIRE_RELEASE <= sizeof((struct greeting){0}.release), "the release fits");

/* rtm-run looks for this text in a DLL's file. The optimiser cuts the greeting's copy into words.
 */
__attribute__((used)) static const char release_mark[] = WIRE_RELEASE;

bool wire_id_take(struct wire_id *id, uint8_t byte)
{
    if ((byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f')) {
        memmove(id->text, id->text + 1, WIRE_ID_DIGITS - 1);
        id->text[WIRE_ID_DIGITS - 1] = (char)byte;
        id->digits += id->digits < WIRE_ID_DIGITS;
        return false;
    }

    const bool is_complete = byte == '\n' && id->digits == WIRE_ID_DIGITS;

    id->digits = 0;
    return is_complete;
}

struct greeting greeting_for(enum wire_service service)
{
    return (struct greeting){
        .frame = {WIRE_GREETING, 0, sizeof(struct greeting) - sizeof(struct frame)},
        .release = WIRE_RELEASE,
        .service = (uint8_t)service};
}

const struct greeting *greeting_in(const struct frame *frame)
{
    const struct greeting *greeting = (const struct greeting *)frame;
    const struct greeting ours = greeting_for(WIRE_MIRROR);

    if (frame->size != ours.frame.size ||
        memcmp(greeting, &ours, offsetof(struct greeting, service)) != 0)
        return NULL;
    return greeting->service < WIRE_SERVICE_COUNT && greeting->family < FAMILY_COUNT ? greeting
                                                                                     : NULL;
}

uint32_t inbox_make_room(struct inbox *inbox)
{
    inbox->end -= inbox->start;
    memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end);
    inbox->start = 0;
    return inbox->capacity - inbox->end;
}

const struct frame *inbox_take(struct inbox *inbox, const char **fault)
{
    const struct frame *frame = (const void *)(inbox->bytes + inbox->start);
    const uint32_t unread = inbox->end - inbox->start;

    if (unread < sizeof *frame)
        return NULL;
    if (frame->size > WIRE_MAX_BODY || frame->size % sizeof *frame != 0) {
        *fault = "a message of an impossible size";
        return NULL;
    }
    if (unread < frame_bytes(frame))
        return NULL;
    inbox->start += (uint32_t)frame_bytes(frame);
    return frame;
}
