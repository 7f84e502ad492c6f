/* Finds the ids in what is written to a door. An id becomes a file's name, so nothing else may. */
#ifndef RTM_RUN_IPC_KNOCK_H
#define RTM_RUN_IPC_KNOCK_H

#include <stdbool.h>

#include "lib/wire/message.h"

/* Ready when zeroed. */
struct knock_reader {
    uint32_t digits;
    char id[MIRROR_ID_DIGITS + 1];
};

/*
 * True if this byte completes an id. The digits before a newline are one whatever came before them,
 * so that one client's rubbish does not spoil another's knock.
 */
bool knock_take(struct knock_reader *reader, uint8_t byte);

#endif
