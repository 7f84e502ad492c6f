/* Makes Wine's command line from WINE and the program's, and runs it in a child. */
#include "rtm-run/wine/wine.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#include "lib/wire/wire.h"
#include "rtm-run/base/common.h"

/* Returns only if it fails, with errno set. */
static void execute(char *const *wine, size_t wine_count, char *const *command)
{
    size_t count = 1;

    while (command[count])
        count++;

    char **words = allocate((wine_count + count + 1) * sizeof *words);

    memcpy(words, wine, wine_count * sizeof *words);
    memcpy(words + wine_count, command, count * sizeof *words);
    /* Wine looks a bare name up in its own folders first. */
    if (strchr(command[0], '/') || access(command[0], F_OK) != 0 ||
        asprintf(&words[wine_count], "./%s", command[0]) >= 0)
        execvp(words[0], words);
    free(words);
}

static _Noreturn void give_up(const char *wine, const char *reason)
{
    say("cannot run %s: %s. Install Wine, or name its command in WINE.", wine, reason);
    _exit(EXIT_NO_WINE);
}

static _Noreturn void execute_wine(char *const *command)
{
    static char default_wine[] = "wine";
    char *named = getenv("WINE");
    char *wine = named && *named ? named : default_wine;
    wordexp_t split;

    /* The whole of WINE may name a file, also on the PATH, with spaces or quotes in its name. */
    execute(&wine, 1, command);

    const int error = errno;

    if (strchr(wine, '/') && access(wine, F_OK) == 0)
        give_up(wine, strerror(error));
    if (wordexp(wine, &split, WRDE_NOCMD) != 0 || split.we_wordc == 0) {
        say("WINE must be a file, or words with closed quotes and none of | & ; < > ( ) { } ` "
            "outside them, not: %s",
            wine);
        _exit(EXIT_NO_WINE);
    }
    execute(split.we_wordv, split.we_wordc, command);
    give_up(split.we_wordv[0], last_error());
}

/* A file called NAME.so is a Winelib program, which needs Wine. */
static bool is_linux_program(const char *file)
{
    const char *extension = strrchr(file, '.');
    char magic[SELFMAG] = {0};

    if (access(file, X_OK) != 0 || (extension && strcmp(extension, ".so") == 0))
        return false;

    const int descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    return read(descriptor, magic, sizeof magic) > 0 &&
           (memcmp(magic, ELFMAG, SELFMAG) == 0 || memcmp(magic, "#!", 2) == 0);
}

static bool prevent_boot(void)
{
    return setenv("WINEDLLOVERRIDES", "wineboot.exe=d", true) == 0 &&
           setenv("WINEDEBUG", "-all", true) == 0;
}

/* Wine prefers a DLL in this folder, which rtm-install --tunnel makes, to a program's own copy. */
static bool add_dll_folder(void)
{
    const char *others = getenv("WINEDLLPATH");
    char folder[PATH_MAX];
    char *path;

    snprintf(folder, sizeof folder, "%s/drive_c/windows/rtm-dlls", wine_prefix());
    if (access(folder, F_OK) != 0)
        return true;
    if (strchr(folder, ':'))
        say("WINEDLLPATH cannot name %s, because of the colon. So a program that has a wintun.dll "
            "of its own will load that, and fail",
            folder);
    return asprintf(&path, "%s%s%s", folder, others && *others ? ":" : "", others ? others : "") >=
               0 &&
           setenv("WINEDLLPATH", path, true) == 0;
}

static _Noreturn void become_wine(const struct wine_job *job)
{
    sigset_t none;

    if (setsid() < 0 || dup2(job->input, STDIN_FILENO) < 0 ||
        dup2(job->output, STDOUT_FILENO) < 0 ||
        (job->wire_folder && setenv(WIRE_VARIABLE, job->wire_folder, true) != 0) ||
        (job->without_boot && !prevent_boot()) || !add_dll_folder() || !privilege_drop()) {
        say("cannot prepare to run Wine: %s", last_error());
        _exit(EXIT_TROUBLE);
    }
    /* A shell starts its background jobs with SIGINT ignored. */
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* Wine would start a Linux program too, but exit with 0 whatever became of it. */
    if (!is_linux_program(job->command[0]))
        execute_wine(job->command);
    execv(job->command[0], job->command);
    say("cannot run %s: %s", job->command[0], last_error());
    _exit(EXIT_TROUBLE);
}

pid_t wine_start(const struct wine_job *job)
{
    int gate[2];
    char nothing;

    if (pipe2(gate, O_CLOEXEC) != 0)
        die("cannot start a process: %s", last_error());

    const pid_t process = fork();

    if (process < 0)
        die("cannot start a process: %s", last_error());
    if (process == 0)
        become_wine(job);
    /* The child's end of the pipe closes when the child runs Wine, or exits. */
    close(gate[1]);
    if (read(gate[0], &nothing, 1) < 0)
        say("cannot wait for Wine to start: %s", last_error());
    close(gate[0]);
    return process;
}
