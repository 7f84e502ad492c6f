/*
 * The socket on which rtmctl asks. Only the user who runs rtm-run is answered, and root. Nothing
 * here blocks, and a client that does not read has one buffer waiting for it.
 */
#ifndef RTM_RUN_CONTROL_CONTROL_H
#define RTM_RUN_CONTROL_CONTROL_H

#include "rtm-run/base/poller.h"
#include "rtm-run/control/report.h"

enum {
    /* One more ends the oldest that has not asked anything, or else the oldest. */
    MAX_CALLERS = 32
};

struct control {
    struct pollee pollee;
    struct rib_observer observer;
    struct reporter reporter;
    int poller;
    int listener; /* -1 if there is none */
    bool has_callers;
    struct caller *callers[MAX_CALLERS]; /* oldest first */
    uint32_t caller_count;
    uint32_t monitor_count;
};

/* The folder may be -1. */
void control_open(struct control *control, int folder, const struct kernel *kernel,
                  const struct offers *offers);
/* Call it in every turn, after the RIB has changed. True if more could be done at once. */
bool control_work(struct control *control);
/* Tells those who monitor that the run has ended. */
void control_close(struct control *control);

#endif
