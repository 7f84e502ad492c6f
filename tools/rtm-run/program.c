/* Starts Wine, and follows the program through a signalfd until it and its children have ended. */
#include "program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "children.h"
#include "privilege.h"
#include "wire/message.h"

enum {
    /*
     * A second signal kills the program, unless it comes so soon that sudo or timeout repeated it.
     */
    ECHO_MS = 1000,
    /* Wine's own processes can be recognised only once they have set their names, so we poll. */
    POLL_MS = 250,
};

static char **wine_command(char **command)
{
    static char default_wine[] = "wine";
    char *wine = getenv("WINE");
    size_t count = 1;

    while (command[count])
        count++;

    char **words = allocate((count + 2) * sizeof *words);

    words[0] = wine && *wine ? wine : default_wine;
    memcpy(words + 1, command, count * sizeof *words);
    /* Wine looks a bare name up in its own folders first. */
    if (!strchr(command[0], '/') && access(command[0], F_OK) == 0 &&
        asprintf(&words[1], "./%s", command[0]) < 0)
        fail("out of memory");
    return words;
}

static _Noreturn void become_wine(char **command, const char *wire_folder)
{
    char **words = wine_command(command);
    sigset_t none;

    if (setsid() < 0 || setenv(MIRROR_VARIABLE, wire_folder, true) != 0 || !privilege_drop()) {
        say("cannot prepare to run Wine: %s", last_error());
        _exit(EXIT_TROUBLE);
    }
    /* A shell starts its background jobs with SIGINT ignored. */
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], words);
    say("cannot run %s: %s. Install Wine, or name its command in WINE.", words[0], last_error());
    _exit(EXIT_NO_WINE);
}

static int take_over_signals(void)
{
    struct sigaction hangup;
    sigset_t taken;

    sigemptyset(&taken);
    sigaddset(&taken, SIGCHLD);
    sigaddset(&taken, SIGINT);
    sigaddset(&taken, SIGTERM);
    sigaddset(&taken, SIGQUIT);
    /* Under nohup, SIGHUP stays ignored. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&taken, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_BLOCK, &taken, NULL);
    return signalfd(-1, &taken, SFD_NONBLOCK | SFD_CLOEXEC);
}

void program_start(struct program *program, const struct options *options, const char *wire_folder)
{
    int gate[2];
    char nothing;

    *program = (struct program){.file = options->command[0],
                                .signals = take_over_signals(),
                                .grace_seconds = options->grace_seconds,
                                .asked_at = NEVER,
                                .next_poll = NEVER};
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    if (program->signals < 0 || pipe2(gate, O_CLOEXEC) != 0)
        fail("cannot start a process: %s", last_error());
    program->process = fork();
    if (program->process < 0)
        fail("cannot start a process: %s", last_error());
    if (program->process == 0)
        become_wine(options->command, wire_folder);
    program->group = program->process;
    /* The gate closes when it runs Wine. By then there is a group to signal. */
    close(gate[1]);
    if (read(gate[0], &nothing, 1) < 0)
        say("cannot wait for Wine to start: %s", last_error());
    close(gate[0]);
}

/* Numbers are handed out in turn, and start again from the bottom. */
static bool is_older(const struct program *program, pid_t one, pid_t other)
{
    return (uint32_t)(one - program->process) < (uint32_t)(other - program->process);
}

/*
 * Wine's server kills a process that takes half a second to exit. If that is the launcher of a
 * 64-bit program, the status that it was passing on is lost. But the program is our child too, as
 * the oldest of those that have its name, so its own status counts then.
 */
static void note_end(struct program *program, const siginfo_t *end)
{
    const pid_t child = end->si_pid;
    const bool signalled = end->si_code != CLD_EXITED;
    const int status = signalled ? EXIT_SIGNALLED + end->si_status : end->si_status;

    if (child == program->process && !program->exited) {
        program->exited = true;
        program->exit_status = status;
        program->launcher_killed = signalled && child_runs(child, "start.exe");
    } else if (child_runs(child, program->file) &&
               (program->oldest == 0 || is_older(program, child, program->oldest))) {
        program->oldest = child;
        program->oldest_status = status;
    }
    if (program->launcher_killed && program->oldest != 0)
        program->exit_status = program->oldest_status;
}

static void reap(struct program *program)
{
    siginfo_t end = {0};

    /* Until it is reaped, a child keeps its name and its group. */
    while (waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid != 0) {
        note_end(program, &end);
        waitpid(end.si_pid, NULL, 0);
    }
    if (program->exited)
        program->next_poll = 0;
}

static void force(struct program *program)
{
    if (!program->forced && children_signal(&program->group, SIGKILL))
        say("the program did not stop when asked, and was killed");
    program->forced = true;
}

static void ask_to_stop(struct program *program)
{
    if (program->asked_at == NEVER) {
        program->asked_at = now_ms();
        children_signal(&program->group, SIGINT);
    } else if (now_ms() - program->asked_at >= ECHO_MS) {
        force(program);
    }
}

static uint64_t end_of_grace(const struct program *program)
{
    if (program->asked_at == NEVER || program->forced)
        return NEVER;
    return program->asked_at + program->grace_seconds * UINT64_C(1000);
}

void program_poll(struct program *program)
{
    struct signalfd_siginfo received;

    while (read(program->signals, &received, sizeof received) > 0) {
        if (received.ssi_signo == SIGCHLD)
            reap(program);
        else
            ask_to_stop(program);
    }

    const uint64_t now = now_ms();

    if (end_of_grace(program) <= now)
        force(program);
    if (program->next_poll <= now) {
        program->finished = !children_signal(&program->group, program->forced ? SIGKILL : 0);
        program->next_poll = program->finished ? NEVER : now + POLL_MS;
    }
}

uint64_t program_deadline(const struct program *program)
{
    return earlier(end_of_grace(program), program->next_poll);
}
