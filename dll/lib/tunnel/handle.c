#include "lib/tunnel/handle.h"

#include <string.h>

#include "lib/tunnel/reader.h"
#include "lib/tunnel/registry.h"
#include "lib/wire/client.h"

struct handle {
    atomic_uint holders;
    struct handle_observer *observer;
    struct wire_connection connection;
    struct reader reader;
    struct os_lock turn; /* to ask, and to close */
    bool is_closed;
    enum tunnel_verb verb; /* of the last question */
    /* The reader fills in these two, and then sets the event. */
    struct tunnel_message item;
    DWORD error;
    HANDLE answered;
};

static const DWORD error_of_status[TUNNEL_STATUS_COUNT] = {
    [TUNNEL_NO_ADAPTER] = ERROR_NOT_FOUND,
    [TUNNEL_GUID_IN_USE] = ERROR_ALREADY_EXISTS,
    [TUNNEL_HAS_SESSION] = ERROR_ALREADY_INITIALIZED,
    [TUNNEL_NAME_IN_USE] = ERROR_DUP_NAME,
    [TUNNEL_NOT_ALLOWED] = ERROR_ACCESS_DENIED,
    [TUNNEL_DRY_RUN] = ERROR_NOT_SUPPORTED,
    [TUNNEL_TOO_MANY] = ERROR_NO_SYSTEM_RESOURCES,
    [TUNNEL_FAILED] = ERROR_GEN_FAILURE,
};

static void read_answers(void *context)
{
    struct handle *handle = context;
    struct handle_observer *observer = handle->observer;
    _Alignas(struct frame) uint8_t bytes[2 * WIRE_MAX_BODY];
    struct inbox inbox = {.bytes = bytes, .capacity = sizeof bytes};

    for (const struct frame *frame; (frame = client_receive_frame(&handle->connection, &inbox,
                                                                  tunnel_check_answer)) != NULL;) {
        if (frame->kind != WIRE_END) {
            memcpy(&handle->item, frame, frame_bytes(frame));
            if (frame->kind == TUNNEL_RENAMED)
                adapter_name_set(handle->item.adapter.guid, handle->item.adapter.alias);
            continue;
        }
        handle->error = error_of_status[frame->code];
        if (!handle->error && handle->verb == TUNNEL_CREATE && observer->created)
            handle->error = observer->created(observer, &handle->item.adapter);
        SetEvent(handle->answered);
    }
    observer->gone(observer);
}

uint32_t handle_ask(struct handle *handle, struct tunnel_message *message)
{
    static const atomic_bool never = false;
    const HANDLE events[] = {handle->answered, handle->reader.thread};
    DWORD error = ERROR_HANDLE_EOF;

    if (!os_lock_acquire_unless_dead(&handle->turn))
        return error;
    handle->verb = message->frame.code;
    if (!handle->is_closed &&
        os_fifo_write(&handle->connection.up, (const uint8_t *)message,
                      (uint32_t)frame_bytes(&message->frame), &never) &&
        WaitForMultipleObjects(ARRAYSIZE(events), events, FALSE, INFINITE) == WAIT_OBJECT_0) {
        error = handle->error;
        *message = handle->item;
    }
    os_lock_release(&handle->turn);
    return error;
}

void handle_hold(struct handle *handle)
{
    handle->holders++;
}

void handle_release(struct handle *handle)
{
    if (--handle->holders == 0)
        os_free(handle);
}

void handle_close(struct handle *handle)
{
    if (!os_lock_acquire_unless_dead(&handle->turn))
        return;
    handle->is_closed = true;
    /* rtm-run removes the link before it closes its end. */
    os_fifo_close(&handle->connection.up);
    reader_join(&handle->reader);
    os_fifo_close(&handle->connection.down);
    CloseHandle(handle->answered);
    os_lock_release(&handle->turn);
    handle_release(handle);
}

static DWORD connect_handle(struct handle *handle, struct wire_search *search)
{
    const enum wire_outcome outcome = client_connect_to(search, WIRE_TUNNEL, &handle->connection);

    if (outcome != WIRE_CONNECTED)
        return outcome == WIRE_NO_RUN ? ERROR_HANDLE_EOF : ERROR_TIMEOUT;
    handle->answered = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (handle->answered && reader_start(&handle->reader, read_answers, handle))
        return 0;
    if (handle->answered)
        CloseHandle(handle->answered);
    wire_disconnect(&handle->connection);
    return ERROR_NOT_ENOUGH_MEMORY;
}

uint32_t handle_open(struct wire_search *search, struct tunnel_message *message,
                     struct handle_observer *observer, struct handle **opened)
{
    struct handle *handle = os_alloc(sizeof *handle);

    if (!handle)
        return ERROR_NOT_ENOUGH_MEMORY;
    handle->holders = 1;
    handle->observer = observer;

    DWORD error = connect_handle(handle, search);

    if (error) {
        os_free(handle);
        return error;
    }
    error = handle_ask(handle, message);
    if (error)
        handle_close(handle);
    else
        *opened = handle;
    return error;
}
