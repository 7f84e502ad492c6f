/* The process's side of lib/wire/summons.h. */
#ifndef RTM_MIRROR_STANDBY_H
#define RTM_MIRROR_STANDBY_H

#include "lib/os/os.h"

/* Has a new thread run the task once, when the next run with --all starts. */
void standby_await_run(struct os_thread_task *task);

/* These two are for DllMain. */
void standby_note_new_thread(void);
void standby_end(void);

#endif
