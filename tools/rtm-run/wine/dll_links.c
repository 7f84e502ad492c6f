/* Asks Wine where its DLLs are, as rtm-install does, and replaces each link in one step. */
#include "rtm-run/wine/folder.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rtm-run/wine/wine.h"

enum {
    ANSWER_MS = 60000,
    POLL_MS = 10,
};

/* This name has a space so that Wine quotes the argument, whose folder may have one too. */
#define ANY_FILE "a b"
#define SHELL "cmd.exe"

struct system_folder {
    const char *name;
    const char *wines_name; /* of the folder in which Wine keeps that architecture's DLLs */
    int descriptor;
};

static bool dangles(int folder, const char *link)
{
    struct stat status;

    return fstatat(folder, link, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode) &&
           fstatat(folder, link, &status, 0) != 0;
}

static void run_to_end(const struct wine_job *job)
{
    const uint64_t deadline = now_ms() + ANSWER_MS;
    const pid_t process = wine_start(job);

    while (waitpid(process, NULL, WNOHANG) == 0) {
        if (now_ms() >= deadline)
            kill(-process, SIGKILL);
        poll(NULL, 0, POLL_MS);
    }
}

/*
 * Only a process of the folder's architecture knows where Wine keeps those DLLs. A 32-bit loader
 * cannot reach system32, so the shell is started from the run's folder. Leaves `answer` alone if
 * Wine cannot be asked.
 */
static void ask_wine(const struct folders *folders, const char *system, char answer[PATH_MAX])
{
    const int run = folders->descriptors[FOLDER_IN_PREFIX];
    char shell[PATH_MAX];
    char *const command[] = {
        shell,
        (char[]){"/c"},
        (char[]){"winepath"},
        (char[]){"-u"},
        (char[]){"%WINEDLLDIR0%\\" ANY_FILE},
        NULL,
    };
    const struct wine_job job = {.command = command,
                                 .input = open("/dev/null", O_RDONLY | O_CLOEXEC),
                                 .output = memfd_create("answer", MFD_CLOEXEC),
                                 .without_boot = true};

    snprintf(shell, sizeof shell, "../../%s/" SHELL, system);
    if (job.input >= 0 && job.output >= 0 && symlinkat(shell, run, SHELL) == 0) {
        snprintf(shell, sizeof shell, "C:\\windows\\" WIRE_RUNS "\\%s\\" SHELL,
                 folders->name_in_prefix);
        run_to_end(&job);
        unlinkat(run, SHELL, 0);

        const ssize_t length = pread(job.output, answer, PATH_MAX - 1, 0);

        answer[length > 0 ? length : 0] = '\0';
    }
    close(job.input);
    close(job.output);
}

/* Wine's own DLL, by a path without links, which the caller frees. NULL if it was not found. */
static char *find_wines(const struct folders *folders, const struct system_folder *system,
                        const char *dll)
{
    char answer[PATH_MAX] = "";
    char path[2 * PATH_MAX];

    ask_wine(folders, system->name, answer);

    char *end = strstr(answer, "/" ANY_FILE);

    if (!end)
        return NULL;
    *end = '\0';

    const char *newline = strrchr(answer, '\n'); /* a wrapper may have printed lines of its own */

    snprintf(path, sizeof path, "%s/%s/%s.dll", newline ? newline + 1 : answer, system->wines_name,
             dll);
    return realpath(path, NULL);
}

static void repair(const struct folders *folders, const struct system_folder *system,
                   const char *dll)
{
    const int run = folders->descriptors[FOLDER_IN_PREFIX];
    char link[NAME_MAX];

    snprintf(link, sizeof link, "%s_wine.dll", dll);
    if (!dangles(system->descriptor, link))
        return;
    /*
     * Runs take turns here, and the lock lasts until the descriptor is closed. Otherwise one run's
     * program could meet another's Wine, which never boots, and would wait for that boot.
     */
    flock(system->descriptor, LOCK_EX);
    if (!dangles(system->descriptor, link))
        return;

    char *target = find_wines(folders, system, dll);

    if (target && symlinkat(target, run, link) == 0 &&
        renameat(run, link, system->descriptor, link) == 0)
        say("Wine has moved, so %s/%s in the prefix now leads to %s", system->name, link, target);
    else
        say("%s/%s in the Wine prefix %s leads nowhere, and cannot be repaired: %s. Programs that "
            "use %s.dll may abort. Run rtm-install again, with the same options.",
            system->name, link, wine_prefix(),
            target ? last_error() : "Wine did not say where its own DLL is", dll);
    unlinkat(run, link, 0);
    free(target);
}

void dll_links_repair(const struct folders *folders)
{
    struct system_folder systems[] = {
        {.name = "system32", .wines_name = prefix_is_32_bit() ? "i386-windows" : "x86_64-windows"},
        {.name = "syswow64", .wines_name = "i386-windows"},
    };

    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        systems[i].descriptor = folder_open_in_windows(systems[i].name);
        repair(folders, &systems[i], "iphlpapi");
        repair(folders, &systems[i], "mprapi");
    }
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        close(systems[i].descriptor);
}
