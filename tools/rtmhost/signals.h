/* How a running rtmhost is told to stop, or to read its configuration again. */
#ifndef RTMHOST_SIGNALS_H
#define RTMHOST_SIGNALS_H

#include "routing.h"

#include <stdbool.h>

enum {
    STOP_SECONDS = 10 /* that each protocol has */
};

struct signals {
    HANDLE stop;
    HANDLE reload;
};

/* `file` is the configuration file, or NULL. Returns NULL on failure. */
const struct signals *signals_listen(const wchar_t *file);

/*
 * Once rtmhost has been asked to stop, it is ended by force if somewhat more than STOP_SECONDS pass
 * without this call. `suspect` is the name to report then, or NULL. The string must stay valid.
 */
void signals_note_progress(const char *suspect);

/* False if no rtmhost runs with that file in this Wine prefix. */
bool signals_send_reload(const wchar_t *file);

#endif
