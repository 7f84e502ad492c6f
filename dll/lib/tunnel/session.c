#include "lib/tunnel/session.h"

#include <stdio.h>

#include "lib/tunnel/reader.h"
#include "lib/wire/rings.h"

/* In a record's size, while the program has the packet. */
#define HELD UINT32_C(0x80000000)

enum {
    /* At a session's end, a pump that sends nothing for so long is not waited for. */
    ENDING_MS = 1000
};

/* The records of one ring that have been lent to the program lie from `oldest` to `next`. */
struct loans {
    struct os_lock lock;
    uint32_t oldest;
    uint32_t next;
    uint8_t apart[RING_CACHE_LINE]; /* from the other direction's thread */
};

struct session {
    struct loans loans[RING_COUNT];
    struct rings *rings;
    uint32_t capacity;
    atomic_bool is_over;
    struct handle *handle;
    struct os_fifo bells[RING_COUNT]; /* a `file` is 0 until it is open */
    void (*wake)(void *context);
    void *context;
    struct reader reader;
};

struct path {
    char text[OS_MAX_PATH];
};

/* The bell is armed again at once, so each batch wakes the owner even if the ring is not drained.
 */
static void relay_bell(void *context)
{
    struct session *session = context;
    struct ring *ring = &session->rings->at[RING_RECEIVE];
    uint8_t chimes[16];
    uint32_t size;

    do {
        atomic_store(&ring->is_armed, true);
        if (atomic_load(&ring->tail) != atomic_load(&ring->head))
            session->wake(session->context);
        size = sizeof chimes;
    } while (os_fifo_read(&session->bells[RING_RECEIVE], chimes, &size, OS_FOREVER, NULL));
    session->is_over = true;
    session->wake(session->context);
}

static void ring_pump(const struct session *session)
{
    os_fifo_write(&session->bells[RING_SEND], &(const uint8_t){0}, 1, &session->is_over);
}

static struct path path_of(const char *root, const struct tunnel_session *files,
                           enum tunnel_file file)
{
    struct path path;

    snprintf(path.text, sizeof path.text, "%s/proc/%u/fd/%u", root, files->porter,
             files->descriptors[file]);
    return path;
}

static struct rings *map_rings(const struct tunnel_session *files, uint32_t capacity)
{
    HANDLE file =
        CreateFileA(path_of("//?/unix", files, TUNNEL_RINGS).text, GENERIC_READ | GENERIC_WRITE,
                    FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);

    if (file == INVALID_HANDLE_VALUE)
        return NULL;

    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, 0, NULL);
    struct rings *rings =
        mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, rings_bytes(capacity)) : NULL;

    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return rings;
}

static DWORD open_files(struct session *session, const struct tunnel_session *files)
{
    if (!os_fifo_open(path_of("", files, TUNNEL_RECEIVE_BELL).text, OS_FIFO_BLOCKING_READING,
                      &session->bells[RING_RECEIVE]) ||
        !os_fifo_open(path_of("", files, TUNNEL_SEND_BELL).text, OS_FIFO_BLOCKING_WRITING,
                      &session->bells[RING_SEND]))
        return ERROR_OPEN_FAILED;
    session->rings = map_rings(files, session->capacity);
    if (!session->rings || !reader_start(&session->reader, relay_bell, session))
        return ERROR_NOT_ENOUGH_MEMORY;
    ring_pump(session);
    return 0;
}

/* rtm-run kills the pump, which ends the reader. */
static void stop(struct session *session)
{
    struct tunnel_message message = tunnel_question(TUNNEL_STOP);

    handle_ask(session->handle, &message);
    if (session->reader.thread)
        reader_join(&session->reader);
    for (enum ring_direction direction = 0; direction < RING_COUNT; direction++) {
        if (session->bells[direction].file)
            os_fifo_close(&session->bells[direction]);
    }
    if (session->rings)
        UnmapViewOfFile(session->rings);
    handle_release(session->handle);
    os_free(session);
}

uint32_t session_start(struct handle *handle, uint32_t capacity, void (*wake)(void *context),
                       void *context, struct session **started)
{
    struct tunnel_message message = tunnel_question(TUNNEL_START);
    struct session *session = os_alloc(sizeof *session);

    message.capacity = capacity;

    DWORD error = session ? handle_ask(handle, &message) : ERROR_NOT_ENOUGH_MEMORY;

    if (error) {
        os_free(session);
        return error;
    }
    handle_hold(handle);
    *session =
        (struct session){.handle = handle, .capacity = capacity, .wake = wake, .context = context};
    error = open_files(session, &message.session);
    if (error)
        stop(session);
    else
        *started = session;
    return error;
}

void session_end(struct session *session)
{
    const struct ring *ring = &session->rings->at[RING_SEND];
    uint32_t head;

    atomic_store(&session->rings->is_ending, true);
    ring_pump(session);
    do
        head = atomic_load(&ring->head);
    while (!reader_await(&session->reader, ENDING_MS) && head != atomic_load(&ring->head));
    stop(session);
}

/* Unlocks, and gives what the caller returns. */
static uint8_t *refuse(struct loans *loans, DWORD error)
{
    os_lock_release(&loans->lock);
    SetLastError(error);
    return NULL;
}

/* Likewise. */
static uint8_t *lend(struct loans *loans, _Atomic uint32_t *record, uint32_t size)
{
    atomic_store_explicit(record, size | HELD, memory_order_relaxed);
    loans->next += record_bytes(size);
    os_lock_release(&loans->lock);
    return record_packet(record);
}

/* Moves `position` on to the oldest packet that the program still has. */
static void take_back(struct session *session, enum ring_direction direction, const uint8_t *packet,
                      _Atomic uint32_t *position)
{
    struct loans *loans = &session->loans[direction];
    _Atomic uint32_t *record = (_Atomic uint32_t *)(uintptr_t)packet - 1;

    os_lock_acquire(&loans->lock);
    atomic_store_explicit(record, *record & ~HELD, memory_order_relaxed);
    while (loans->oldest != loans->next) {
        const uint32_t size =
            *record_at(session->rings, session->capacity, direction, loans->oldest);

        if (size > RING_MAX_PACKET || record_bytes(size) > loans->next - loans->oldest)
            break;
        loans->oldest += record_bytes(size);
    }
    atomic_store(position, loans->oldest);
    os_lock_release(&loans->lock);
}

uint8_t *session_receive(struct session *session, uint32_t *size)
{
    struct loans *loans = &session->loans[RING_RECEIVE];

    os_lock_acquire(&loans->lock);

    const uint32_t filled = atomic_load(&session->rings->at[RING_RECEIVE].tail) - loans->next;

    if (session->is_over)
        return refuse(loans, ERROR_HANDLE_EOF);
    if (filled == 0)
        return refuse(loans, ERROR_NO_MORE_ITEMS);

    _Atomic uint32_t *record =
        record_at(session->rings, session->capacity, RING_RECEIVE, loans->next);
    const uint32_t found = *record;

    if (found > RING_MAX_PACKET || record_bytes(found) > filled)
        return refuse(loans, ERROR_INVALID_DATA);
    *size = found;
    return lend(loans, record, found);
}

void session_release(struct session *session, const uint8_t *packet)
{
    take_back(session, RING_RECEIVE, packet, &session->rings->at[RING_RECEIVE].head);
}

uint8_t *session_allocate(struct session *session, uint32_t size)
{
    struct loans *loans = &session->loans[RING_SEND];

    os_lock_acquire(&loans->lock);

    const uint32_t used = loans->next - atomic_load(&session->rings->at[RING_SEND].head);

    if (size > RING_MAX_PACKET)
        return refuse(loans, ERROR_INVALID_PARAMETER);
    if (session->is_over)
        return refuse(loans, ERROR_HANDLE_EOF);
    if (used > session->capacity - record_bytes(size))
        return refuse(loans, ERROR_BUFFER_OVERFLOW);
    return lend(loans, record_at(session->rings, session->capacity, RING_SEND, loans->next), size);
}

void session_send(struct session *session, const uint8_t *packet)
{
    struct ring *ring = &session->rings->at[RING_SEND];

    take_back(session, RING_SEND, packet, &ring->tail);
    if (ring_needs_bell(ring))
        ring_pump(session);
}
