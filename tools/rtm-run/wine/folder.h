/*
 * A run's two folders, which lib/wire/wire.h describes. Only the user can enter them. Each is
 * locked for as long as rtm-run runs, which is how a later run tells that one was left behind.
 *
 * Windows programs can write anywhere in the prefix. So no link is followed on the way from there
 * to the folder, nothing that lies there is ever read, and all files are reached through a
 * descriptor.
 */
#ifndef RTM_RUN_WINE_FOLDER_H
#define RTM_RUN_WINE_FOLDER_H

#include "lib/wire/wire.h"
#include "rtm-run/conf/options.h"

enum folder_place {
    FOLDER_IN_TMP,
    FOLDER_IN_PREFIX,
    FOLDER_COUNT,
};

struct folders {
    char path[WIRE_MAX_FOLDER];    /* of FOLDER_IN_TMP */
    int descriptors[FOLDER_COUNT]; /* FOLDER_IN_PREFIX's is -1 if it cannot be made */
    const char *name_in_prefix;
};

/*
 * Makes the folders, which last until the process exits, and removes those that killed runs left.
 * Under --all, it dies if the folder in the prefix cannot be made, or belongs to another run.
 */
const struct folders *folders_create(const struct options *options);

/* Opens a folder of C:\windows, after folders_create. -1 if it is missing, or behind a link. */
int folder_open_in_windows(const char *name);

/* A new FIFO that is open for reading, or also for writing, without blocking. -1 with errno. */
int folder_make_fifo(int folder, const char *name, int access);

/* dll_links.c: our iphlpapi.dll and mprapi.dll reach Wine's own through links in the system
 * folders. The links dangle once Wine has moved, and then every call that is passed on aborts its
 * program. */

/* Points the links that dangle at the Wine that will run the program, or says why it cannot. */
void dll_links_repair(const struct folders *folders);

#endif
