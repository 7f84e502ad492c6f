/* Reads questions, holds them back while the kernel's routes are in doubt, and sends the outboxes.
 */
#include "rtm-run/iphelper/clients.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "rtm-run/iphelper/question.h"

enum {
    /* A question waits so long for a scan, and then gets what is known. */
    SCAN_PATIENCE_MS = 2000,
    /* It waits so long for the first scan, and then fails. */
    FIRST_SCAN_PATIENCE_MS = 60000,
};

struct client {
    struct pollee up_pollee;
    struct pollee down_pollee;
    struct clients *all;
    int up;
    int down;
    bool has_left;
    bool is_full;
    bool was_identified;
    uint64_t asked_at; /* NEVER unless a question waits */
    struct helper_question question;
    struct asker asker;
};

static const char *fault_in(const struct client *client, ssize_t size)
{
    const struct asker *asker = &client->asker;

    if (size != sizeof client->question)
        return "a part of a question";
    if (client->asked_at != NEVER || asker->listing.phase != LISTING_IDLE ||
        outbox_unsent(&asker->outbox) > (asker->listens ? 2 * MAX_UNSENT_BYTES : 0))
        return "a question before it had read the last answer";
    if (asker->listens && client->question.verb != HELPER_LISTEN)
        return "a question while it listens";
    return question_check(&client->question);
}

static void read_question(struct pollee *pollee)
{
    struct client *client = OWNER_OF(pollee, struct client, up_pollee);
    const ssize_t size = read(client->up, &client->question, sizeof client->question);

    if (size < 0 && errno == EAGAIN)
        return;

    const char *fault = size > 0 ? fault_in(client, size) : NULL;

    if (fault && rate_limit_admit(&client->all->connections->rate_limit))
        say("dropped a client of IP Helper, because it sent %s. Is the prefix's iphlpapi.dll of "
            "this build?",
            fault);
    client->has_left = size <= 0 || fault;
    client->asked_at = now_ms();
}

static void note_room(struct pollee *pollee)
{
    OWNER_OF(pollee, struct client, down_pollee)->is_full = false;
}

static bool admit(struct helper_port *port, int up, int down)
{
    struct clients *clients = OWNER_OF(port, struct clients, port);

    if (clients->count == MAX_CLIENTS) {
        if (rate_limit_admit(&clients->connections->rate_limit))
            say("turned a client of IP Helper away, because %u are connected and that is the most",
                MAX_CLIENTS);
        return false;
    }

    struct client *client = allocate(sizeof *client);

    *client = (struct client){.up_pollee = {read_question},
                              .down_pollee = {note_room},
                              .all = clients,
                              .up = up,
                              .down = down,
                              .asked_at = NEVER};
    clients->all[clients->count++] = client;
    poller_set(clients->poller, EPOLL_CTL_ADD, up, EPOLLIN, &client->up_pollee);
    poller_set(clients->poller, EPOLL_CTL_ADD, down, EPOLLONESHOT, &client->down_pollee);
    return true;
}

void clients_open(struct clients *clients, struct helper *helper, struct connections *connections)
{
    *clients = (struct clients){.port = {admit},
                                .helper = helper,
                                .connections = connections,
                                .poller = poller_create(),
                                .deadline = NEVER};
    connections->helper_port = &clients->port;
}

static void dismiss(struct clients *clients, uint32_t place)
{
    struct client *client = clients->all[place];

    helper_dismiss(clients->helper, &client->asker);
    poller_close(clients->poller, client->up);
    poller_close(clients->poller, client->down);
    clients->all[place] = clients->all[--clients->count];
    free(client);
}

void clients_read(const struct clients *clients)
{
    if (clients->count > 0)
        poller_serve(clients->poller);
}

static void answer(struct clients *clients, struct client *client)
{
    const uint32_t verb = client->question.verb;

    /* That takes a search of /proc, which a program that only reads is spared. */
    if (verb == HELPER_CREATE_ROUTE && !client->was_identified) {
        connections_identify(clients->connections, client->up, &(struct control_table){0});
        client->was_identified = true;
    }
    if (verb == HELPER_LIST_ROUTES)
        fcntl(client->down, F_SETPIPE_SZ, FIFO_BYTES);
    helper_answer(clients->helper, &client->asker, &client->question);
    client->asked_at = NEVER;
}

static void answer_if_ready(struct clients *clients, struct client *client)
{
    struct kernel *kernel = clients->helper->kernel;
    const bool needs_routes = helper_needs_routes(&client->question);
    const bool is_known = !needs_routes || kernel_follow_main_table(kernel);
    const bool is_settled =
        needs_routes ? watch_is_settled(&kernel->watch) && kernel->foreign.sources->next_work != 0
                     : kernel->watch.is_current;
    const uint64_t deadline =
        client->asked_at + (is_known ? SCAN_PATIENCE_MS : FIRST_SCAN_PATIENCE_MS);

    if (!(is_known && is_settled) && deadline > now_ms()) {
        clients->deadline = earlier(clients->deadline, deadline);
    } else if (is_known) {
        answer(clients, client);
    } else {
        outbox_put_end(&client->asker.outbox, HELPER_UNREADABLE);
        client->asked_at = NEVER;
    }
}

/* True if more could be sent at once. */
static bool send_some(const struct clients *clients, struct client *client)
{
    struct asker *asker = &client->asker;

    if (client->is_full)
        return false;
    if (outbox_unsent(&asker->outbox) == 0)
        listing_continue(&asker->listing);
    client->is_full =
        outbox_unsent(&asker->outbox) > 0 && !outbox_send(&asker->outbox, client->down);
    if (client->is_full)
        poller_set(clients->poller, EPOLL_CTL_MOD, client->down, EPOLLOUT | EPOLLONESHOT,
                   &client->down_pollee);
    return !client->is_full &&
           (asker->listing.phase != LISTING_IDLE || outbox_unsent(&asker->outbox) > 0);
}

bool clients_answer(struct clients *clients)
{
    bool has_more = false;

    clients->deadline = NEVER;
    for (uint32_t i = clients->count; i-- > 0;) {
        if (clients->all[i]->has_left)
            dismiss(clients, i);
    }
    for (uint32_t i = 0; i < clients->count; i++) {
        if (clients->all[i]->asked_at != NEVER)
            answer_if_ready(clients, clients->all[i]);
    }
    for (uint32_t i = 0; i < clients->count; i++)
        has_more |= send_some(clients, clients->all[i]);
    return has_more;
}

void clients_close(struct clients *clients)
{
    while (clients->count > 0) {
        struct client *client = clients->all[clients->count - 1];

        /* It can read the FIFO after we have gone. What does not fit there is lost. */
        if (client->asker.listens && outbox_unsent(&client->asker.outbox) > 0) {
            fcntl(client->down, F_SETPIPE_SZ, FIFO_BYTES);
            outbox_send(&client->asker.outbox, client->down);
        }
        dismiss(clients, clients->count - 1);
    }
}
