#include "harness/events.h"

#include "harness/suite.h"

enum {
    MAX_RECORDED = 512,
    EVENT_TYPE_COUNT = RTM_CHANGE_NOTIFICATION + 1
};

static struct {
    struct event event;
    atomic_bool complete;
} recorded[MAX_RECORDED];
static atomic_uint begun;

static struct {
    _Atomic(RTM_ENTITY_HANDLE) recipient;
    _Atomic(reaction *) handler;
} reactions[EVENT_TYPE_COUNT];

DWORD WINAPI record_event(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, void *context1,
                          void *context2)
{
    struct event event = {.recipient = recipient,
                          .type = type,
                          .context1 = context1,
                          .context2 = context2,
                          .thread = thread_id()};

    EXPECT((unsigned)type < EVENT_TYPE_COUNT);
    if (type == RTM_ENTITY_REGISTERED || type == RTM_ENTITY_DEREGISTERED)
        event.entity = *(const RTM_ENTITY_INFO *)context2;

    reaction *handler = reactions[type].handler;
    RTM_ENTITY_HANDLE reactor = reactions[type].recipient;
    unsigned index = begun++;
    if (index < MAX_RECORDED) {
        recorded[index].event = event;
        recorded[index].complete = true;
    }
    return handler && (!reactor || reactor == recipient) ? handler(&event) : ERROR_NOT_SUPPORTED;
}

void forget_events(void)
{
    for (size_t i = 0; i < MAX_RECORDED; i++)
        recorded[i].complete = false;
    for (size_t i = 0; i < EVENT_TYPE_COUNT; i++)
        reactions[i].handler = NULL;
    begun = 0;
}

void react(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, reaction *handler)
{
    reactions[type].recipient = recipient;
    reactions[type].handler = handler;
}

DWORD block_at_gate(const struct event *event)
{
    (void)event;
    wait_at_gate();
    stage.done++;
    return ERROR_NOT_SUPPORTED;
}

static const struct event *find_event(const void *recipient, RTM_EVENT_TYPE type, unsigned index)
{
    for (size_t i = 0; i < MAX_RECORDED; i++) {
        const struct event *event = &recorded[i].event;
        if (recorded[i].complete && event->recipient == recipient && event->type == type &&
            index-- == 0)
            return event;
    }
    return NULL;
}

unsigned count_events(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type)
{
    unsigned count = 0;

    while (find_event(recipient, type, count))
        count++;
    return count;
}

struct event await_event(RTM_ENTITY_HANDLE recipient, RTM_EVENT_TYPE type, unsigned index)
{
    const struct event *event = NULL;

    AWAIT((event = find_event(recipient, type, index)) != NULL);
    return *event;
}

RTM_NOTIFY_HANDLE stall_callbacks(void)
{
    RTM_NOTIFY_HANDLE notify = subscribe(MCAST, RTM_CHANGE_TYPE_ALL);

    react(self, RTM_CHANGE_NOTIFICATION, block_at_gate);
    ADD("224.0.0.0/4", .owner = peer, .views = MCAST);
    AWAIT(stage.arrived == 1);
    return notify;
}
