/*
 * Ctrl-C in a shell that a person types at. At the prompt it comes as the key VK_CANCEL, and during
 * a command it asks that command to stop. Until interrupt_catch is called, it ends the process.
 */
#ifndef RTMSH_INTERRUPT_H
#define RTMSH_INTERRUPT_H

#include <windows.h>

#include "lib/text/text.h"

bool interrupt_catch(struct problem *problem);

/* Says whether the shell is now reading keys, and forgets an earlier Ctrl-C. */
void interrupt_set_at_prompt(bool reading);

/* False if the running command should stop. */
bool interrupt_check(struct problem *problem);

/* Waits for the time to pass or for `event`, which may be NULL. False if Ctrl-C came first. */
bool interrupt_wait(HANDLE event, uint32_t milliseconds, bool *signalled, struct problem *problem);

#endif
