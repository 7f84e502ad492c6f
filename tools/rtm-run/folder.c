/* Makes and removes the folder, and removes those that killed runs left. */
#include "folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common.h"

#define STEM "/rtm-run."
/* Characters that survive a Windows path and any code page, and that mean nothing to glob. */
#define PLAIN_CHARACTERS "/._-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const char *parent_folder(void)
{
    const char *named = getenv("TMPDIR");

    if (named && named[0] == '/' && !named[strspn(named, PLAIN_CHARACTERS)] &&
        !strstr(named, "/.") && !strstr(named, "//") && named[strlen(named) - 1] != '/' &&
        strlen(named) + sizeof STEM "XXXXXX" <= MIRROR_MAX_FOLDER && access(named, W_OK) == 0)
        return named;
    return "/tmp";
}

/* A descriptor that holds the folder's lock, or -1. */
static int open_locked(const char *path, int waiting)
{
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (descriptor < 0 || flock(descriptor, LOCK_EX | waiting) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

/* Closes the descriptor. */
static void remove_with_files(const char *path, int descriptor)
{
    DIR *listing = fdopendir(descriptor);

    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing)) != NULL;)
        unlinkat(descriptor, file->d_name, 0);
    rmdir(path);
    closedir(listing);
}

/* A live run locks its folder before it makes the first FIFO. */
static bool is_abandoned(int descriptor)
{
    struct stat first;

    return fstatat(descriptor, "0", &first, AT_SYMLINK_NOFOLLOW) == 0 && S_ISFIFO(first.st_mode) &&
           first.st_uid == geteuid();
}

static void remove_abandoned(const char *parent)
{
    char pattern[MIRROR_MAX_FOLDER];
    glob_t found;

    snprintf(pattern, sizeof pattern, "%s" STEM "??????", parent);
    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const int descriptor = open_locked(found.gl_pathv[i], LOCK_NB);

        if (descriptor >= 0 && is_abandoned(descriptor))
            remove_with_files(found.gl_pathv[i], descriptor);
        else if (descriptor >= 0)
            close(descriptor);
    }
    globfree(&found);
}

void folder_create(struct folder *folder)
{
    const char *parent = parent_folder();

    remove_abandoned(parent);
    snprintf(folder->path, sizeof folder->path, "%s" STEM "XXXXXX", parent);
    if (!mkdtemp(folder->path))
        fail("cannot make a folder in %s: %s", parent, last_error());
    folder->descriptor = open_locked(folder->path, 0);
    if (folder->descriptor < 0)
        fail("cannot lock %s: %s", folder->path, last_error());
}

void folder_remove(const struct folder *folder)
{
    remove_with_files(folder->path, folder->descriptor);
}
