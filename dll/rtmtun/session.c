/* The client's end of the rings. Only a bell costs a system call. */
#include "rtmtun/adapter.h"

#include <stdio.h>

#include "lib/os/fifo.h"
#include "lib/wire/rings.h"
#include "rtmtun/logger.h"
#include "rtmtun/reader.h"

/* In a record's size, while the program has the packet. */
#define HELD UINT32_C(0x80000000)

enum {
    /* For the pump to send the last packets. */
    ENDING_MS = 1000
};

WINTUN_START_SESSION_FUNC WintunStartSession;
WINTUN_END_SESSION_FUNC WintunEndSession;
WINTUN_GET_READ_WAIT_EVENT_FUNC WintunGetReadWaitEvent;
WINTUN_RECEIVE_PACKET_FUNC WintunReceivePacket;
WINTUN_RELEASE_RECEIVE_PACKET_FUNC WintunReleaseReceivePacket;
WINTUN_ALLOCATE_SEND_PACKET_FUNC WintunAllocateSendPacket;
WINTUN_SEND_PACKET_FUNC WintunSendPacket;

/* The records of one ring that have been lent to the program lie from `oldest` to `next`. */
struct loans {
    struct os_lock lock;
    uint32_t oldest;
    uint32_t next;
    uint8_t apart[RING_CACHE_LINE]; /* from the other direction's thread */
};

struct rtmtun_session {
    struct loans loans[RING_COUNT];
    struct rings *rings;
    uint32_t capacity;
    atomic_bool is_over;
    struct rtmtun_adapter *adapter;
    struct os_fifo bells[RING_COUNT]; /* a `file` is 0 until it is open */
    HANDLE read_event;
    struct reader reader;
};

struct path {
    char text[OS_MAX_PATH];
};

/* The bell is armed again at once, so each batch sets the event even if the ring is not drained. */
static void relay_bell(void *context)
{
    struct rtmtun_session *session = context;
    struct ring *ring = &session->rings->at[RING_RECEIVE];
    uint8_t chimes[16];
    uint32_t size;

    do {
        atomic_store(&ring->is_armed, true);
        if (atomic_load(&ring->tail) != atomic_load(&ring->head))
            SetEvent(session->read_event);
        size = sizeof chimes;
    } while (os_fifo_read(&session->bells[RING_RECEIVE], chimes, &size, OS_FOREVER, NULL));
    session->is_over = true;
    SetEvent(session->read_event);
}

static void ring_pump(const struct rtmtun_session *session)
{
    os_fifo_write(&session->bells[RING_SEND], &(const uint8_t){0}, 1, &session->is_over);
}

static struct path path_of(const char *root, const struct tunnel_session *files,
                           enum tunnel_file file)
{
    struct path path;

    snprintf(path.text, sizeof path.text, "%s/proc/%u/fd/%u", root, files->pump,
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

static DWORD open_files(struct rtmtun_session *session, const struct tunnel_session *files)
{
    if (!os_fifo_open(path_of("", files, TUNNEL_RECEIVE_BELL).text, OS_FIFO_BLOCKING_READING,
                      &session->bells[RING_RECEIVE]) ||
        !os_fifo_open(path_of("", files, TUNNEL_SEND_BELL).text, OS_FIFO_BLOCKING_WRITING,
                      &session->bells[RING_SEND]))
        return ERROR_OPEN_FAILED;
    session->rings = map_rings(files, session->capacity);
    session->read_event = CreateEventW(NULL, FALSE, FALSE, NULL);
    return session->rings && session->read_event &&
                   reader_start(&session->reader, relay_bell, session)
               ? 0
               : ERROR_NOT_ENOUGH_MEMORY;
}

/* rtm-run kills the pump, which ends the reader. */
static void stop(struct rtmtun_session *session)
{
    struct tunnel_message message = tunnel_question(TUNNEL_STOP);

    adapter_ask(session->adapter, &message, &message);
    if (session->reader.thread)
        reader_join(&session->reader);
    for (enum ring_direction direction = 0; direction < RING_COUNT; direction++) {
        if (session->bells[direction].file)
            os_fifo_close(&session->bells[direction]);
    }
    if (session->rings)
        UnmapViewOfFile(session->rings);
    if (session->read_event)
        CloseHandle(session->read_event);
    adapter_release(session->adapter);
    os_free(session);
}

WINTUN_SESSION_HANDLE WINAPI WintunStartSession(WINTUN_ADAPTER_HANDLE adapter, DWORD capacity)
{
    struct tunnel_message message = tunnel_question(TUNNEL_START);

    if (!adapter || !is_ring_capacity(capacity))
        return logger_fail(ERROR_INVALID_PARAMETER, "start a session");
    message.capacity = capacity;

    struct rtmtun_session *session = os_alloc(sizeof *session);
    DWORD error = session ? adapter_ask(adapter, &message, &message) : ERROR_NOT_ENOUGH_MEMORY;

    if (error) {
        os_free(session);
        return logger_fail(error, "start a session");
    }
    adapter_hold(adapter);
    session->adapter = adapter;
    session->capacity = capacity;
    error = open_files(session, &message.session);
    if (!error)
        return session;
    stop(session);
    return logger_fail(error, "start a session");
}

void WINAPI WintunEndSession(WINTUN_SESSION_HANDLE session)
{
    if (!session)
        return;
    atomic_store(&session->rings->is_ending, true);
    ring_pump(session);
    reader_await(&session->reader, ENDING_MS);
    stop(session);
}

HANDLE WINAPI WintunGetReadWaitEvent(WINTUN_SESSION_HANDLE session)
{
    return session->read_event;
}

/* Unlocks, and gives what the export returns. */
static BYTE *refuse(struct loans *loans, DWORD error)
{
    os_lock_release(&loans->lock);
    SetLastError(error);
    return NULL;
}

/* Likewise. */
static BYTE *lend(struct loans *loans, _Atomic uint32_t *record, uint32_t size)
{
    atomic_store_explicit(record, size | HELD, memory_order_relaxed);
    loans->next += record_bytes(size);
    os_lock_release(&loans->lock);
    return record_packet(record);
}

/* Moves `position` on to the oldest packet that the program still has. */
static void take_back(struct rtmtun_session *session, enum ring_direction direction,
                      const BYTE *packet, _Atomic uint32_t *position)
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

BYTE *WINAPI WintunReceivePacket(WINTUN_SESSION_HANDLE session, DWORD *size)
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

void WINAPI WintunReleaseReceivePacket(WINTUN_SESSION_HANDLE session, const BYTE *packet)
{
    take_back(session, RING_RECEIVE, packet, &session->rings->at[RING_RECEIVE].head);
}

BYTE *WINAPI WintunAllocateSendPacket(WINTUN_SESSION_HANDLE session, DWORD size)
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

void WINAPI WintunSendPacket(WINTUN_SESSION_HANDLE session, const BYTE *packet)
{
    struct ring *ring = &session->rings->at[RING_SEND];

    take_back(session, RING_SEND, packet, &ring->tail);
    if (ring_needs_bell(ring))
        ring_pump(session);
}
