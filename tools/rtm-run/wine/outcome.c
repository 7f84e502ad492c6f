/* Behind a launcher, the program is the oldest of our children that have its name. */
#include "rtm-run/wine/outcome.h"

#include <stdlib.h>
#include <unistd.h>

#include "rtm-run/base/common.h"
#include "rtm-run/base/procfs.h"
#include "rtm-run/wine/children.h"

/* Linux hands out process ids in turn, and wraps around, so age counts from the leader's. */
static bool is_older(const struct outcome *outcome, pid_t one, pid_t other)
{
    return other == 0 || (uint32_t)(one - outcome->leader) < (uint32_t)(other - outcome->leader);
}

/*
 * A program that shares the launcher's console is in its session. That tells it from an older
 * service that runs the same file.
 */
static bool is_likelier(const struct outcome *outcome, pid_t one, pid_t other, bool other_attached)
{
    const bool attached = getsid(one) == outcome->leader;

    return other != 0 && attached != other_attached ? attached : is_older(outcome, one, other);
}

static void find_survivor(struct outcome *outcome)
{
    pid_t best = outcome->oldest.process;
    bool attached = outcome->oldest.attached;
    DIR *walk = NULL;

    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (process != outcome->leader && is_our_child(process) &&
            child_runs(process, outcome->file) && is_likelier(outcome, process, best, attached)) {
            outcome->survivor = best = process;
            attached = getsid(process) == outcome->leader;
        }
    }
    if (outcome->survivor != 0)
        outcome->pending = procfs_status(outcome->survivor, "\nShdPnd:", 16);
}

void outcome_note(struct outcome *outcome, const siginfo_t *end)
{
    const bool signalled = end->si_code != CLD_EXITED;
    const struct ending ending = {
        .process = end->si_pid,
        .attached = getsid(end->si_pid) == outcome->leader,
        .signal = signalled ? end->si_status : 0,
        .status = signalled ? EXIT_SIGNALLED + end->si_status : end->si_status,
    };

    if (outcome->first.process != 0) {
        if (ending.process == outcome->survivor && outcome->oldest.process != outcome->survivor)
            outcome->oldest = ending;
    } else if (ending.process == outcome->leader) {
        outcome->first = ending;
        outcome->launched = child_runs(ending.process, "start.exe");
        if (outcome->launched)
            find_survivor(outcome);
    } else if (child_runs(ending.process, outcome->file) &&
               is_likelier(outcome, ending.process, outcome->oldest.process,
                           outcome->oldest.attached)) {
        outcome->oldest = ending;
    }
}

/*
 * A launcher ends when the program tells Wine's server that it is exiting, or dies. So if the fatal
 * signal came only after that, the program had ended in order. The server sends SIGKILL then, and
 * Wine's own exit can crash.
 */
static bool was_killed_while_exiting(const struct outcome *outcome)
{
    const int signal = outcome->oldest.signal;

    return (signal == SIGKILL || signal == SIGSEGV) && outcome->survivor != 0 &&
           !(outcome->pending >> (signal - 1) & 1);
}

const struct ending *outcome_ending(const struct outcome *outcome)
{
    const struct ending *launcher = &outcome->first;
    const struct ending *program = &outcome->oldest;

    if (launcher->process == 0 || (outcome->survivor != 0 && program->process != outcome->survivor))
        return NULL;
    if (!outcome->launched || program->process == 0)
        return launcher;
    if (launcher->signal != 0)
        return program;
    /* Wine gives a process that died the status 0 or 1. Any other is the program's own. */
    return program->signal != 0 && launcher->status <= EXIT_FAILURE &&
                   !was_killed_while_exiting(outcome)
               ? program
               : launcher;
}
