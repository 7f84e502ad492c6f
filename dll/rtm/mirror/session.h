/*
 * A table's dealings with rtm-run, from the table's opening to its close, through any number of
 * runs.
 *
 * It has two threads. The reader finds a run, imports what comes down, and looks for another run
 * when that one has gone. The writer empties the outbox while there is a connection. Each closes
 * its own end of that, the writer first. Once the table has closed they use only its lock.
 */
#ifndef RTM_MIRROR_SESSION_H
#define RTM_MIRROR_SESSION_H

#include "core/base/thread_group.h"
#include "core/table/observer.h"
#include "lib/wire/connect.h"
#include "rtm/mirror/import.h"
#include "rtm/mirror/outbox.h"

enum {
    SESSION_INBOX_BYTES = 256 << 10
};

enum session_phase {
    SESSION_NEW,
    SESSION_FIRST_IMPORT, /* a registering thread does the reader's work */
    SESSION_SERVING,
};

/* Guarded by the table's lock. The table and the threads hold it, and the last one frees it. */
struct session {
    struct observer observer;
    struct table *table;
    bool held_by_table;
    bool is_late; /* the table had clients first, so there is no first import to wait for */
    enum session_phase phase;
    atomic_bool ended;

    struct thread_group threads;
    uint32_t threads_started;
    uint32_t threads_arrived;
    os_thread_id reader;
    struct os_condition changed; /* where all but the writer sleep */
    struct os_interrupt interrupt;

    struct wire_connection connection;
    bool up_is_open;
    bool down_is_open;
    atomic_bool hanging_up; /* the writer is to close its end */
    bool reader_is_done;

    /* Only the reader changes these. */
    struct greeting greeting;
    struct wire_search search;
    bool absence_reported;
    struct import import;
    struct mirror_checker checker;
    struct inbox inbox;
    _Alignas(struct frame) uint8_t received[SESSION_INBOX_BYTES];

    struct outbox outbox;
};

/* For a session that is zeroed. False if that fails. */
bool session_init(struct session *session, struct table *table, const struct wire_search *search,
                  bool without_connected);
/*
 * Comes before each registration: starts the threads, and sees to it that the first import is over.
 * Steps out, so the table may have closed. False if memory ran out.
 */
bool session_prepare(struct session *session);
/* In place of the first session_prepare, for a table that already has clients. */
bool session_start_late(struct session *session);
/* Call it after adding to an outbox that was empty. */
void session_wake_writer(struct session *session);
/* When the table closes. Steps out until the threads have said goodbye. */
void session_close(struct session *session);
/* When the table is cleared. */
void session_release(struct session *session);

#endif
