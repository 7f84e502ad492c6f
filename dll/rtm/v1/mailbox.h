/*
 * A client's change messages, and the event that tells of them.
 *
 * Posting cannot fail. A message for which there is no room opens a gap, into which all later ones
 * fall too, until the client has taken those before it and has been told of the loss.
 *
 * Unless the mailbox is emptied first, the event is set after every message, at once or by a timer.
 */
#ifndef RTM_V1_MAILBOX_H
#define RTM_V1_MAILBOX_H

#include "core/events/workers.h"
#include "lib/os/event.h"
#include "rtm/v1/fifo.h"

enum {
    V1_MAX_MESSAGES = 1 << 18,
};

/* What became of a network's best route. `flags` tells which of the two routes are filled in. */
struct v1_message {
    DWORD flags;
    union v1_route current;
    union v1_route previous;
};

/* Ready when zeroed and given an event. Without one it must not be used. */
struct v1_mailbox {
    os_event event;
    struct v1_fifo routes;
    uint32_t message_count;
    bool has_gap;
    uint64_t period;
    uint32_t repeats;      /* messages in that period that found others waiting */
    struct timer reminder; /* armed while a message has yet to set the event */
};

/* Without it the workers do not remind, and a burst of messages is only slower. */
extern const struct timer_job v1_reminder_job;

void v1_mailbox_post(struct table *table, struct v1_mailbox *mailbox,
                     const struct v1_message *message);
/* STATUS_END if it is empty, and STATUS_LIMIT, once, at a gap. */
enum status v1_mailbox_take(struct v1_mailbox *mailbox, struct v1_message *message);
void v1_mailbox_close(struct v1_mailbox *mailbox);

/* Any of the caller's three may be NULL. */
void v1_message_copy_out(const struct v1_family *family, const struct v1_message *message,
                         DWORD *flags, void *current, void *previous);

static inline bool v1_mailbox_is_empty(const struct v1_mailbox *mailbox)
{
    return mailbox->message_count == 0 && !mailbox->has_gap;
}

#endif
