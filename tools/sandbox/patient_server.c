/*
 * Preloaded into the wineserver of a private prefix, so that a slow exit keeps its status.
 *
 * A Wine process ends by closing its socket to the server and then calling exit(). Half a second
 * after the first, the server sends SIGKILL to whatever is left. On a busy machine that can be a
 * process that was about to end in order, and whoever waits for it reads 137. Here the server waits
 * longer first. A process that is really stuck is still killed.
 */
#define _GNU_SOURCE
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 5000
};

/* Nobody reads the status of Wine's services, and some of them end only by being killed. */
static bool is_part_of_wine(pid_t process)
{
    static const char system_folder[] = "C:\\windows\\";
    char command[sizeof system_folder] = "";
    char path[64];

    (void)snprintf(path, sizeof path, "/proc/%d/cmdline", (int)process);

    FILE *file = fopen(path, "re");

    if (!file)
        return false;

    const bool named = fgets(command, sizeof command, file) != NULL;

    (void)fclose(file);
    return named && strcasecmp(command, system_folder) == 0;
}

static void await_end(pid_t process)
{
    struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, process, 0), .events = POLLIN};

    if (end.fd < 0)
        return;
    poll(&end, 1, PATIENCE_MS);
    close(end.fd);
}

int kill(pid_t pid, int sig)
{
    if (sig == SIGKILL && !is_part_of_wine(pid))
        await_end(pid);
    return (int)syscall(SYS_kill, pid, sig);
}
