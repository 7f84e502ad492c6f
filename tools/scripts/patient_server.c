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
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 20000
};

static void await_end(pid_t process)
{
    struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, process, 0), .events = POLLIN};

    if (end.fd < 0)
        return;
    poll(&end, 1, PATIENCE_MS);
    close(end.fd);
}

int kill(pid_t process, int signal_number)
{
    if (signal_number == SIGKILL)
        await_end(process);
    return (int)syscall(SYS_kill, process, signal_number);
}
