/*
 * A process's threads take turns at its one connection, and none that only reads waits long for a
 * run that is stopped.
 *
 * A blocking read is several times quicker than any other under Wine, but has no timeout. So a
 * watchdog thread looks at the waits from the side. When one lasts, it asks the run for a new
 * connection, which a run grants at once however busy it is. If none comes, the run has *stalled*.
 */
#ifndef LIB_WIRE_TURN_H
#define LIB_WIRE_TURN_H

#include "lib/wire/connect.h"

enum {
    /* A run that grants no connection for so long has stalled. */
    STALL_MS = 700
};

/*
 * A hasty thread gets no turn while another waits for a stalled run. No thread gets one if the
 * process is exiting, and has killed the thread whose turn it is.
 */
bool turn_begin(bool is_hasty);
void turn_end(void);

/* The rest is for the thread whose turn it is. */

bool turn_run_has_stalled(void);
void turn_set_stalled(bool has_stalled);
/* Names the connection of the waits that follow. */
void turn_use(const struct wire_search *search, const struct wire_connection *connection);
/* These bracket a wait for an answer. A hasty one is broken off if the run stalls. */
void turn_begin_wait(bool is_hasty);
void turn_end_wait(void);
/* Ask after each read, whose bytes are then not to be trusted, and after the wait's end. */
bool turn_is_broken_off(void);

#endif
