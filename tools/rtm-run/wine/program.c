/* Follows the program and the keeper through a signalfd, until they and the children have ended. */
#include "rtm-run/wine/program.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "lib/wire/wire.h"
#include "rtm-run/wine/dll_check.h"
#include "rtm-run/wine/wine.h"

enum {
    /* A second signal kills the program, unless it is so soon that sudo or timeout repeated it. */
    ECHO_MS = 1000,
    /* Wine's own processes can be recognised only once they have set their names, so we poll. */
    POLL_MS = 250,
};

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

/* We become a subreaper only now, so what the keeper's Wine has started is never adopted. */
static void launch(struct program *program)
{
    const struct wine_job job = {.command = program->command,
                                 .wire_folder = program->wire_folder,
                                 .input = STDIN_FILENO,
                                 .output = STDOUT_FILENO};

    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    program->process = wine_start(&job);
    program->children =
        (struct children){.group = program->process, .spared = program->keeper.process};
    program->outcome = (struct outcome){.file = program->command[0], .leader = program->process};
    program->running = true;
}

static void set_status(struct program *program, int status)
{
    program->exit_status = status;
    program->status_known = true;
}

static void note_program_end(struct program *program, const siginfo_t *end)
{
    outcome_note(&program->outcome, end);

    const struct ending *ending = outcome_ending(&program->outcome);

    if (!ending || program->status_known)
        return;
    set_status(program, ending->status);
    if (ending->signal != 0 && !program->forced)
        say("%s was killed by signal %d (%s)", program->command[0], ending->signal,
            strsignal(ending->signal));
}

static void note_keeper_end(struct program *program, const siginfo_t *end)
{
    const bool no_wine = end->si_code == CLD_EXITED && end->si_status == EXIT_NO_WINE;
    const enum keeper_end how = keeper_ended(&program->keeper);

    program->children.spared = 0;
    if (how == KEEPER_DONE)
        return;
    program->stopping = true;
    program->forced = true;
    /* A service that does not stop leaves a program's own exit status as it is. */
    if (how == KEEPER_LOST || !program->command[0])
        set_status(program, no_wine ? EXIT_NO_WINE : EXIT_TROUBLE);
}

static void reap(struct program *program)
{
    siginfo_t end = {0};

    /* Until it is reaped, a child keeps its name and its group. */
    while (waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid != 0) {
        if (end.si_pid == program->keeper.process)
            note_keeper_end(program, &end);
        else if (program->running)
            note_program_end(program, &end);
        waitpid(end.si_pid, NULL, 0);
    }
    if (program->running && program->outcome.first.process != 0)
        program->next_poll = 0;
}

static void hurry(struct program *program)
{
    if (program->hurried)
        return;
    program->hurried = true;
    program->forced = true;
    if (program->running && children_signal(&program->children, SIGKILL))
        say("the program did not stop when asked, and was killed");
    keeper_stop_services(&program->keeper, 0);
}

static void note_signal(struct program *program, int signal_number)
{
    if (!program->stopping && program->command[0] && program->process == 0)
        set_status(program, EXIT_SIGNALLED + signal_number); /* the program will never run */
    program->stopping = true;
    if (program->signalled_at == NEVER)
        program->signalled_at = now_ms();
    else if (program->asked_at != NEVER && now_ms() - program->signalled_at >= ECHO_MS)
        hurry(program);
}

/*
 * Whether Ctrl-C was typed at a program that reads keys, for which Wine has made the terminal raw.
 * What that means is then up to the program: a shell only drops its line.
 */
static bool is_key_for_program(const struct program *program, const struct signalfd_siginfo *signal)
{
    struct termios terminal;

    return signal->ssi_signo == SIGINT && signal->ssi_code == SI_KERNEL && program->running &&
           !program->stopping && tcgetattr(STDIN_FILENO, &terminal) == 0 &&
           !(terminal.c_lflag & ICANON);
}

static uint64_t end_of_grace(const struct program *program)
{
    if (program->asked_at == NEVER || program->hurried)
        return NEVER;
    return program->asked_at + program->grace_seconds * UINT64_C(1000);
}

/* The program may need the services while it stops, so they are asked after half of the grace. */
static uint64_t turn_of_services(const struct program *program)
{
    if (program->asked_at == NEVER || program->keeper.process == 0 || program->keeper.asked)
        return NEVER;
    return program->asked_at + (program->running ? program->grace_seconds * UINT64_C(500) : 0);
}

static bool has_yet_to_ask(const struct program *program)
{
    return program->stopping && program->asked_at == NEVER;
}

static void ask_to_stop(struct program *program)
{
    char flag[PATH_MAX];

    /* This file tells rtmsh that the Ctrl-C is ours and not a key. Without it the grace just runs
     * out. */
    snprintf(flag, sizeof flag, "%s/" WIRE_STOP_FLAG, program->wire_folder);
    (void)mknod(flag, S_IFREG | 0600, 0);
    program->asked_at = now_ms();
    if (program->running)
        children_signal(&program->children, SIGINT);
}

static void look_for_children(struct program *program, uint64_t now)
{
    program->running = children_signal(&program->children, program->hurried ? SIGKILL : 0);
    program->next_poll = program->running ? now + POLL_MS : NEVER;
    if (program->running)
        return;
    /* A program that outlived its launcher may be taken for a part of Wine, and not be awaited. */
    if (!program->status_known)
        set_status(program, program->outcome.first.status);
    if (program->keeper.process != 0)
        program->stopping = true;
}

static uint64_t next_deadline(const struct program *program)
{
    if (has_yet_to_ask(program))
        return 0;
    return earlier(earlier(end_of_grace(program), program->next_poll), turn_of_services(program));
}

static void follow(struct task *task)
{
    struct program *program = OWNER_OF(task, struct program, task);
    struct signalfd_siginfo received;

    if (has_yet_to_ask(program))
        ask_to_stop(program);
    while (read(program->signal_queue, &received, sizeof received) > 0) {
        if (received.ssi_signo == SIGCHLD)
            reap(program);
        else if (is_key_for_program(program, &received))
            children_signal(&program->children, SIGINT);
        else
            note_signal(program, (int)received.ssi_signo);
    }
    if (program->keeper.ready && program->command[0] && program->process == 0 && !program->stopping)
        launch(program);

    const uint64_t now = now_ms();

    if (end_of_grace(program) <= now)
        hurry(program);
    if (program->next_poll <= now)
        look_for_children(program, now);
    if (turn_of_services(program) <= now)
        keeper_stop_services(&program->keeper, end_of_grace(program));
    program->finished = !program->running && program->keeper.process == 0;
    task_schedule(task, next_deadline(program));
}

void program_start(struct program *program, const struct options *options, const char *wire_folder,
                   int prefix_folder)
{
    *program = (struct program){.task.run = follow,
                                .command = options->command,
                                .wire_folder = wire_folder,
                                .grace_seconds = options->grace_seconds,
                                .signal_queue = take_over_signals(),
                                .signalled_at = NEVER,
                                .asked_at = NEVER,
                                .next_poll = NEVER};
    loop_watch(program->signal_queue, EPOLLIN, &program->task);
    if (options->all) {
        dll_check_prefix();
        warn_of_loaded_releases();
        keeper_start(&program->keeper, wire_folder, prefix_folder, &program->task);
    } else {
        launch(program);
    }
}
