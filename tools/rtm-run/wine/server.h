/* The wineserver of the run's Wine prefix. While it is the same one, so may its programs be. */
#ifndef RTM_RUN_WINE_SERVER_H
#define RTM_RUN_WINE_SERVER_H

#include "rtm-run/base/common.h"

/* No two servers have the same. */
struct server_identity {
    int64_t process;
    int64_t started_ns;
};

/* Opens the running server's own folder, which outlasts the server. -1 if none is running. */
int server_open_folder(struct server_identity *identity);

#endif
