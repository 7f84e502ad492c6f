#include "harness/concurrency.h"

#include <stdlib.h>

#include "harness/fixture.h"

enum {
    SETTLE_MS = 20
};

struct task {
    DWORD (*call)(void);
    DWORD result;
    struct thread *thread;
    atomic_bool started;
    atomic_bool finished;
};

struct stage stage;

void reset_stage(void)
{
    memset(&stage, 0, sizeof stage);
}

void wait_at_gate(void)
{
    stage.arrived++;
    AWAIT(stage.gate_open);
}

void open_gate(void)
{
    stage.gate_open = true;
}

void settle(void)
{
    sleep_ms(SETTLE_MS);
}

static void run_task(void *argument)
{
    struct task *task = argument;

    task->started = true;
    task->result = task->call();
    task->finished = true;
}

struct task *start_task(DWORD (*call)(void))
{
    struct task *task = calloc(1, sizeof *task);

    if (!task)
        abort();
    task->call = call;
    task->thread = thread_start(run_task, task);
    return task;
}

bool is_blocked(struct task *task)
{
    AWAIT(task->started);
    settle();
    return !task->finished;
}

DWORD finish_task(struct task *task)
{
    AWAIT(task->finished);
    thread_join(task->thread);
    DWORD result = task->result;
    free(task);
    return result;
}

DWORD on_another_thread(DWORD (*call)(void))
{
    return finish_task(start_task(call));
}

DWORD deregister_self(void)
{
    return leave(self);
}

DWORD lock_and_unlock_dest(void)
{
    OK(RtmLockDestination(peer, stage.dest, TRUE, TRUE));
    return RtmLockDestination(peer, stage.dest, TRUE, FALSE);
}
