#include "rtm-run/iphelper/clients.h"

#include <string.h>

#include "rtm-run/iphelper/helper.h"

enum {
    /* A question waits so long for a scan, and then gets what is known. */
    SCAN_PATIENCE_MS = 2000,
    /* A question waits so long for the first scan, and then fails. */
    FIRST_SCAN_PATIENCE_MS = 60000,
    /* Of the questions that one client has sent ahead. Events are read between two turns. */
    ANSWERED_PER_TURN = BATCH_REQUESTS,
};

static struct clients *clients_of(const struct stream *stream)
{
    return OWNER_OF(stream->service, struct clients, service);
}

static void open_client(struct stream *stream, const struct greeting *greeting)
{
    struct client *client = allocate(sizeof *client);

    (void)greeting;
    client->helper = &clients_of(stream)->helper;
    client->stream = client->subscriber.stream = stream;
    client->asked_at = NEVER;
    stream->client = client;
}

static bool may_go_ahead(const struct frame *frame)
{
    return frame->code == HELPER_CREATE_ROUTE || frame->code == HELPER_DELETE_ROUTE;
}

static void begin_question(struct client *client, const struct frame *frame)
{
    memcpy(&client->question, frame, frame_bytes(frame));
    client->asked_at = now_ms();
}

static const char *receive(struct stream *stream, const struct frame *frame)
{
    struct client *client = stream->client;
    const char *fault = verb_check(frame);

    if (fault)
        return fault;

    const bool is_ahead = may_go_ahead(frame) && may_go_ahead(&client->question.frame);
    const size_t may_be_unread = is_ahead ? HELPER_MOST_AHEAD * sizeof(struct frame) : 0;

    if ((client->asked_at != NEVER &&
         (!is_ahead || client->ahead.count + 1 == HELPER_MOST_AHEAD)) ||
        client->awaits_dns || !listing_is_idle(&client->listing) ||
        stream_unsent(stream) > (client->listens ? 2 * MAX_BACKLOG_BYTES : may_be_unread))
        return "a question before it had read the last answer";
    if (client->listens && frame->code != HELPER_LISTEN)
        return "a question while it listens";
    if (client->asked_at == NEVER)
        begin_question(client, frame);
    else
        memcpy(ARRAY_ADD(&client->ahead), frame, sizeof *client->ahead.at);
    task_wake(&clients_of(stream)->answerer);
    return NULL;
}

/* The question has to wait while the kernel's routes are in doubt, and this is then false. */
static bool try_to_answer(struct clients *clients, struct client *client)
{
    struct kernel *kernel = clients->helper.table.kernel;
    const bool needs_routes = verb_needs_routes(kernel, &client->question);
    const bool is_known = !needs_routes || kernel_follow_main_table(kernel);
    const bool is_busy =
        sources_are_busy(kernel->rib) || contests_are_busy(&clients->helper.table.contests);
    const bool is_settled =
        needs_routes ? events_are_settled(&kernel->events) && !is_busy : kernel->events.is_current;
    const uint64_t deadline =
        client->asked_at + (is_known ? SCAN_PATIENCE_MS : FIRST_SCAN_PATIENCE_MS);

    if (!(is_known && is_settled) && now_ms() < deadline) {
        kernel->waiter = &clients->answerer;
        task_hasten(kernel->waiter, is_busy ? 0 : deadline);
        return false;
    }
    /* Identifying takes a search of /proc, which a program that only reads is spared. */
    if (client->question.frame.code == HELPER_CREATE_ROUTE && !client->was_identified) {
        tables_identify(clients->tables, client->stream->up, &(struct control_table){0});
        client->was_identified = true;
    }
    if (is_known && needs_routes)
        notify_follow_routes(&clients->helper);
    if (is_known)
        verb_answer(client);
    else
        put_end(client->stream, HELPER_UNREADABLE);
    client->asked_at = NEVER;
    return true;
}

/* False if the client has sent no more. */
static bool take_next_question(struct client *client)
{
    if (client->ahead.taken == client->ahead.count) {
        ARRAY_CLEAR(&client->ahead);
        client->ahead.taken = 0;
        return false;
    }
    begin_question(client, &client->ahead.at[client->ahead.taken++].frame);
    return true;
}

/* If a change leaves work for the kernel, the next question waits a turn, as a later one would. */
static void answer_client(struct clients *clients, struct client *client)
{
    const struct kernel *kernel = clients->helper.table.kernel;

    for (uint32_t count = 1; try_to_answer(clients, client) && take_next_question(client);
         count++) {
        if (count == ANSWERED_PER_TURN || task_is_awake(&kernel->task)) {
            task_wake(&clients->answerer);
            break;
        }
    }
    /* This turn may be the run's last, and the client must hear of each change that was made. */
    stream_flush(client->stream);
}

static void answer_questions(struct task *task)
{
    struct clients *clients = OWNER_OF(task, struct clients, answerer);
    struct kernel *kernel = clients->helper.table.kernel;
    const struct stream *stream;

    kernel->waiter = NULL;
    kernel_work(kernel);
    if (sources_are_busy(kernel->rib))
        sources_work(kernel->rib);
    if (contests_are_busy(&clients->helper.table.contests))
        contests_work(&clients->helper.table.contests);
    TAILQ_FOREACH (stream, &clients->service.streams, link) {
        struct client *client = stream->client;

        if (client->asked_at != NEVER)
            answer_client(clients, client);
    }
}

static bool refill(struct stream *stream)
{
    struct client *client = stream->client;

    listing_continue(&client->listing);
    return !listing_is_idle(&client->listing);
}

static void close_client(struct stream *stream, const char *fault)
{
    struct client *client = stream->client;

    if (fault && may_tell_of_client())
        say("dropped a client of IP Helper, because it sent %s. Is the prefix's iphlpapi.dll of "
            "this build?",
            fault);
    /* A subscriber can read its FIFO after the run has gone. What does not fit there is lost. */
    if (client->listens && stream_unsent(stream) > 0) {
        widen_fifo(stream->down);
        stream_flush(stream);
    }
    ARRAY_CLEAR(&client->ahead);
    verbs_forget(client);
}

void clients_open(struct clients *clients, const struct tables *tables, struct ifaces *ifaces)
{
    struct kernel *kernel = tables->kernel;
    struct helper *helper = &clients->helper;

    *clients = (struct clients){
        .service = {"a client of IP Helper", open_client, receive, refill, .close = close_client},
        .helper = {.table = {.kernel = kernel, .ifaces = ifaces},
                   .settings = {.kernel = kernel},
                   .has_ipv6 = kernel_has_ipv6()},
        .tables = tables,
        .answerer = {.run = answer_questions, .goes_last = true}};
    service_init(&clients->service);
    contests_init(&helper->table.contests, kernel);
    rows_init(&helper->rows, &helper->table);
    notify_follow_links(helper);
    if (!kernel->dry_run)
        settings_recover(kernel->socket, kernel->owner.params.protocol);

    struct ledger_entries entries =
        ledger_open(&helper->table.ledger, kernel->rib->options, owner_inherits(&kernel->owner));

    if (entries.count > 0)
        verbs_take_over(helper, &entries);
    ARRAY_CLEAR(&entries);
}

uint32_t clients_undo_changes(struct clients *clients)
{
    const uint32_t count = rows_close(&clients->helper.rows);

    settings_undo_all(&clients->helper.settings);
    return count;
}
