/* How a running rtmhost is told to stop, or to read its configuration again. */
#ifndef RTMHOST_SIGNALS_H
#define RTMHOST_SIGNALS_H

#include "routing.h"

#include <stdbool.h>

struct signals {
    HANDLE stop;
    HANDLE reload;
    HANDLE finished; /* set by the manager, for a console handler that may not return before */
};

/* `file` is the configuration file, or NULL. Returns NULL on failure. */
const struct signals *signals_listen(const wchar_t *file);

/* False if no rtmhost runs with that file in this Wine prefix. */
bool signals_send_reload(const wchar_t *file);

#endif
