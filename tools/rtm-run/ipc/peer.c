/* Searches /proc. A FIFO is held both by the program and by Wine's server, which opened it. */
#include "rtm-run/ipc/peer.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/procfs.h"

static const pid_t *program_session;

void peer_follow_session(const pid_t *session)
{
    program_session = session;
}

static bool holds(pid_t process, const struct stat *fifo)
{
    DIR *descriptors = opendir(procfs_path(process, "fd").text);
    bool found = false;
    struct stat status;

    if (!descriptors)
        return false;
    for (const struct dirent *each; !found && (each = readdir(descriptors)) != NULL;)
        found = fstatat(dirfd(descriptors), each->d_name, &status, 0) == 0 &&
                status.st_dev == fifo->st_dev && status.st_ino == fifo->st_ino;
    closedir(descriptors);
    return found;
}

const char *peer_name(const struct control_table *table)
{
    return table->source.name[0] ? table->source.name : "a program";
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void examine(pid_t process, const struct stat *fifo, struct control_table *table)
{
    char file[PATH_MAX] = "";
    struct stat network;

    if (readlink(procfs_path(process, "exe").text, file, sizeof file - 1) < 0)
        return;

    const char *name = basename(file);

    if (!starts_with(name, "wine") &&
        (*program_session == 0 || getsid(process) != *program_session))
        return;

    /* A program's sockets are made by the server, so the server's namespace counts too. */
    const bool is_elsewhere =
        stat("/proc/self/ns/net", &network) == 0 && !procfs_leads_to(process, "ns/net", &network);
    const bool may_be_program = table->source.pid == 0 && !starts_with(name, "wineserver");

    /* This search is the costly one. It also rules out a process that has just ended. */
    if (!(is_elsewhere || may_be_program) || !holds(process, fifo))
        return;
    table->other_namespace |= is_elsewhere;
    if (may_be_program) {
        char command[PROCFS_TEXT_BYTES];

        table->source.pid = (uint32_t)process;
        /* Wine puts the program's Windows path in the place of its own first argument. */
        procfs_read(process, "cmdline", command);
        snprintf(table->source.name, CONTROL_NAME_BYTES, "%.*s", CONTROL_NAME_BYTES - 1,
                 file_name_in(command));
    }
}

void peer_identify(int fifo, struct control_table *table)
{
    struct stat status;
    DIR *walk = NULL;

    if (fstat(fifo, &status) != 0)
        return;
    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (process != getpid())
            examine(process, &status, table);
    }
}
