#include "rtm/mirror/standby.h"

/* A native program is in no Wine prefix, so no run with --all is ever its own. */
void standby_await_run(struct os_thread_task *task)
{
    (void)task;
}
