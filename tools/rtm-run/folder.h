/* The channel's folder, which only the user can enter. It is locked for as long as we run. */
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
