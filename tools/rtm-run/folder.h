/*
 * The folder that holds the wire's FIFOs. Only the user can enter it. It is locked for as long as
 * rtm-run runs, which is how a later run tells that one was left behind.
 */
#ifndef RTM_RUN_FOLDER_H
#define RTM_RUN_FOLDER_H

#include "wire/message.h"

struct folder {
    char path[MIRROR_MAX_FOLDER];
    int descriptor;
};

/* Removes the user's folders that killed runs left, too. */
void folder_create(struct folder *folder);
void folder_remove(const struct folder *folder);

#endif
