#include "rtm/debug/events.h"

#include "rtm/debug/channel.h"
#include "rtm/debug/objects.h"

static const char callback_name[] = "EventCallback";

DEBUG_COLD static void watch_event(struct debug_watch *watch, const struct event *event)
{
    static const char *const types[] = {
        [EVENT_REGISTERED] = "RTM_ENTITY_REGISTERED",
        [EVENT_DEREGISTERED] = "RTM_ENTITY_DEREGISTERED",
        [EVENT_EXPIRED] = "RTM_ROUTE_EXPIRED",
        [EVENT_CHANGE] = "RTM_CHANGE_NOTIFICATION",
    };
    struct table *table = table_lock_by_entity(event->recipient);
    const struct debug_word recipient = debug_handle(table, event->recipient);
    const struct debug_word subject = debug_handle(table, event->subject);

    if (table)
        table_unlock(table);
    debug_log(LOG_CLASS_TRACE, callback_name, "(RtmRegHandle=%s, EventType=%s, Context1=%s)",
              recipient.chars, types[event->type], subject.chars);
    watch->subject = debug_word("the %s callback of %s", types[event->type], recipient.chars);
    debug_watch_start(watch, callback_name);
}

void debug_watch_event(struct debug_watch *watch, const struct event *event)
{
    if (DEBUG_IS_ON())
        watch_event(watch, event);
}

void debug_watch_end_event(struct debug_watch *watch, uint32_t answer)
{
    if (!DEBUG_IS_ON())
        return;
    debug_watch_end(watch);
    debug_log(LOG_CLASS_TRACE, callback_name, "= %s", debug_error(answer).chars);
}
