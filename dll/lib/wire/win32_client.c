#include "lib/wire/client.h"

#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "lib/debug/channel.h"
#include "lib/wire/turn.h"

enum {
    /* Enough for a stalled run to show that it is back. */
    RECOVERY_MS = 20,
    INBOX_BYTES = 128 << 10,
};

/* The connection on which the process's threads ask, one at a time. */
static struct {
    bool connected;
    bool holds_forwarding;
    struct wire_search search; /* of just the run's folder */
    struct wire_connection connection;
    /* One that was broken off stays open if it holds forwarding, until the next one does. */
    bool has_former;
    struct wire_connection former;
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
        if (entry.cFileName[0] == '.' || !wire_run_listens(&search) || wire_run_is_dry(&search))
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

/* A dry run with --all serves a stranger only if there is no real run. */
bool client_find_run(const char *channel, struct wire_search *search)
{
    struct wire_search usual;
    const bool listens = (channel ? wire_search_for(&usual, channel) : wire_search_begin(&usual)) &&
                         wire_run_listens(&usual);
    const bool is_named = listens && usual.found + 1 < usual.folder_count;

    if (!is_named && !usual.only_dry && (!listens || wire_run_is_dry(&usual)) &&
        find_oldest(search))
        return true;
    if (listens)
        wire_search_in(search, "", usual.folders[usual.found]);
    return listens;
}

static enum wire_outcome shake_hands(struct wire_search *search, uint32_t patience_ms,
                                     struct wire_connection *connection)
{
    const struct greeting greeting = greeting_for(WIRE_HELPER);

    search->blocking = true;
    return wire_connect(search, &greeting, patience_ms, &never, connection);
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

static const void *receive(const struct wire_connection *connection, struct inbox *inbox,
                           frame_checker *check, bool is_in_turn)
{
    const char *fault = NULL;
    const struct frame *frame;

    while (!(frame = inbox_take(inbox, &fault)) && !fault) {
        if (!wire_fill(inbox, &connection->down) || (is_in_turn && turn_is_broken_off()))
            return NULL;
    }
    if (frame)
        fault = check(frame);
    if (fault)
        report_fault(fault);
    return fault ? NULL : frame;
}

const struct frame *client_receive_frame(const struct wire_connection *connection,
                                         struct inbox *inbox, frame_checker *check)
{
    return receive(connection, inbox, check, false);
}

const struct helper_message *client_receive(const struct wire_connection *connection,
                                            struct inbox *inbox)
{
    return receive(connection, inbox, helper_check, false);
}

static bool receive_answer(struct answer *answer, enum helper_status *status)
{
    for (const struct helper_message *message;
         (message = receive(&calls.connection, &calls.inbox, helper_check, true)) != NULL;) {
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

static void close_former(void)
{
    if (calls.has_former)
        wire_disconnect(&calls.former);
    calls.has_former = false;
}

/* A failure ends the connection. */
static enum client_outcome exchange(const struct helper_message *question, bool is_hasty,
                                    struct answer *answer, enum helper_status *status)
{
    turn_begin_wait(is_hasty);

    const bool is_answered =
        client_send(&calls.connection, question) && receive_answer(answer, status);

    turn_end_wait();

    const bool is_broken_off = turn_is_broken_off();

    if (is_answered && !is_broken_off)
        return CLIENT_ANSWERED;
    if (is_broken_off && calls.holds_forwarding && !calls.has_former) {
        calls.former = calls.connection;
        calls.has_former = true;
    } else {
        wire_disconnect(&calls.connection);
    }
    calls.connected = false;
    if (answer)
        answer->clear(answer);
    return is_broken_off ? CLIENT_STALLED : CLIENT_DROPPED;
}

/* Tells the run whether the process holds forwarding. An answer shows that the run is well. */
static enum client_outcome check_in(bool is_hasty)
{
    const struct helper_message question =
        helper_question(calls.holds_forwarding ? HELPER_HOLD_FORWARDING : HELPER_RELEASE_FORWARDING,
                        HELPER_NOTHING);
    enum helper_status status;
    const enum client_outcome outcome = exchange(&question, is_hasty, NULL, &status);

    if (outcome == CLIENT_ANSWERED)
        close_former();
    return outcome;
}

static enum wire_outcome connect_to_run(bool is_hasty)
{
    const uint64_t deadline = os_monotonic_ms() + (is_hasty ? 0 : WIRE_HANDSHAKE_MS);
    struct wire_search found;
    enum wire_outcome outcome;

    if (!client_find_run(NULL, &found))
        return WIRE_NO_RUN;
    /* The handshake with a stalled run goes on, or the run would wake to thousands. */
    if (strcmp(found.folders[0], calls.search.folders[0]) != 0) {
        calls.search = found;
        turn_set_stalled(false);
    }
    do {
        outcome =
            shake_hands(&calls.search, is_hasty && turn_run_has_stalled() ? RECOVERY_MS : STALL_MS,
                        &calls.connection);
        turn_set_stalled(outcome == WIRE_UNANSWERED);
    } while (outcome == WIRE_UNANSWERED && os_monotonic_ms() < deadline);
    return outcome;
}

static enum client_outcome join_run(bool is_hasty)
{
    const enum wire_outcome outcome = connect_to_run(is_hasty);

    if (outcome == WIRE_NO_RUN) {
        turn_set_stalled(false);
        return CLIENT_NO_RUN;
    }
    if (outcome == WIRE_UNANSWERED)
        return is_hasty ? CLIENT_STALLED : CLIENT_TIMED_OUT;
    calls.inbox = (struct inbox){.bytes = calls.bytes, .capacity = sizeof calls.bytes};
    calls.connected = true;
    turn_use(&calls.search, &calls.connection);
    return check_in(is_hasty);
}

/* Any other question is waited for once it is sent, since the run may yet carry it out. */
static bool only_reads(enum helper_verb verb)
{
    return verb == HELPER_GET_ROUTE || verb == HELPER_LIST_ROUTES || verb == HELPER_LIST_PREFIX ||
           verb == HELPER_FIND_BEST || verb == HELPER_GET_INTERFACE ||
           verb == HELPER_LIST_INTERFACES ||
           (verb >= HELPER_LIST_LINKS && verb <= HELPER_LIST_NEIGHBOURS);
}

enum client_outcome client_ask(const struct helper_message *question, struct answer *answer,
                               enum helper_status *status)
{
    const enum helper_verb verb = question->frame.code;
    const bool is_hasty = only_reads(verb);

    if (!turn_begin(is_hasty))
        return is_hasty ? CLIENT_STALLED : CLIENT_TIMED_OUT;
    if (verb == HELPER_RELEASE_FORWARDING) {
        calls.holds_forwarding = false;
        close_former();
    }

    enum client_outcome outcome =
        calls.connected ? exchange(question, is_hasty, answer, status) : CLIENT_DROPPED;

    if (outcome == CLIENT_DROPPED) {
        outcome = join_run(is_hasty);
        if (outcome == CLIENT_ANSWERED)
            outcome = exchange(question, is_hasty, answer, status);
    }
    if (verb == HELPER_HOLD_FORWARDING && outcome == CLIENT_ANSWERED)
        calls.holds_forwarding |= *status == HELPER_DONE;
    /* Without a connection the process holds nothing, as the run finds when it goes on. */
    if (verb == HELPER_RELEASE_FORWARDING && outcome == CLIENT_TIMED_OUT) {
        outcome = CLIENT_ANSWERED;
        *status = HELPER_DONE;
    }
    turn_end();
    return outcome;
}

uint32_t client_ask_ahead(const struct helper_route_question questions[], uint32_t count,
                          enum helper_status statuses[])
{
    uint32_t answered = 0;

    if (!turn_begin(false))
        return 0;
    if (calls.connected) {
        turn_begin_wait(false);
        if (os_fifo_write(&calls.connection.up, (const uint8_t *)questions,
                          count * (uint32_t)sizeof *questions, &never)) {
            while (answered < count && receive_answer(NULL, &statuses[answered]))
                answered++;
        }
        turn_end_wait();
        calls.connected = answered == count;
        if (!calls.connected)
            wire_disconnect(&calls.connection);
    }
    turn_end();
    return answered;
}

static bool reach_run(bool is_hasty, struct wire_search *search)
{
    if (!turn_begin(is_hasty))
        return false;

    enum client_outcome outcome = calls.connected ? check_in(is_hasty) : CLIENT_DROPPED;

    if (outcome == CLIENT_DROPPED)
        outcome = join_run(is_hasty);
    *search = calls.search;
    turn_end();
    return outcome == CLIENT_ANSWERED;
}

bool client_has_run(void)
{
    return reach_run(false, &(struct wire_search){0});
}

bool client_is_dry_run(void)
{
    struct wire_search search;

    return (wire_search_begin(&search) && search.only_dry) ||
           (reach_run(false, &search) && wire_run_is_dry(&search));
}

bool client_connect(struct wire_connection *connection)
{
    struct wire_search search;

    return reach_run(true, &search) && shake_hands(&search, STALL_MS, connection) == WIRE_CONNECTED;
}

enum wire_outcome client_connect_to(struct wire_search *run, enum wire_service service,
                                    struct wire_connection *connection)
{
    const struct greeting greeting = greeting_for(service);

    run->blocking = true;
    return wire_connect(run, &greeting, WIRE_HANDSHAKE_MS, &never, connection);
}
