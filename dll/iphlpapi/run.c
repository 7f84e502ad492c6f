#include "run.h"

#include <stdio.h>
#include <string.h>

#include "api.h"
#include "inbox.h"
#include "lib/debug/channel.h"
#include "lib/wire/control.h"

enum {
    /* How long it takes to notice that a run died during the handshake. */
    KNOCK_EVERY_MS = 250,
};

/* The connection on which the process's threads ask, one at a time. */
static struct {
    struct os_lock lock;
    bool connected;
    bool holds_forwarding;
    struct wire_search search; /* of just the run's folder */
    struct wire_connection connection;
    struct inbox inbox;
} calls;

static const atomic_bool never = false;

/* UINT64_MAX if it does not say. Wine lists a socket, but cannot open one for its attributes. */
static uint64_t start_of(const char *windows, const char *name)
{
    char path[3 * MAX_PATH];
    WIN32_FIND_DATAA file;

    snprintf(path, sizeof path, "%s\\" MIRROR_RUNS "\\%s\\" CONTROL_SOCKET, windows, name);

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
    snprintf(pattern, sizeof pattern, "%s\\" MIRROR_RUNS "\\*", windows);

    HANDLE listing = FindFirstFileA(pattern, &entry);

    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do {
        struct wire_search search;

        wire_search_in(&search, MIRROR_RUNS "/", entry.cFileName);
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
    static const struct mirror_message greeting = {
        .head = {.verb = MIRROR_HELLO, .address = HELPER_GREETING}};
    const uint64_t deadline = os_monotonic_ms() + MIRROR_HANDSHAKE_MS;
    enum wire_outcome outcome;

    search.blocking = true;
    do
        outcome = wire_connect(&search, &greeting, KNOCK_EVERY_MS, &never, connection);
    while (outcome == WIRE_UNANSWERED && os_monotonic_ms() < deadline);
    return outcome;
}

bool run_send(const struct wire_connection *connection, const struct helper_question *question)
{
    return os_fifo_write(&connection->up, (const uint8_t *)question, sizeof *question, &never);
}

void run_disconnect(const struct wire_connection *connection)
{
    os_fifo_close(&connection->up);
    os_fifo_close(&connection->down);
}

static bool receive(struct rows *rows, enum helper_status *status)
{
    for (;;) {
        struct news news;
        const enum inbox_state state = inbox_take(&calls.inbox, &news);

        if (state == INBOX_EMPTY) {
            if (!inbox_fill(&calls.inbox, &calls.connection.down))
                return false;
        } else if (state == INBOX_TAKEN && news.kind == HELPER_END) {
            *status = news.count;
            return true;
        } else if (state == INBOX_TAKEN && news.kind == rows->kind) {
            rows_add(rows, news.item);
        } else {
            debug_log(LOG_CLASS_ERR, "iphlpapi", "rtm-run's answer breaks the format");
            return false;
        }
    }
}

/* If it fails, the connection is closed. */
static bool exchange(const struct helper_question *question, struct rows *rows,
                     enum helper_status *status)
{
    if (run_send(&calls.connection, question) && receive(rows, status))
        return true;
    run_disconnect(&calls.connection);
    calls.connected = false;
    rows_free(rows);
    return false;
}

/* Tells the run whether the process holds forwarding. An answer shows that it is alive and well. */
static bool check_in(void)
{
    const struct helper_question question = {
        .verb = calls.holds_forwarding ? HELPER_HOLD_FORWARDING : HELPER_RELEASE_FORWARDING};
    struct rows none = rows_of(HELPER_END);
    enum helper_status status;

    return exchange(&question, &none, &status);
}

static enum run_outcome join_run(void)
{
    if (!find_run(&calls.search))
        return RUN_NONE;

    const enum wire_outcome outcome = shake_hands(calls.search, &calls.connection);

    if (outcome != WIRE_CONNECTED)
        return outcome == WIRE_NO_RUN ? RUN_NONE : RUN_SILENT;
    inbox_clear(&calls.inbox);
    calls.connected = true;
    return check_in() ? RUN_REACHED : RUN_HANGS_UP;
}

enum run_outcome run_ask(const struct helper_question *question, struct rows *rows,
                         enum helper_status *status)
{
    enum run_outcome outcome = RUN_REACHED;

    if (!os_lock_acquire_unless_dead(&calls.lock))
        return RUN_SILENT;
    if (question->verb == HELPER_RELEASE_FORWARDING)
        calls.holds_forwarding = false;
    if (!calls.connected || !exchange(question, rows, status)) {
        outcome = join_run();
        if (outcome == RUN_REACHED && !exchange(question, rows, status))
            outcome = RUN_HANGS_UP;
    }
    if (question->verb == HELPER_HOLD_FORWARDING && outcome == RUN_REACHED)
        calls.holds_forwarding |= *status == HELPER_DONE;
    os_lock_release(&calls.lock);
    return outcome;
}

bool run_connect(struct wire_connection *connection)
{
    os_lock_acquire(&calls.lock);

    const bool reached = (calls.connected && check_in()) || join_run() == RUN_REACHED;
    const struct wire_search search = calls.search;

    os_lock_release(&calls.lock);
    return reached && shake_hands(search, connection) == WIRE_CONNECTED;
}
