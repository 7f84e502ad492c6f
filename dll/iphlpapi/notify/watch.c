/*
 * A new listener first waits for the watch to catch up: for the answer to a HELPER_LISTEN, or for
 * a survey. Meanwhile it does the thread's work if nobody else does, because a thread cannot start
 * while the caller is in a DllMain.
 */
#include "watch.h"

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/base/wine.h"
#include "lib/wire/client.h"

enum {
    SURVEY_PAUSE_MS = 500,
    /* A large table is surveyed less often, so that it takes only so small a part of the time. */
    SURVEY_SHARE = 20,
    /* A run that is well answers far sooner, if it has no new topic to prepare. */
    CATCH_UP_MS = 750,
    INBOX_BYTES = 128 << 10,
};

struct topics {
    uint32_t all;
    /* Those that need a copy under a run too. A listener that hears once is not worth a listing. */
    uint32_t copied;
};

static struct {
    struct os_lock lock;
    struct os_condition changed;
    struct listener *listeners;
    uint32_t joining;
    struct topics wanted;       /* all that were, since the thread started */
    struct topics asked_topics; /* in the last HELPER_LISTEN */
    struct topics served;       /* by the run, as of its last answer */
    bool has_thread;
    bool connected;
    /* Each wish to catch up has a number. At most one HELPER_LISTEN is unanswered. */
    uint64_t wished;
    uint64_t asked;
    uint64_t met;
    enum helper_status status; /* with which the last was met */
    uint64_t survey_at;
    /* The rest is for the one thread that is at work, which may be without the lock. */
    bool at_work;
    bool run_hung_up;
    bool has_gap; /* the survey's copy is older than the connection */
    struct wire_connection connection;
    struct survey survey;
    struct inbox inbox;
    _Alignas(struct frame) uint8_t received[INBOX_BYTES];
} watch;

static bool is_needed(void)
{
    return watch.listeners || watch.joining > 0;
}

static bool wants(const struct listener *listener, const struct change *change)
{
    if (listener->kind != change->kind)
        return false;
    if (!change->item)
        return listener->once;
    return listener->family == FAMILY_ANY || listener->family == change->item->family;
}

static void tell(const struct change *change)
{
    os_lock_acquire(&watch.lock);
    for (struct listener **link = &watch.listeners; *link;) {
        struct listener *listener = *link;
        const bool is_wanted = wants(listener, change);

        if (is_wanted && listener->once)
            *link = listener->next;
        else
            link = &listener->next;
        if (is_wanted)
            listener->hear(listener, change);
    }
    os_lock_release(&watch.lock);
}

/* If the run has gone, the reader finds that out. */
static void ask_run(void)
{
    struct helper_message question = helper_question(HELPER_LISTEN, HELPER_TOPICS);

    if (!watch.connected || watch.asked > watch.met || watch.wished == watch.met)
        return;
    question.item.topics = watch.wanted.all;
    watch.asked_topics = watch.wanted;
    watch.asked = watch.wished;
    client_send(&watch.connection, &question);
}

static void disconnect(void)
{
    wire_disconnect(&watch.connection);
    watch.connected = false;
    watch.served = (struct topics){0};
    watch.asked = watch.met;
    watch.survey_at = 0;
}

/*
 * The run reports each change from now on, so a listing closes the gap. Reports that are older than
 * the listing may still be on their way, but each key's last one is its present state.
 */
static bool take_answer(void)
{
    struct survey *survey = &watch.survey;
    const uint32_t copied = watch.asked_topics.copied;
    const uint32_t stale = watch.has_gap ? copied | survey->topics : copied & ~survey->topics;

    if (survey_update(survey, SURVEY_RUN, stale, tell) != HELPER_DONE)
        return false;
    survey_keep_only(survey, copied);
    watch.has_gap = false;
    os_lock_acquire(&watch.lock);
    watch.served = watch.asked_topics;
    watch.met = watch.asked;
    watch.status = HELPER_DONE;
    ask_run();
    os_lock_release(&watch.lock);
    return true;
}

/* False if the connection is of no more use. */
static bool read_run(void)
{
    const struct helper_message *message = client_receive(&watch.connection, &watch.inbox);

    if (!message)
        return false;

    const struct frame frame = message->frame;

    if (frame.kind == WIRE_END)
        return frame.code == HELPER_DONE && take_answer();
    if (frame.kind == WIRE_LOST) {
        survey_tell_of_gap(~watch.survey.topics, tell);
        return survey_update(&watch.survey, SURVEY_RUN, watch.survey.topics, tell) == HELPER_DONE;
    }
    if (frame.code >= HELPER_ADDED && frame.code <= HELPER_DELETED)
        survey_apply(&watch.survey, (struct change){frame.kind, frame.code, &message->item}, tell);
    return true;
}

static void work_connected(void)
{
    os_lock_release(&watch.lock);

    const bool goes_on = read_run();

    os_lock_acquire(&watch.lock);
    watch.run_hung_up = !goes_on;
    if (!goes_on)
        disconnect();
}

/* A run that has just hung up is not tried again before a survey, or we might never get on. */
static void work_alone(void)
{
    const uint64_t wished = watch.wished;
    const uint32_t topics = watch.wanted.all;

    os_lock_release(&watch.lock);
    if (!watch.run_hung_up && client_connect(&watch.connection)) {
        watch.inbox = (struct inbox){.bytes = watch.received, .capacity = INBOX_BYTES};
        watch.has_gap = true;
        os_lock_acquire(&watch.lock);
        watch.connected = true;
        watch.wished++;
        ask_run();
        return;
    }

    const uint64_t start = os_monotonic_ms();
    const uint32_t copied = watch.survey.topics;
    const enum helper_status status = survey_update(&watch.survey, SURVEY_MACHINE, topics, tell);
    const uint64_t end = os_monotonic_ms();

    if (watch.run_hung_up)
        survey_tell_of_gap(~copied, tell);
    os_lock_acquire(&watch.lock);
    watch.run_hung_up = false;
    watch.survey_at = end + max(SURVEY_PAUSE_MS, (end - start) * SURVEY_SHARE);
    watch.met = wished;
    watch.status = status;
}

/* Does one piece of work, or waits a while for the thread that is doing one. */
static void work(uint32_t patience_ms)
{
    if (watch.at_work) {
        os_condition_wait(&watch.changed, &watch.lock, patience_ms);
        return;
    }
    watch.at_work = true;
    if (watch.connected)
        work_connected();
    else
        work_alone();
    watch.at_work = false;
    os_condition_wake_all(&watch.changed);
}

static void shut_down(void)
{
    if (watch.connected)
        disconnect();
    survey_keep_only(&watch.survey, 0);
    watch.wanted = (struct topics){0};
    watch.run_hung_up = false;
}

static void keep_watch(struct os_thread_task *task)
{
    (void)task;
    os_lock_acquire(&watch.lock);
    while (is_needed()) {
        const uint64_t now = os_monotonic_ms();

        if (!watch.connected && now < watch.survey_at)
            os_condition_wait(&watch.changed, &watch.lock, (uint32_t)(watch.survey_at - now));
        else
            work(OS_FOREVER);
    }
    shut_down();
    watch.has_thread = false;
    os_lock_release(&watch.lock);
}

/* Only the run's answer can end the thread's wait in a read. */
static void end_if_unneeded(void)
{
    if (is_needed())
        return;
    if (!watch.has_thread) {
        shut_down();
        return;
    }
    watch.wished++;
    ask_run();
    os_condition_wake_all(&watch.changed);
}

static bool start_thread(void)
{
    static struct os_thread_task task = {keep_watch};

    if (watch.has_thread)
        return true;
    watch.has_thread = true;
    os_lock_release(&watch.lock);

    const bool started = os_thread_start(&task);

    os_lock_acquire(&watch.lock);
    watch.has_thread = started;
    return started;
}

/*
 * If the run already reports the listener's topic, not waiting for a stopped run costs only that
 * the listener may hear of an earlier change.
 */
static void catch_up(const struct listener *listener)
{
    const uint64_t wish = ++watch.wished;
    const uint64_t deadline = os_monotonic_ms() + CATCH_UP_MS;

    ask_run();
    while (watch.met < wish) {
        const uint32_t served = listener->once ? watch.served.all : watch.served.copied;
        const uint64_t now = os_monotonic_ms();

        if (!(served & helper_topic(listener->kind)))
            work(OS_FOREVER);
        else if (now < deadline)
            work((uint32_t)(deadline - now));
        else
            break;
    }
}

DWORD watch_add(struct listener *listener)
{
    if (os_process_is_exiting())
        return ERROR_CANCELLED;
    wine_open();
    os_lock_acquire(&watch.lock);
    watch.joining++;
    watch.wanted.all |= helper_topic(listener->kind);
    if (!listener->once)
        watch.wanted.copied |= helper_topic(listener->kind);
    catch_up(listener);

    DWORD error = error_of(watch.status);

    if (error == NO_ERROR && !start_thread())
        error = ERROR_NOT_ENOUGH_MEMORY;
    if (error == NO_ERROR) {
        listener->next = watch.listeners;
        watch.listeners = listener;
    }
    watch.joining--;
    end_if_unneeded();
    os_lock_release(&watch.lock);
    return error;
}

bool watch_remove(struct listener *listener)
{
    struct listener **link = &watch.listeners;

    os_lock_acquire(&watch.lock);
    while (*link && *link != listener)
        link = &(*link)->next;

    const bool found = *link != NULL;

    if (found)
        *link = listener->next;
    end_if_unneeded();
    os_lock_release(&watch.lock);
    return found;
}
