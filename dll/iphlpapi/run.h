/*
 * The process's run: the one that RTM_RUN_CHANNEL names, else the one for the whole prefix, else
 * the prefix's oldest. The process keeps to it while it lives, and then looks for the next.
 */
#ifndef IPHLPAPI_RUN_H
#define IPHLPAPI_RUN_H

#include "lib/wire/connect.h"
#include "rows.h"

enum run_outcome {
    RUN_REACHED,
    RUN_NONE,
    RUN_HANGS_UP, /* as one does that is older than this DLL */
    RUN_SILENT,   /* it has not taken the connection in time */
};

/* Any thread may ask. The rows are empty unless the run was reached. */
enum run_outcome run_ask(const struct helper_question *question, struct rows *rows,
                         enum helper_status *status);

/* Makes a further connection to the same run, with blocking ends. */
bool run_connect(struct wire_connection *connection);
bool run_send(const struct wire_connection *connection, const struct helper_question *question);
void run_disconnect(const struct wire_connection *connection);

#endif
