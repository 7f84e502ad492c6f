/* Where Wine puts the folder differs among its builds, so it is found among the server's files. */
#include "rtm-run/wine/server.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/procfs.h"

static int open_held_folder(pid_t process, const char *name)
{
    DIR *descriptors = opendir(procfs_path(process, "fd").text);
    int folder = -1;

    if (!descriptors)
        return -1;
    for (const struct dirent *each; folder < 0 && (each = readdir(descriptors)) != NULL;) {
        char path[PATH_MAX] = "";

        if (readlinkat(dirfd(descriptors), each->d_name, path, sizeof path - 1) > 0 &&
            strcmp(file_name_in(path), name) == 0)
            folder = openat(dirfd(descriptors), each->d_name, O_PATH | O_DIRECTORY | O_CLOEXEC);
    }
    closedir(descriptors);
    return folder;
}

int server_open_folder(struct server_identity *identity)
{
    char name[sizeof "server-ffffffffffffffff-ffffffffffffffff"];
    char command[PROCFS_TEXT_BYTES];
    struct stat status;
    DIR *walk = NULL;
    int folder = -1;

    if (stat(wine_prefix(), &status) != 0)
        return -1;
    snprintf(name, sizeof name, "server-%jx-%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        procfs_read(process, "comm", command);
        if (folder < 0 && strncmp(command, "wineserver", strlen("wineserver")) == 0) {
            folder = open_held_folder(process, name);
            identity->process = process;
        }
    }
    /* Each server makes its socket anew. */
    if (folder < 0 || fstatat(folder, "socket", &status, 0) != 0)
        return close_keeping_errno(folder);
    identity->started_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
    return folder;
}
