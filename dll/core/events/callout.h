/*
 * Callouts: the spans in which client code, a callback or a method, runs on behalf of the table.
 * The table is unlocked meanwhile. They are recorded so that whoever ends an entity or a
 * subscription can wait for them.
 */
#ifndef CORE_EVENTS_CALLOUT_H
#define CORE_EVENTS_CALLOUT_H

#include "core/table/entity.h"

/* What a callout is for; or, to wait, which callouts are meant: zero fields then match any. */
struct callout_subject {
    struct entity *entity;
    object_id subscription;
    bool method;
};

/* Lives on the stack of the thread that makes it. */
struct callout {
    struct link link;
    os_thread_id thread;
    struct callout_subject subject;
};

/* These step out of the table and back in. The entity stays pinned in between. */
void callout_begin(struct table *table, struct callout *callout, struct callout_subject subject);
void callout_end(struct table *table, struct callout *callout);

/* Runs the entity's callback. Steps out. True if the callback declined the event. */
bool callout_event(struct table *table, struct entity *entity, enum event_type type,
                   object_handle subject, uintptr_t context);

bool callout_runs_on_this_thread(const struct table *table, struct callout_subject subject);
/* Steps out until other threads have left such callouts. The entity must be pinned. */
void callouts_await(struct table *table, struct callout_subject subject);

#endif
