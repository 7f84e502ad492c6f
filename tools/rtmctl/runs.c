/*
 * Windows programs can write anywhere in drive_c, and root may be the one who asks. So each step
 * down from the prefix is taken by descriptor, and none through a link.
 */
#include "runs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/wire/wire.h"
#include "linux/log.h"
#include "linux/wine_prefix.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

static _Noreturn void die_without_run(const char *cause)
{
    die("no rtm-run in the Wine prefix %s: %s%s", wine_prefix(), cause,
        variable("WINEPREFIX") ? "" : " (WINEPREFIX is not set)");
}

static _Noreturn void die_of_errno(void)
{
    die("cannot reach rtm-run in the Wine prefix %s: %s%s", wine_prefix(), last_error(),
        errno == EACCES ? "; only the prefix's owner may ask" : "");
}

/* Closes the parent. `if_missing` is why there is no run if the folder is not there. */
static int descend(int parent, const char *name, const char *if_missing)
{
    const int folder = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (folder < 0 && errno == ENOENT)
        die_without_run(if_missing);
    if (folder < 0 && errno == ENOTDIR)
        die("cannot reach rtm-run in the Wine prefix %s: its '%s' is a link or a file, not a "
            "folder",
            wine_prefix(), name);
    if (folder < 0)
        die_of_errno();
    close(parent);
    return folder;
}

static int open_folder_of_runs(void)
{
    static const char not_made[] = "it has no drive_c/windows, so Wine has not set it up";
    int folder = open(wine_prefix(), O_PATH | O_DIRECTORY | O_CLOEXEC);

    if (folder < 0 && errno == ENOENT)
        die_without_run("there is no such folder");
    if (folder < 0)
        die_of_errno();
    folder = descend(folder, "drive_c", not_made);
    folder = descend(folder, "windows", not_made);
    return descend(folder, WIRE_RUNS, "none is running there");
}

/* Gives a descriptor that stands for the run's socket file, or -1 with errno set. */
static int open_socket_file(const struct runs *runs, const char *name, struct stat *status)
{
    const int folder = openat(runs->folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (folder < 0)
        return -1;

    const int file = openat(folder, WIRE_SOCKET, O_PATH | O_NOFOLLOW | O_CLOEXEC);

    close_keeping_errno(folder);
    if (file < 0 || (fstat(file, status) == 0 && S_ISSOCK(status->st_mode)))
        return file;
    close(file);
    errno = ENOTSOCK;
    return -1;
}

/* Gives a socket, or -1 with errno set; EAGAIN means that the run has too many clients waiting. */
static int connect_to(const struct runs *runs, const struct run *run, int socket_flags)
{
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct stat status;
    const int file = open_socket_file(runs, run->name, &status);

    if (file < 0)
        return -1;
    if (access("/proc/self/fd", X_OK) != 0)
        die("cannot use /proc/self/fd: %s", last_error());
    /* The real path may be longer than an address holds. */
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);

    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | socket_flags, 0);

    if (connection >= 0 &&
        (setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
         connect(connection, (const struct sockaddr *)&address, sizeof address) != 0))
        connection = close_keeping_errno(connection);
    close_keeping_errno(file);
    return connection;
}

static bool means_no_run(int error)
{
    return error == ENOENT || error == ENOTDIR || error == ENOTSOCK || error == ECONNREFUSED;
}

static bool is_last_component(const char *name, const char *path)
{
    size_t end = strlen(path);
    const size_t length = strlen(name);

    while (end > 0 && path[end - 1] == '/')
        end--;
    return end >= length && memcmp(&path[end - length], name, length) == 0 &&
           (end == length || path[end - length - 1] == '/');
}

static bool is_for_all(const struct run *run)
{
    return strcmp(run->name, WIRE_ALL_RUN) == 0;
}

static int order_of_choice(const void *first, const void *second)
{
    const struct run *a = first;
    const struct run *b = second;

    if (a->is_named != b->is_named)
        return a->is_named ? -1 : 1;
    if (is_for_all(a) != is_for_all(b))
        return is_for_all(a) ? -1 : 1;
    if (a->started.tv_sec != b->started.tv_sec)
        return a->started.tv_sec < b->started.tv_sec ? -1 : 1;
    if (a->started.tv_nsec != b->started.tv_nsec)
        return a->started.tv_nsec < b->started.tv_nsec ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Gives the error that kept rtmctl out of some run's folder, or 0. */
static int list_runs(struct runs *runs)
{
    const char *channel = variable(WIRE_VARIABLE);
    const int readable = openat(runs->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = readable < 0 ? NULL : fdopendir(readable);
    int error = 0;

    if (!listing)
        die_of_errno();
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        struct stat status;

        if (entry->d_name[0] == '.')
            continue;

        const int file = open_socket_file(runs, entry->d_name, &status);

        if (file < 0) {
            error = means_no_run(errno) ? error : errno;
            continue;
        }
        close(file);

        struct run *run = ARRAY_ADD(runs);

        run->is_named = channel && is_last_component(entry->d_name, channel);
        run->started = status.st_mtim;
        snprintf(run->name, sizeof run->name, "%s", entry->d_name);
    }
    closedir(listing);
    if (runs->count > 0)
        qsort(runs->at, runs->count, sizeof *runs->at, order_of_choice);
    return error;
}

static void warn_if_not_the_named(const struct run *run)
{
    const char *channel = variable(WIRE_VARIABLE);

    /* A run with --all gives its program the path of its folder in /tmp, which has another name. */
    if (channel && !run->is_named && !(is_for_all(run) && strchr(channel, '/')))
        say("%s=%s names no live run of this prefix; asking %s", WIRE_VARIABLE, channel, run->name);
}

void runs_open(struct runs *runs)
{
    *runs = (struct runs){.socket = -1};
    if (!variable("WINEPREFIX") && !variable("HOME"))
        die("neither WINEPREFIX nor HOME is set");
    runs->folder = open_folder_of_runs();

    const int error = list_runs(runs);

    for (; runs->chosen < runs->count; runs->chosen++) {
        runs->socket = connect_to(runs, &runs->at[runs->chosen], 0);
        if (runs->socket >= 0) {
            warn_if_not_the_named(&runs->at[runs->chosen]);
            return;
        }
        if (errno == EAGAIN)
            die_of_silence(runs);
        if (!means_no_run(errno))
            die_of_errno();
    }
    errno = error;
    if (error != 0)
        die_of_errno();
    die_without_run(runs->count > 0 ? "the last one was killed, or crashed"
                                    : "none is running there");
}

void runs_close(struct runs *runs)
{
    close(runs->socket);
    close(runs->folder);
    free(runs->at);
}

bool run_is_live(const struct runs *runs, const struct run *run)
{
    const int connection = connect_to(runs, run, SOCK_NONBLOCK);

    if (connection < 0)
        return errno == EAGAIN;
    close(connection);
    return true;
}

void die_of_silence(const struct runs *runs)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    char pid[32] = "";

    if (getsockopt(runs->socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid > 0)
        snprintf(pid, sizeof pid, " (pid %d)", peer.pid);
    die("rtm-run%s in the Wine prefix %s has not answered for %d seconds: it may be stopped", pid,
        wine_prefix(), PATIENCE_SECONDS);
}
