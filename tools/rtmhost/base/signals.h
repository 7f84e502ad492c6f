/* The order to stop, which comes from Ctrl-C, from --stop or from the service manager. */
#ifndef RTMHOST_BASE_SIGNALS_H
#define RTMHOST_BASE_SIGNALS_H

#include <stdbool.h>

bool signals_listen(void);

/* For any thread. */
void signals_order_stop(void);
void signals_await_stop(void);

/*
 * Once rtmhost has been told to stop, it is ended by force if somewhat more than STOP_SECONDS pass
 * without this call. A protocol can hold it up inside rtm.dll, by a lock or in a callback.
 */
void signals_note_progress(void);

#endif
