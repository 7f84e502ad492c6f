#include "rtm-run/wine/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEM "rtm-run."
/* Characters that survive a Windows path and any code page. */
#define PLAIN_CHARACTERS "/._-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    MAX_TRIES = 10
};

/* What remove_at_exit has to remove. */
static struct {
    struct folders folders;
    pid_t owner;
    int parents[FOLDER_COUNT];
    int windows;
    const char *names[FOLDER_COUNT];
} made;

static const char *temporary_folder(void)
{
    const char *named = getenv("TMPDIR");

    if (named && named[0] == '/' && !named[strspn(named, PLAIN_CHARACTERS)] &&
        !strstr(named, "/.") && !strstr(named, "//") && named[strlen(named) - 1] != '/' &&
        strlen(named) + sizeof "/" WIRE_DRY_STEM "XXXXXX" <= WIRE_MAX_FOLDER &&
        access(named, W_OK) == 0)
        return named;
    return "/tmp";
}

static int open_folder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Opens a folder that belongs to the user. -1 with errno. */
static int open_own(int parent, const char *name)
{
    const int folder = open_folder(parent, name);
    struct stat status;

    if (folder < 0)
        return -1;
    errno = EACCES;
    return fstat(folder, &status) == 0 && status.st_uid == geteuid() ? folder
                                                                     : close_keeping_errno(folder);
}

/* The descriptor holds the folder's lock. `waiting` is 0 or LOCK_NB. */
static int open_locked(int parent, const char *name, int waiting)
{
    const int folder = open_own(parent, name);

    return folder < 0 || flock(folder, LOCK_EX | waiting) == 0 ? folder
                                                               : close_keeping_errno(folder);
}

static DIR *list(int folder)
{
    return fdopendir(open_folder(folder, "."));
}

static void remove_files(int folder)
{
    DIR *listing = list(folder);

    for (const struct dirent *file; listing && (file = readdir(listing)) != NULL;)
        unlinkat(folder, file->d_name, 0);
    if (listing)
        closedir(listing);
}

static bool has_fifo(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISFIFO(status.st_mode);
}

/*
 * A live run locks its folder before it makes the first FIFO. The folder of a killed run with --all
 * stays, because it tells tables to wait for the next.
 */
static void remove_abandoned(int parent)
{
    DIR *listing = list(parent);

    for (const struct dirent *each; listing && (each = readdir(listing)) != NULL;) {
        const bool is_runs = strncmp(each->d_name, STEM, strlen(STEM)) == 0;
        const int folder = is_runs ? open_locked(parent, each->d_name, LOCK_NB) : -1;

        if (folder < 0)
            continue;
        if (has_fifo(folder, WIRE_LISTENER)) {
            remove_files(folder);
            unlinkat(parent, each->d_name, AT_REMOVEDIR);
        }
        close(folder);
    }
    if (listing)
        closedir(listing);
}

static void remove_at_exit(void)
{
    if (getpid() != made.owner)
        return;
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++) {
        if (made.folders.descriptors[place] < 0)
            continue;
        remove_files(made.folders.descriptors[place]);
        unlinkat(made.parents[place], made.names[place], AT_REMOVEDIR);
    }
    if (made.windows >= 0)
        unlinkat(made.windows, WIRE_RUNS, AT_REMOVEDIR);
}

static void create_in_tmp(const char *stem)
{
    const char *parent = temporary_folder();
    char *path = made.folders.path;

    made.parents[FOLDER_IN_TMP] = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
    remove_abandoned(made.parents[FOLDER_IN_TMP]);
    snprintf(path, sizeof made.folders.path, "%s/%sXXXXXX", parent, stem);
    if (!mkdtemp(path))
        die("cannot make a folder in %s: %s", parent, last_error());
    made.names[FOLDER_IN_TMP] = strrchr(path, '/') + 1;
    made.folders.descriptors[FOLDER_IN_TMP] = open_locked(AT_FDCWD, path, 0);
    if (made.folders.descriptors[FOLDER_IN_TMP] < 0)
        die("cannot lock %s: %s", path, last_error());
}

/* Opens a child, and closes its parent. Either may be -1. */
static int descend(int parent, const char *name)
{
    const int child = parent < 0 ? -1 : open_folder(parent, name);

    close_keeping_errno(parent);
    return child;
}

/* Makes a folder if need be, and opens it for the user alone. -1 with errno. */
static int open_private(int parent, const char *name)
{
    if (mkdirat(parent, name, 0700) != 0 && errno != EEXIST)
        return -1;

    const int folder = open_own(parent, name);

    return folder < 0 || fchmod(folder, 0700) == 0 ? folder : close_keeping_errno(folder);
}

/* -1 with errno. ENOENT may mean that another run, as it ended, removed a folder on the way. */
static int try_in_prefix(const char *name)
{
    const int runs = open_private(made.windows, WIRE_RUNS);
    const int folder = runs < 0 ? -1 : open_private(runs, name);
    struct stat status;

    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0 && fstat(folder, &status) == 0) {
        errno = ENOENT;
        if (status.st_nlink > 0) {
            made.parents[FOLDER_IN_PREFIX] = runs;
            remove_abandoned(runs);
            remove_files(folder);
            return folder;
        }
    }
    close_keeping_errno(folder);
    return close_keeping_errno(runs);
}

static int create_in_prefix(const char *name)
{
    const int prefix = open(wine_prefix(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    int folder = -1;

    made.folders.name_in_prefix = made.names[FOLDER_IN_PREFIX] = name;
    made.windows = descend(descend(prefix, "drive_c"), "windows");
    for (uint32_t tries = 0; made.windows >= 0 && tries < MAX_TRIES; tries++) {
        folder = try_in_prefix(name);
        if (folder >= 0 || errno != ENOENT)
            break;
    }
    return folder;
}

static void explain_missing_folder(bool all)
{
    const char *cause = errno == ENOTDIR || errno == ELOOP
                            ? "a link or a file is in the way, and rtm-run follows no link there"
                            : last_error();

    if (all && errno == EWOULDBLOCK)
        die("an rtm-run with --all is running for the Wine prefix %s already", wine_prefix());
    if (all && errno == ENOENT)
        die("--all needs a Wine prefix with rtm.dll installed, and %s is none", wine_prefix());
    if (all)
        die("cannot make a folder in %s/drive_c/windows/" WIRE_RUNS ": %s", wine_prefix(), cause);
    /* A prefix that does not exist yet has no rtm.dll either, of which there is a warning. */
    if (errno != ENOENT)
        say("rtmctl will not find this run, which cannot make a folder in "
            "%s/drive_c/windows/" WIRE_RUNS ": %s",
            wine_prefix(), cause);
}

static void raise_flag(const char *name)
{
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++) {
        const int folder = made.folders.descriptors[place];

        if (folder >= 0 && mknodat(folder, name, S_IFREG | 0600, 0) != 0)
            die("cannot make a file in the run's folder: %s", last_error());
    }
}

const struct folders *folders_create(const struct options *options)
{
    int *descriptors = made.folders.descriptors;

    descriptors[FOLDER_IN_TMP] = descriptors[FOLDER_IN_PREFIX] = made.windows = -1;
    made.owner = getpid();
    atexit(remove_at_exit);
    create_in_tmp(options->dry_run ? WIRE_DRY_STEM : STEM);
    descriptors[FOLDER_IN_PREFIX] =
        create_in_prefix(options->all ? WIRE_ALL_RUN : made.names[FOLDER_IN_TMP]);
    if (descriptors[FOLDER_IN_PREFIX] < 0)
        explain_missing_folder(options->all);
    if (options->import)
        raise_flag(WIRE_IMPORT_FLAG);
    if (options->dry_run)
        raise_flag(WIRE_DRY_FLAG);
    return &made.folders;
}

int folder_open_in_windows(const char *name)
{
    return open_folder(made.windows, name);
}

/*
 * The FIFO gets its name only once we have it open, because a writer's open would fail until then.
 * A Windows program may have put another file in its place meanwhile.
 */
int folder_make_fifo(int folder, const char *name, int access)
{
    static const char unfinished[] = "new";
    struct stat status;

    unlinkat(folder, unfinished, 0);
    if (mkfifoat(folder, unfinished, 0600) != 0)
        return -1;

    const int fifo =
        openat(folder, unfinished, access | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);

    if (fifo < 0)
        return -1;
    errno = EINVAL;
    if (fstat(fifo, &status) != 0 || !S_ISFIFO(status.st_mode) ||
        renameat(folder, unfinished, folder, name) != 0)
        return close_keeping_errno(fifo);
    return fifo;
}
