/* A protocol's thread, which acts on the router's requests and on the protocol's messages. */
#include "rtmhost/proto/thread.h"

#include <inttypes.h>

#include "lib/os/win32_thread.h"
#include "rtmhost/config/sources.h"
#include "rtmhost/proto/bindings.h"
#include "rtmhost/proto/support.h"
#include "rtmhost/routes/own_routes.h"

enum {
    LOOK_MILLISECONDS = 100, /* between a waiter's looks at the call under way */
    MESSAGES_PER_TURN = 256, /* so that an endless queue cannot starve the requests */
    MESSAGE_ROOM = 512,
};

/* All that the router has asked for since the thread last looked. */
struct request {
    uint64_t number;
    enum target target;
    struct state state; /* zero if there is no new one */
    bool reloaded;
    bool wants_info;
    uint32_t interface_index;
};

struct thread {
    HANDLE wake;
    SRWLOCK lock; /* guards the rest */
    CONDITION_VARIABLE progress;
    struct request request;
    uint64_t done;     /* the number of the last request carried out; UINT64_MAX after the end */
    uint64_t followed; /* the number of the last request that left the protocol live */
    uint64_t due;      /* the number of the request that last changed the protocol's settings */
    DWORD info_status;
    struct bytes info;
};

static void save(struct protocol *protocol, const struct interface *interface)
{
    struct bytes info = {0};
    struct problem problem;
    const DWORD status = protocol_get_info(protocol, interface, &info);

    if (status == ERROR_CALL_NOT_IMPLEMENTED)
        protocol_say(protocol, LOG_ERROR, "it asked for its data to be saved, but has no %s",
                     interface ? "GetInterfaceInfo" : "GetGlobalInfo");
    else if (status != NO_ERROR)
        return;
    else if (!config_store_data(protocol->family, protocol->id, interface, &info, &problem))
        protocol_say(protocol, LOG_ERROR, "cannot save its data: %s", problem.text);
    else
        protocol_say(protocol, LOG_INFO, "saved its %s data in the registry",
                     interface ? interface->name.text : "global");
    ARRAY_CLEAR(&info);
}

static const struct interface *interface_in_message(const struct protocol *protocol, uint32_t index)
{
    if (bindings_include(protocol, index))
        return interfaces_find(protocol->state.interfaces, index);
    protocol_say(protocol, LOG_WARNING,
                 "it sent a message about interface %" PRIu32 ", which it does not have", index);
    return NULL;
}

static void finish_update(const struct protocol *protocol, const UPDATE_COMPLETE_MESSAGE *update)
{
    const struct interface *interface = interface_in_message(protocol, update->InterfaceIndex);

    if (!interface || update->UpdateType == DEMAND_UPDATE_SERVICES ||
        protocol_check(protocol, update->UpdateStatus, "the autostatic update",
                       interface->name.text) != NO_ERROR)
        return;
    if (own_routes_make_autostatic(protocol->family, protocol->id, interface->index))
        protocol_say(protocol, LOG_INFO, "its routes over %s are now autostatic",
                     interface->name.text);
    else
        protocol_say(protocol, LOG_ERROR, "its routes over %s cannot be read",
                     interface->name.text);
}

static void handle_message(struct protocol *protocol, ROUTING_PROTOCOL_EVENTS kind,
                           const MESSAGE *body)
{
    const struct interface *interface = NULL;

    switch (kind) {
    case ROUTER_STOPPED:
        if (protocol->phase == PHASE_STOPPING)
            protocol_say(protocol, LOG_INFO, "stopped");
        else
            protocol_say(protocol, LOG_WARNING, "stopped by itself");
        protocol->phase = PHASE_STOPPED;
        break;
    case SAVE_GLOBAL_CONFIG_INFO:
        save(protocol, NULL);
        break;
    case SAVE_INTERFACE_CONFIG_INFO:
        interface = interface_in_message(protocol, body->InterfaceIndex);
        if (interface)
            save(protocol, interface);
        break;
    case UPDATE_COMPLETE:
        finish_update(protocol, &body->UpdateCompleteMessage);
        break;
    default:
        protocol_say(protocol, LOG_WARNING, "it sent a message of the unknown kind %d", (int)kind);
    }
}

/*
 * A protocol queues a message and sets its event to say that it has stopped, that its data should
 * be saved, or that an update is complete.
 */
static void drain_messages(struct protocol *protocol)
{
    for (size_t i = 0; i < MESSAGES_PER_TURN; i++) {
        ROUTING_PROTOCOL_EVENTS kind = (ROUTING_PROTOCOL_EVENTS)-1;
        union {
            uint8_t room[MESSAGE_ROOM];
            MESSAGE body;
        } received = {{0}};

        if (!protocol_is_live(protocol))
            return;

        const DWORD status = WATCHED(&protocol->watch, "GetEventMessage", NULL,
                                     protocol->calls.pfnGetEventMessage(&kind, &received.body));
        if (status == ERROR_NO_MORE_ITEMS ||
            protocol_check(protocol, status, "GetEventMessage", NULL) != NO_ERROR)
            return;
        handle_message(protocol, kind, &received.body);
    }
    SetEvent(protocol->event);
}

/* A protocol never runs on an interface with other data than it was last given. */
static void follow_state(struct protocol *protocol, const struct request *request)
{
    const struct data *data = &protocol->config->data;
    const bool was_refused =
        protocol->refused.copy && info_buffer_is_current(&protocol->refused, data);

    if (was_refused && !request->reloaded)
        return;

    const DWORD status = protocol_set_info(protocol, NULL, &protocol->info, data);
    if (status == NO_ERROR) {
        info_buffer_free(&protocol->refused);
        bindings_update(protocol, request->reloaded);
        return;
    }
    if (!was_refused)
        protocol->refusal = status;
    if (state_is_on_trial(&protocol->state))
        return;
    protocol_say(protocol, LOG_ERROR, "it loses its interfaces until it takes its data");
    info_buffer_replace(&protocol->refused, info_buffer_of(data));
    protocol->incomplete = true;
    bindings_delete_all(protocol);
}

/* The wait is alertable, for I/O that the DLL began on this thread. */
static void stop(struct protocol *protocol)
{
    protocol_stop(protocol);

    const ULONGLONG deadline = GetTickCount64() + STOP_SECONDS * 1000ULL;
    for (ULONGLONG now; protocol->phase == PHASE_STOPPING && (now = GetTickCount64()) < deadline;) {
        if (WaitForSingleObjectEx(protocol->event, (DWORD)(deadline - now), TRUE) == WAIT_OBJECT_0)
            drain_messages(protocol);
    }
    if (protocol->phase == PHASE_STOPPING) {
        protocol_say(protocol, LOG_ERROR, "it did not stop within %d seconds", STOP_SECONDS);
        protocol->failed = true;
        protocol->phase = PHASE_STOPPED;
    }
}

static void wind_down(struct protocol *protocol, enum target target)
{
    if (protocol->phase == PHASE_IDLE)
        protocol->phase = PHASE_STOPPED;

    /* Data that a protocol wants saved can be fetched only while it has its interfaces. */
    if (protocol_is_live(protocol) && WaitForSingleObject(protocol->event, 0) == WAIT_OBJECT_0)
        drain_messages(protocol);
    if (protocol_is_live(protocol))
        bindings_delete_all(protocol);
    if (protocol_is_live(protocol) && target == TARGET_STOPPED)
        stop(protocol);
}

static void advance(struct protocol *protocol, const struct request *request)
{
    if (request->target >= TARGET_STARTED && protocol->phase == PHASE_IDLE)
        protocol_start(protocol, support_functions());
    if (!protocol_is_live(protocol))
        return;
    if (request->target >= TARGET_BOUND)
        follow_state(protocol, request);
    if (request->target >= TARGET_COMPLETE && protocol->phase == PHASE_STARTING)
        protocol_complete_start(protocol);
    if (request->target >= TARGET_RUNNING)
        bindings_ask_for_updates(protocol);
}

static DWORD get_info(struct protocol *protocol, uint32_t index, struct bytes *info)
{
    if (!protocol_is_live(protocol) || (index != 0 && !bindings_include(protocol, index)))
        return ERROR_NOT_FOUND;
    return protocol_get_info(
        protocol, index != 0 ? interfaces_find(protocol->state.interfaces, index) : NULL, info);
}

static void carry_out_request(struct protocol *protocol)
{
    struct thread *thread = protocol->thread;
    struct bytes info = {0};

    AcquireSRWLockExclusive(&thread->lock);
    const struct request request = thread->request;
    thread->request = (struct request){.number = request.number, .target = request.target};
    ReleaseSRWLockExclusive(&thread->lock);

    if (request.state.config) {
        state_release(&protocol->state);
        protocol->state = request.state;
        protocol->config =
            config_find_protocol(request.state.config, protocol->family, protocol->id);
    }
    if (request.target >= TARGET_UNBOUND)
        wind_down(protocol, request.target);
    else
        advance(protocol, &request);

    const DWORD status =
        request.wants_info ? get_info(protocol, request.interface_index, &info) : NO_ERROR;

    AcquireSRWLockExclusive(&thread->lock);
    if (request.wants_info) {
        ARRAY_CLEAR(&thread->info);
        thread->info = info;
        thread->info_status = status;
    }
    thread->done = request.number;
    if (protocol_is_live(protocol))
        thread->followed = request.number;
    ReleaseSRWLockExclusive(&thread->lock);
    WakeAllConditionVariable(&thread->progress);
}

static void end(struct protocol *protocol)
{
    struct thread *thread = protocol->thread;

    state_release(&protocol->state);
    AcquireSRWLockExclusive(&thread->lock);
    thread->done = UINT64_MAX;
    thread->info_status = ERROR_NOT_FOUND;
    state_release(&thread->request.state);
    ReleaseSRWLockExclusive(&thread->lock);
    WakeAllConditionVariable(&thread->progress);
}

static DWORD WINAPI run(void *argument)
{
    struct protocol *protocol = argument;
    const HANDLE events[] = {protocol->thread->wake, protocol->event};

    while (protocol->phase != PHASE_STOPPED) {
        const DWORD count = protocol_is_live(protocol) ? 2 : 1;
        const DWORD result = WaitForMultipleObjectsEx(count, events, FALSE, INFINITE, TRUE);

        if (result == WAIT_OBJECT_0 + 1) {
            drain_messages(protocol);
        } else if (result == WAIT_OBJECT_0) {
            carry_out_request(protocol);
        } else if (result == WAIT_FAILED) { /* the DLL has closed its event */
            WaitForSingleObject(events[0], INFINITE);
            carry_out_request(protocol);
        }
    }
    end(protocol);
    return thread_retire();
}

struct protocol *thread_create(const struct protocol_config *config)
{
    struct protocol *protocol = allocate_zeroed(sizeof *protocol);

    protocol->family = config->family;
    protocol->id = config->id;
    protocol->title = protocol_title(config);
    protocol->watch.title = protocol->title.text;
    protocol->thread = allocate_zeroed(sizeof *protocol->thread);
    protocol->thread->wake = CreateEventW(NULL, FALSE, FALSE, NULL);
    protocol->event = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (!protocol->thread->wake || !protocol->event ||
        !CloseHandle(win32_thread_create(run, protocol))) {
        protocol_say(protocol, LOG_ERROR, "cannot set up its thread and events");
        protocol->failed = true;
        protocol->phase = PHASE_STOPPED;
        end(protocol);
    }
    return protocol;
}

static void unlock_and_wake(struct thread *thread)
{
    thread->request.number++;
    if (thread->done == UINT64_MAX)
        state_release(&thread->request.state);
    ReleaseSRWLockExclusive(&thread->lock);
    SetEvent(thread->wake);
}

void thread_post_state(struct protocol *protocol, bool reloaded)
{
    struct thread *thread = protocol->thread;

    AcquireSRWLockExclusive(&thread->lock);
    state_release(&thread->request.state);
    thread->request.state = state_hold();
    thread->request.reloaded |= reloaded;
    unlock_and_wake(thread);
}

void thread_post_target(struct protocol *protocol, enum target target)
{
    AcquireSRWLockExclusive(&protocol->thread->lock);
    protocol->thread->request.target = target;
    unlock_and_wake(protocol->thread);
}

void thread_note_change(struct protocol *protocol)
{
    struct thread *thread = protocol->thread;

    AcquireSRWLockExclusive(&thread->lock);
    thread->due = thread->request.number + 1;
    unlock_and_wake(thread);
}

bool thread_is_behind(const struct protocol *protocol)
{
    struct thread *thread = protocol->thread;

    AcquireSRWLockShared(&thread->lock);
    const bool is_behind = thread->followed < thread->due;
    ReleaseSRWLockShared(&thread->lock);
    return is_behind;
}

bool thread_await(const struct protocol *protocol, uint32_t seconds)
{
    struct thread *thread = protocol->thread;

    AcquireSRWLockExclusive(&thread->lock);
    const uint64_t awaited = thread->request.number;
    while (thread->done < awaited && !watch_exceeds(&protocol->watch, seconds)) {
        watchdog_note_progress();
        SleepConditionVariableSRW(&thread->progress, &thread->lock, LOOK_MILLISECONDS, 0);
    }

    const bool done = thread->done >= awaited;
    ReleaseSRWLockExclusive(&thread->lock);
    return done;
}

DWORD thread_get_info(struct protocol *protocol, uint32_t interface_index, struct bytes *info)
{
    struct thread *thread = protocol->thread;

    AcquireSRWLockExclusive(&thread->lock);
    thread->request.wants_info = true;
    thread->request.interface_index = interface_index;
    unlock_and_wake(thread);
    if (!thread_await(protocol, BLOCKED_SECONDS))
        return ERROR_TIMEOUT;

    AcquireSRWLockExclusive(&thread->lock);
    const DWORD status = thread->info_status;
    if (status == NO_ERROR)
        bytes_append(info, thread->info.at, thread->info.count);
    ReleaseSRWLockExclusive(&thread->lock);
    return status;
}
