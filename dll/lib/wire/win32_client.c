#include "lib/wire/client.h"

#include <stdio.h>
#include <windows.h>

#include "lib/debug/channel.h"

enum {
    /* How long it takes to notice that a run died during the handshake. */
    RETRY_EVERY_MS = 250,
    INBOX_BYTES = 128 << 10,
};

/* The connection on which the process's threads ask, one at a time. */
static struct {
    struct os_lock lock;
    bool connected;
    bool holds_forwarding;
    struct wire_search search; /* of just the run's folder */
    struct wire_connection connection;
    struct inbox inbox;
    _Alignas(struct frame) uint8_t bytes[INBOX_BYTES];
} calls;

static const atomic_bool never = false;

/* UINT64_MAX if the run has no socket. Wine lists a socket, but cannot open one for its attributes.
 */
static uint64_t start_of(const char *windows, const char *name)
{
    char path[3 * MAX_PATH];
    WIN32_FIND_DATAA file;

    snprintf(path, sizeof path, "%s\\" WIRE_RUNS "\\%s\\" WIRE_SOCKET, windows, name);

    HANDLE listing = FindFirstFileA(path, &file);

    if (listing == INVALID_HANDLE_VALUE)
        return UINT64_MAX;
    FindClose(listing);
    return (uint64_t)file.ftLastWriteTime.dwHighDateTime << 32 | file.ftLastWriteTime.dwLowDateTime;
}

static bool find_oldest(struct wire_search *oldest)
{
    char windows[MAX_PATH] = "";
    char pattern[2 * MAX_PATH];
    WIN32_FIND_DATAA entry;
    uint64_t earliest = 0;
    bool found = false;

    GetSystemWindowsDirectoryA(windows, sizeof windows);
    snprintf(pattern, sizeof pattern, "%s\\" WIRE_RUNS "\\*", windows);

    HANDLE listing = FindFirstFileA(pattern, &entry);

    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do {
        struct wire_search search;

        wire_search_in(&search, WIRE_RUNS "/", entry.cFileName);
        if (entry.cFileName[0] == '.' || !wire_run_listens(&search))
            continue;

        const uint64_t start = start_of(windows, entry.cFileName);

        if (!found || start < earliest) {
            *oldest = search;
            earliest = start;
            found = true;
        }
    } while (FindNextFileA(listing, &entry));
    FindClose(listing);
    return found;
}

static bool find_run(struct wire_search *search)
{
    struct wire_search usual;

    if (!wire_search_begin(&usual) || !wire_run_listens(&usual))
        return find_oldest(search);
    wire_search_in(search, "", usual.folders[usual.found]);
    return true;
}

static enum wire_outcome shake_hands(struct wire_search search, struct wire_connection *connection)
{
    const struct greeting greeting = greeting_for(WIRE_HELPER);
    const uint64_t deadline = os_monotonic_ms() + WIRE_HANDSHAKE_MS;
    enum wire_outcome outcome;

    search.blocking = true;
    do
        outcome = wire_connect(&search, &greeting, RETRY_EVERY_MS, &never, connection);
    while (outcome == WIRE_UNANSWERED && os_monotonic_ms() < deadline);
    return outcome;
}

bool client_send(const struct wire_connection *connection, const struct helper_message *question)
{
    return os_fifo_write(&connection->up, (const uint8_t *)question,
                         (uint32_t)frame_bytes(&question->frame), &never);
}

bool wire_fill(struct inbox *inbox, const struct os_fifo *file)
{
    uint32_t size = inbox_make_room(inbox);
    const bool is_open = os_fifo_read(file, inbox->bytes + inbox->end, &size, OS_FOREVER, NULL);

    inbox->end += size;
    return is_open;
}

static void report_fault(const char *fault)
{
    debug_log(LOG_CLASS_ERR, "client", "rtm-run sent %s", fault);
}

const struct helper_message *client_receive(const struct wire_connection *connection,
                                            struct inbox *inbox)
{
    const char *fault = NULL;
    const struct frame *frame;

    while (!(frame = inbox_take(inbox, &fault)) && !fault) {
        if (!wire_fill(inbox, &connection->down))
            return NULL;
    }
    if (frame)
        fault = helper_check(frame);
    if (fault)
        report_fault(fault);
    return fault ? NULL : (const struct helper_message *)frame;
}

static bool receive_answer(struct answer *answer, enum helper_status *status)
{
    for (const struct helper_message *message;
         (message = client_receive(&calls.connection, &calls.inbox)) != NULL;) {
        if (message->frame.kind == WIRE_END) {
            *status = message->frame.code;
            return true;
        }
        if (!answer || message->frame.kind != answer->kind) {
            report_fault("an answer of the wrong kind");
            break;
        }
        answer->add(answer, &message->item);
    }
    return false;
}

/* A failure closes the connection. */
static bool exchange(const struct helper_message *question, struct answer *answer,
                     enum helper_status *status)
{
    if (client_send(&calls.connection, question) && receive_answer(answer, status))
        return true;
    wire_disconnect(&calls.connection);
    calls.connected = false;
    if (answer)
        answer->clear(answer);
    return false;
}

/* Tells the run whether the process holds forwarding. An answer shows that the run is well. */
static bool check_in(void)
{
    const struct helper_message question =
        helper_question(calls.holds_forwarding ? HELPER_HOLD_FORWARDING : HELPER_RELEASE_FORWARDING,
                        HELPER_NOTHING);
    enum helper_status status;

    return exchange(&question, NULL, &status);
}

static enum client_outcome join_run(void)
{
    if (!find_run(&calls.search))
        return CLIENT_NO_RUN;

    const enum wire_outcome outcome = shake_hands(calls.search, &calls.connection);

    if (outcome != WIRE_CONNECTED)
        return outcome == WIRE_NO_RUN ? CLIENT_NO_RUN : CLIENT_TIMED_OUT;
    calls.inbox = (struct inbox){.bytes = calls.bytes, .capacity = sizeof calls.bytes};
    calls.connected = true;
    return check_in() ? CLIENT_ANSWERED : CLIENT_DROPPED;
}

enum client_outcome client_ask(const struct helper_message *question, struct answer *answer,
                               enum helper_status *status)
{
    enum client_outcome outcome = CLIENT_ANSWERED;

    if (!os_lock_acquire_unless_dead(&calls.lock))
        return CLIENT_TIMED_OUT;
    if (question->frame.code == HELPER_RELEASE_FORWARDING)
        calls.holds_forwarding = false;
    if (!calls.connected || !exchange(question, answer, status)) {
        outcome = join_run();
        if (outcome == CLIENT_ANSWERED && !exchange(question, answer, status))
            outcome = CLIENT_DROPPED;
    }
    if (question->frame.code == HELPER_HOLD_FORWARDING && outcome == CLIENT_ANSWERED)
        calls.holds_forwarding |= *status == HELPER_DONE;
    os_lock_release(&calls.lock);
    return outcome;
}

static bool reach_run(struct wire_search *search)
{
    os_lock_acquire(&calls.lock);

    const bool reached = (calls.connected && check_in()) || join_run() == CLIENT_ANSWERED;

    *search = calls.search;
    os_lock_release(&calls.lock);
    return reached;
}

bool client_has_run(void)
{
    return reach_run(&(struct wire_search){0});
}

bool client_connect(struct wire_connection *connection)
{
    struct wire_search search;

    return reach_run(&search) && shake_hands(search, connection) == WIRE_CONNECTED;
}
