#include "rtm/mirror/session.h"

#include "lib/debug/channel.h"

enum {
    THREAD_COUNT = 2,
    /* A registration waits no longer than this for the next sign of life from a run. */
    FIRST_IMPORT_PATIENCE_MS = 2000,
    RETRY_INTERVAL_MS = 1000,
    SHORTEST_PAUSE_MS = 30,
    LONGEST_PAUSE_MS = 1000,
};

enum reading {
    READING_GOES_ON,
    READING_SILENT,
    READING_STARVED, /* the group in hand has to be applied again */
    READING_OVER,    /* the run has gone or is at fault, or the table has closed */
};

static_assert(SESSION_INBOX_BYTES > 2 * MIRROR_MAX_ROUTES * sizeof(struct mirror_route),
              "a part of a group leaves room to read");

static const char log_name[] = "mirror";

static struct os_lock *lock_of(const struct session *session)
{
    return &session->table->monitor.lock;
}

static void collect(struct session *session)
{
    if (session->threads.running > 0 || session->held_by_table)
        return;
    os_interrupt_destroy(&session->interrupt);
    os_pages_free(session, sizeof *session);
}

static void await_change(struct session *session, uint32_t timeout_ms)
{
    os_condition_wait(&session->changed, lock_of(session), timeout_ms);
}

static void wake_everyone(struct session *session)
{
    os_condition_wake_all(&session->changed);
    os_condition_wake_all(&session->threads.work);
}

/* Sleeps that long unless the table closes, and gives the length of the next pause. */
static uint32_t back_off(struct session *session, uint32_t pause_ms)
{
    if (!session->ended)
        await_change(session, pause_ms);
    return 2 * pause_ms < LONGEST_PAUSE_MS ? 2 * pause_ms : LONGEST_PAUSE_MS;
}

/* False if the connection is of no more use. */
static bool send_batch(struct session *session)
{
    struct outbox *outbox = &session->outbox;

    while (!session->hanging_up && outbox_is_empty(outbox))
        os_condition_wait(&session->threads.work, lock_of(session), OS_FOREVER);
    while (!session->hanging_up && outbox_catch_up(outbox, session->table))
        os_lock_yield(lock_of(session));

    const bool is_last = session->hanging_up;

    /* The last batch goes too, so that a dry run shows what a brief program did. */
    if (session->ended)
        outbox_add_goodbye(outbox);

    const struct outbox_batch *batch = outbox_take(outbox);

    os_lock_release(lock_of(session));
    const bool sent = batch->size == 0 || os_fifo_write(&session->connection.up, batch->bytes,
                                                        batch->size, &session->hanging_up);
    os_lock_acquire(lock_of(session));
    return sent && !is_last;
}

/*
 * A table that joins a new run has lost the imported routes that resolved its remote hops. Sent
 * before those are back, its routes would displace the good ones that the kernel may have kept.
 */
static void await_import(struct session *session)
{
    const uint64_t deadline = os_monotonic_ms() + FIRST_IMPORT_PATIENCE_MS;

    for (uint64_t now;
         !session->import.complete && !session->hanging_up && (now = os_monotonic_ms()) < deadline;)
        os_condition_wait(&session->threads.work, lock_of(session), (uint32_t)(deadline - now));
}

static void be_writer(struct session *session)
{
    while (session->up_is_open || !session->reader_is_done) {
        if (!session->up_is_open) {
            os_condition_wait(&session->threads.work, lock_of(session), OS_FOREVER);
            continue;
        }
        if (session->connection.imports && session->outbox.dropping)
            await_import(session);
        for (bool more = true; more;)
            more = send_batch(session);
        os_lock_release(lock_of(session));
        os_fifo_close(&session->connection.up);
        os_lock_acquire(lock_of(session));
        session->up_is_open = false;
        outbox_discard(&session->outbox);
        os_condition_wake_all(&session->changed);
        /* The reader may be in a callback, and must not be waited for. */
        if (session->ended)
            return;
    }
}

static void report_absence(struct session *session)
{
    const struct wire_search *search = &session->search;

    if (session->absence_reported || session->ended)
        return;
    session->absence_reported = true;
    debug_log(LOG_CLASS_ERR, log_name,
              "no rtm-run listens in %s%s: routes will not reach the kernel",
              search->has_variable ? "" : "the Windows folder's ", search->folders[0]);
}

static enum wire_outcome try_to_connect(struct session *session, uint32_t patience_ms)
{
    struct wire_connection connection;

    os_lock_release(lock_of(session));
    const enum wire_outcome outcome = wire_connect(&session->search, &session->greeting,
                                                   patience_ms, &session->ended, &connection);
    if (outcome == WIRE_NO_RUN)
        report_absence(session);
    os_lock_acquire(lock_of(session));

    if (outcome == WIRE_NO_RUN)
        outbox_discard(&session->outbox);
    if (outcome == WIRE_CONNECTED) {
        session->inbox =
            (struct inbox){.bytes = session->received, .capacity = SESSION_INBOX_BYTES};
        session->checker =
            (struct mirror_checker){.family = session->greeting.family, .downwards = true};
        session->connection = connection;
        session->up_is_open = true;
        session->down_is_open = true;
        session->hanging_up = session->ended;
        session->absence_reported = false;
        session_wake_writer(session);
    }
    return outcome;
}

static void disconnect(struct session *session)
{
    session->hanging_up = true;
    session_wake_writer(session);
    while (session->up_is_open)
        await_change(session, OS_FOREVER);
    session->down_is_open = false;
    os_lock_release(lock_of(session));
    os_fifo_close(&session->connection.down);
    os_lock_acquire(lock_of(session));
    if (!session->ended)
        import_withdraw_all(&session->import, session->table);
}

static enum reading apply(struct session *session, const struct import_group *group)
{
    if (group->frames[0]->kind == MIRROR_LINKS) {
        outbox_links_changed(&session->outbox, group->frames[0]);
        if (!outbox_is_empty(&session->outbox))
            session_wake_writer(session);
        return READING_GOES_ON;
    }
    if (!import_apply(&session->import, session->table, group))
        return READING_STARVED;
    if (group->frames[0]->kind == MIRROR_RESYNC_END)
        session_wake_writer(session);
    return READING_GOES_ON;
}

/*
 * Gives what is wrong with the next group, or NULL. A group that is bad, or has not all come, stays
 * in the inbox and has a count of 0.
 */
static const char *take_group(struct session *session, struct import_group *group)
{
    struct inbox inbox = session->inbox;
    struct mirror_checker checker = session->checker;
    uint32_t count = 0;

    group->count = 0;
    do {
        const char *fault = NULL;
        const struct frame *frame = inbox_take(&inbox, &fault);

        if (frame && frame->kind != MIRROR_LINKS && !session->connection.imports)
            return "routes, though it does not import";
        if (frame)
            fault = mirror_check(&checker, frame);
        if (!frame || fault)
            return fault;
        group->frames[count++] = frame;
    } while (checker.following > 0);
    session->inbox = inbox;
    session->checker = checker;
    group->count = count;
    return NULL;
}

/* Applies one group, or else reads more. */
static enum reading read_on(struct session *session, uint32_t timeout_ms,
                            struct import_group *group)
{
    if (session->ended)
        return READING_OVER;

    const char *fault = take_group(session, group);

    if (fault && session->phase == SESSION_SERVING)
        debug_log(LOG_CLASS_ERR, log_name, "rtm-run sent %s: connecting again", fault);
    if (fault)
        return READING_OVER;
    if (group->count > 0)
        return apply(session, group);

    struct inbox *inbox = &session->inbox;
    uint32_t size = inbox_make_room(inbox);

    os_lock_release(lock_of(session));
    const bool is_open = os_fifo_read(&session->connection.down, inbox->bytes + inbox->end, &size,
                                      timeout_ms, &session->interrupt);
    os_lock_acquire(lock_of(session));
    if (!is_open)
        return READING_OVER;
    inbox->end += size;
    return size > 0 ? READING_GOES_ON : READING_SILENT;
}

/* Nothing is read meanwhile, so only its listener can show that the run has gone. */
static enum reading await_memory(struct session *session, const struct import_group *group)
{
    enum reading reading = READING_STARVED;

    debug_log(LOG_CLASS_ERR, log_name,
              "out of memory: imported routes are out of date until there is more");
    for (uint32_t pause_ms = SHORTEST_PAUSE_MS; reading == READING_STARVED;) {
        pause_ms = back_off(session, pause_ms);
        os_lock_release(lock_of(session));
        const bool run_lives = wire_run_listens(&session->search);
        os_lock_acquire(lock_of(session));
        reading = run_lives && !session->ended ? apply(session, group) : READING_OVER;
    }
    return reading;
}

static void read_until_over(struct session *session)
{
    struct import_group group;

    for (enum reading reading = READING_GOES_ON; reading != READING_OVER;) {
        reading = read_on(session, OS_FOREVER, &group);
        if (reading == READING_STARVED)
            reading = await_memory(session, &group);
    }
}

/* Even if the table has closed already, there is one try: the run should hear of it. */
static void be_reader(struct session *session)
{
    uint32_t pause_ms = SHORTEST_PAUSE_MS;

    do {
        const enum wire_outcome outcome =
            session->down_is_open ? WIRE_CONNECTED : try_to_connect(session, RETRY_INTERVAL_MS);
        const uint64_t began_ms = os_monotonic_ms();

        if (outcome == WIRE_CONNECTED) {
            read_until_over(session);
            disconnect(session);
            /* A run that drops the table at once is not to be pestered. */
            if (os_monotonic_ms() - began_ms > LONGEST_PAUSE_MS)
                pause_ms = SHORTEST_PAUSE_MS;
        }
        if (outcome != WIRE_UNANSWERED)
            pause_ms = back_off(session, pause_ms);
    } while (!session->ended);
}

/*
 * Threads that register at once may start more than are needed. Those too end only when they are
 * waited for: 32-bit Wine 8 can crash if a thread ends at exit.
 */
static void serve(struct os_thread_task *task)
{
    struct session *session = CONTAINER_OF(task, struct session, threads.task);
    struct table *table = session->table;

    os_lock_acquire(lock_of(session));

    const uint32_t arrival = session->threads_arrived++;

    while (!session->ended && (session->phase != SESSION_SERVING || arrival >= THREAD_COUNT))
        await_change(session, OS_FOREVER);
    if (session->phase == SESSION_SERVING && arrival == 0) {
        session->reader = os_thread_self();
        be_reader(session);
        session->reader = 0;
        session->reader_is_done = true;
        session_wake_writer(session);
    } else if (session->phase == SESSION_SERVING && arrival == 1) {
        be_writer(session);
    }
    /* If a callback on this thread closed the table, it is still to be cleared. */
    table_unlock(table);
    os_lock_acquire(&table->monitor.lock);
    thread_group_leave(&session->threads);
    collect(session);
    os_lock_release(&table->monitor.lock);
}

bool session_init(struct session *session, struct table *table, const struct wire_search *search,
                  bool without_connected)
{
    session->table = table;
    session->held_by_table = true;
    session->threads.task.run = serve;
    session->search = *search;
    session->greeting = greeting_for(WIRE_MIRROR);
    session->greeting.family = (uint8_t)family_of_table(table);
    session->greeting.without_connected = without_connected;
    outbox_init(&session->outbox);
    return os_interrupt_create(&session->interrupt);
}

/*
 * This is not left to the reader, which cannot start while a DllMain runs. The table has no client
 * yet, so nothing can close it. False if memory ran out.
 */
static bool import_first(struct session *session)
{
    enum reading reading = READING_GOES_ON;
    struct import_group group;

    os_lock_release(lock_of(session));
    const bool imports = wire_run_imports(&session->search);
    os_lock_acquire(lock_of(session));
    if (!imports)
        return true;
    if (try_to_connect(session, FIRST_IMPORT_PATIENCE_MS) == WIRE_UNANSWERED)
        reading = READING_SILENT;
    while (reading == READING_GOES_ON && session->down_is_open && session->connection.imports &&
           !session->import.complete)
        reading = read_on(session, FIRST_IMPORT_PATIENCE_MS, &group);
    if (reading == READING_SILENT)
        debug_log(LOG_CLASS_ERR, log_name,
                  "rtm-run has been silent for %d ms: imported routes will come later",
                  FIRST_IMPORT_PATIENCE_MS);
    return reading != READING_STARVED;
}

bool session_prepare(struct session *session)
{
    struct monitor *monitor = &session->table->monitor;

    /* These come first. A thread that waits below may hold the loader's lock, which they need. */
    while (session->threads_started < THREAD_COUNT && session->phase == SESSION_NEW &&
           !session->ended) {
        if (!thread_group_start(&session->threads, monitor))
            return false;
        session->threads_started++;
    }
    monitor->away++;
    while (session->phase == SESSION_FIRST_IMPORT)
        await_change(session, OS_FOREVER);
    monitor->away--;
    if (session->phase == SESSION_SERVING || session->ended)
        return true;

    session->phase = SESSION_FIRST_IMPORT;
    const bool imported = session->is_late || import_first(session);
    session->phase = SESSION_SERVING;
    wake_everyone(session);
    return imported;
}

bool session_start_late(struct session *session)
{
    session->is_late = true;
    outbox_discard(&session->outbox);
    return session_prepare(session);
}

void session_wake_writer(struct session *session)
{
    os_condition_wake_one(&session->threads.work);
}

void session_close(struct session *session)
{
    /* A callback that the reader runs may deregister the last entity. */
    const bool on_reader = session->reader == os_thread_self();

    session->ended = true;
    session->hanging_up = true;
    os_interrupt_raise(&session->interrupt);
    wake_everyone(session);
    session->threads.running -= on_reader;
    thread_group_stop(&session->threads, &session->table->monitor);
    session->threads.running += on_reader;
}

void session_release(struct session *session)
{
    import_end(&session->import);
    outbox_end(&session->outbox);
    session->held_by_table = false;
    collect(session);
}
