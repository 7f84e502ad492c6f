/*
 * A DLL's client of rtm-run, for the questions of helper.h. The process's run is the one that
 * WIRE_VARIABLE names, for it or for the ancestor that Wine was started with. Else it is the one
 * for the whole prefix, else the prefix's oldest that is not dry. The process keeps to that run
 * while it lives, and then looks for the next; but a dry run's process takes no real one.
 */
#ifndef LIB_WIRE_CLIENT_H
#define LIB_WIRE_CLIENT_H

#include "lib/wire/connect.h"
#include "lib/wire/helper.h"

enum client_outcome {
    CLIENT_ANSWERED,
    CLIENT_NO_RUN,
    CLIENT_DROPPED,   /* the run hangs up, as one of another release does */
    CLIENT_TIMED_OUT, /* the run has not taken the connection in time, so nothing was asked */
    CLIENT_STALLED,   /* the run is stopped, and a question that only reads does not wait for it */
};

/* Where the items of an answer go. A caller embeds this, and gets it back. */
struct answer {
    enum helper_kind kind; /* that the items must have */
    void (*add)(struct answer *answer, const union helper_item *item);
    void (*clear)(struct answer *answer); /* the answer broke off */
};

/* Any thread may ask. `answer` may be NULL for a verb that gives no items. */
enum client_outcome client_ask(const struct helper_message *question, struct answer *answer,
                               enum helper_status *status);
/*
 * Sends up to HELPER_MOST_AHEAD changes together, if the process is connected. Gives how many of
 * them were answered. The rest are for client_ask, which looks for another run.
 */
uint32_t client_ask_ahead(const struct helper_route_question questions[], uint32_t count,
                          enum helper_status statuses[]);
/* These two come before a change, so they wait for a stopped run as a change does. */
bool client_has_run(void);
/* Also true for a process whose dry run has ended. */
bool client_is_dry_run(void);

/* Makes a further connection to the same run, with blocking ends. False for a stopped run. */
bool client_connect(struct wire_connection *connection);
/* Finds the process's run; or, unless `channel` is NULL, that of one with this WIRE_VARIABLE. */
bool client_find_run(const char *channel, struct wire_search *run);
/* Connects to any service of that run, with blocking ends. Waits as a change does. */
enum wire_outcome client_connect_to(struct wire_search *run, enum wire_service service,
                                    struct wire_connection *connection);
bool client_send(const struct wire_connection *connection, const struct helper_message *question);
/* Waits at a blocking end for more bytes. False if there will be none. */
bool wire_fill(struct inbox *inbox, const struct os_fifo *file);
/* Waits for the next message, and checks it. NULL if the connection is of no more use. */
const struct helper_message *client_receive(const struct wire_connection *connection,
                                            struct inbox *inbox);
/* Likewise for any service. Its checker gives what is wrong with a frame, or NULL. */
typedef const char *frame_checker(const struct frame *frame);
const struct frame *client_receive_frame(const struct wire_connection *connection,
                                         struct inbox *inbox, frame_checker *check);

#endif
