/* The fixture's callback, which records each event and then lets the test react to it. */
#ifndef HARNESS_EVENTS_H
#define HARNESS_EVENTS_H

#include "harness/expect.h"

struct event {
    RTM_ENTITY_HANDLE recipient;
    RTM_EVENT_TYPE type;
    void *context1;
    void *context2;
    uintptr_t thread;
    /* A copy of context2, for the two entity events. */
    RTM_ENTITY_INFO entity;
};

/* Gives the callback's return value. With no reaction that is ERROR_NOT_SUPPORTED. */
typedef DWORD reaction(const struct event *event);

DWORD WINAPI record_event(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, void *context1,
                          void *context2);

/* Clears the record and the reactions. No callback may be running. */
void forget_events(void);

/* There is one reaction for each type of event. A NULL recipient stands for every entity. */
void react(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, reaction *handler);
/* A reaction that waits at the gate, then counts itself as done. */
DWORD block_at_gate(const struct event *event);

/* These see the first few hundred events of a test. */
unsigned count_events(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type);
struct event await_event(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, unsigned index);

/* Blocks a change callback of `self` at the gate, so that its later callbacks stay undelivered. */
RTM_NOTIFY_HANDLE stall_callbacks(void);

#endif
