/* Tracing and watching the events that go to RTMv2's callbacks. No table may be locked here. */
#ifndef RTM_DEBUG_EVENTS_H
#define RTM_DEBUG_EVENTS_H

#include "core/table/entity.h"
#include "rtm/debug/callbacks.h"

void debug_watch_event(struct debug_watch *watch, const struct event *event);
void debug_watch_end_event(struct debug_watch *watch, uint32_t answer);

#endif
