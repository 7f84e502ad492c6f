/* Searches /proc. Both the program and Wine's server, which opened it, hold the FIFO. */
#include "peer.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common.h"

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool holds(int process, const struct stat *fifo)
{
    DIR *descriptors = fdopendir(openat(process, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    bool found = false;
    struct stat status;

    if (!descriptors)
        return false;
    for (const struct dirent *each; !found && (each = readdir(descriptors)) != NULL;)
        found = fstatat(dirfd(descriptors), each->d_name, &status, 0) == 0 &&
                is_same_file(&status, fifo);
    closedir(descriptors);
    return found;
}

static bool is_in_other_namespace(int process)
{
    struct stat ours;
    struct stat theirs;

    return stat("/proc/self/ns/net", &ours) == 0 && fstatat(process, "ns/net", &theirs, 0) == 0 &&
           !is_same_file(&ours, &theirs);
}

/* Wine puts the program's Windows path in the place of its own first argument. */
static void read_name(int process, char name[CONTROL_NAME_BYTES])
{
    char command[PATH_MAX] = "";
    const int file = openat(process, "cmdline", O_RDONLY | O_CLOEXEC);
    const char *base = command;

    if (file < 0)
        return;
    if (read(file, command, sizeof command - 1) > 0) {
        for (const char *slash; (slash = strpbrk(base, "/\\")) != NULL;)
            base = slash + 1;
        snprintf(name, CONTROL_NAME_BYTES, "%.*s", CONTROL_NAME_BYTES - 1, base);
    }
    close(file);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void examine(int process, uint32_t pid, const struct stat *fifo, pid_t session,
                    struct control_table *table)
{
    char file[PATH_MAX] = "";

    if (readlinkat(process, "exe", file, sizeof file - 1) < 0)
        return;

    const char *name = basename(file);

    if (!(starts_with(name, "wine") || (session != 0 && getsid((pid_t)pid) == session)) ||
        !holds(process, fifo))
        return;
    /* A program's sockets are made by the server, so the server's namespace counts too. */
    table->other_namespace |= is_in_other_namespace(process);
    if (table->source.pid == 0 && !starts_with(name, "wineserver")) {
        table->source.pid = pid;
        read_name(process, table->source.name);
    }
}

void peer_identify(int fifo, pid_t session, struct control_table *table)
{
    struct stat status;
    DIR *processes = fstat(fifo, &status) == 0 ? opendir("/proc") : NULL;
    uint32_t pid;

    if (!processes)
        return;
    for (const struct dirent *each; (each = readdir(processes)) != NULL;) {
        const int process =
            parse_number(each->d_name, &pid)
                ? openat(dirfd(processes), each->d_name, O_PATH | O_DIRECTORY | O_CLOEXEC)
                : -1;

        if (process >= 0) {
            examine(process, pid, &status, session, table);
            close(process);
        }
    }
    closedir(processes);
}
