#include "rtm/v1/mailbox.h"

#include "rtm/v1/time_stamp.h"

#define REPEAT_PERIOD (V1_TICKS_PER_SECOND / 10)

enum {
    REPEATS_PER_PERIOD = 64,
    REMINDER_MS = 10,
};

static bool is_within_rate_limit(struct table *table, struct v1_mailbox *mailbox)
{
    const uint64_t period = table_utc_time(table) / REPEAT_PERIOD;

    if (period != mailbox->period) {
        mailbox->period = period;
        mailbox->repeats = 0;
    }
    return mailbox->repeats++ < REPEATS_PER_PERIOD;
}

static void remind(struct table *table, struct timer *reminder)
{
    (void)table;
    os_event_set(CONTAINER_OF(reminder, struct v1_mailbox, reminder)->event);
}

const struct timer_job v1_reminder_job = {.purpose = TIMER_LAYER, .due = remind};

/*
 * The client may have reset the event and left messages waiting, so each one must set it again.
 * That costs as much as a hundred routes: in a burst, one reminder does it for many.
 */
static void set_event_again(struct table *table, struct v1_mailbox *mailbox)
{
    if (!workers_have(table, &v1_reminder_job) || is_within_rate_limit(table, mailbox)) {
        os_event_set(mailbox->event);
    } else if (mailbox->reminder.state == TIMER_IDLE) {
        mailbox->reminder.purpose = TIMER_LAYER;
        workers_arm(table, &mailbox->reminder, REMINDER_MS);
    }
}

static bool store(struct v1_mailbox *mailbox, const struct v1_message *message)
{
    struct v1_fifo *routes = &mailbox->routes;

    if (mailbox->message_count == V1_MAX_MESSAGES || !v1_fifo_reserve(routes, 2))
        return false;
    if (message->flags & RTM_CURRENT_BEST_ROUTE)
        *v1_fifo_push(routes) = (struct v1_item){message->flags, message->current};
    if (message->flags & RTM_PREVIOUS_BEST_ROUTE)
        *v1_fifo_push(routes) = (struct v1_item){message->flags, message->previous};
    mailbox->message_count++;
    return true;
}

void v1_mailbox_post(struct table *table, struct v1_mailbox *mailbox,
                     const struct v1_message *message)
{
    const bool was_empty = v1_mailbox_is_empty(mailbox);

    ASSERT_LOCKED(table);
    if (!mailbox->has_gap && !store(mailbox, message)) {
        mailbox->has_gap = true;
        DEBUG_WARN(
            "an RTMv1 client has %u messages waiting and no room for more: it loses those to come",
            mailbox->message_count);
    }
    if (was_empty)
        os_event_set(mailbox->event);
    else
        set_event_again(table, mailbox);
}

static void retrieve(struct v1_mailbox *mailbox, struct v1_message *message)
{
    const struct v1_item *first = v1_fifo_pop(&mailbox->routes);

    message->flags = first->flags;
    *(first->flags == RTM_ROUTE_DELETED ? &message->previous : &message->current) = first->route;
    if (message->flags == RTM_ROUTE_CHANGED)
        message->previous = v1_fifo_pop(&mailbox->routes)->route;
    mailbox->message_count--;
}

enum status v1_mailbox_take(struct v1_mailbox *mailbox, struct v1_message *message)
{
    enum status status = STATUS_OK;

    if (mailbox->message_count > 0) {
        retrieve(mailbox, message);
    } else {
        status = mailbox->has_gap ? REFUSE(STATUS_LIMIT,
                                           "messages were lost here, for want of room in the queue")
                                  : STATUS_END;
        mailbox->has_gap = false;
    }
    if (v1_mailbox_is_empty(mailbox)) {
        timer_cancel(&mailbox->reminder);
        os_event_reset(mailbox->event);
    }
    return status;
}

void v1_mailbox_close(struct v1_mailbox *mailbox)
{
    timer_cancel(&mailbox->reminder);
    if (mailbox->event)
        os_event_close(mailbox->event);
    v1_fifo_clear(&mailbox->routes);
    *mailbox = (struct v1_mailbox){0};
}

void v1_message_copy_out(const struct v1_family *family, const struct v1_message *message,
                         DWORD *flags, void *current, void *previous)
{
    if (flags)
        *flags = message->flags;
    if (message->flags & RTM_CURRENT_BEST_ROUTE)
        v1_copy_out(family, "CurBestRoute", &message->current, current);
    if (message->flags & RTM_PREVIOUS_BEST_ROUTE)
        v1_copy_out(family, "PrevBestRoute", &message->previous, previous);
}
