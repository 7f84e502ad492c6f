#include "rtm-run/base/procfs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/common.h"

bool procfs_is_ours(void)
{
    char name[16] = "";
    uint32_t self;

    return readlink("/proc/self", name, sizeof name - 1) > 0 && parse_decimal(name, &self) &&
           (pid_t)self == getpid();
}

pid_t procfs_next(DIR **walk)
{
    uint32_t process;

    if (!*walk && procfs_is_ours())
        *walk = opendir("/proc");
    if (!*walk)
        return 0;
    for (const struct dirent *each; (each = readdir(*walk)) != NULL;) {
        if (parse_decimal(each->d_name, &process))
            return (pid_t)process;
    }
    closedir(*walk);
    *walk = NULL;
    return 0;
}

struct procfs_path procfs_path(pid_t process, const char *name)
{
    struct procfs_path path;

    snprintf(path.text, sizeof path.text, "/proc/%d/%s", process, name);
    return path;
}

FILE *procfs_open(pid_t process, const char *name)
{
    return fopen(procfs_path(process, name).text, "re");
}

void procfs_read(pid_t process, const char *name, char text[PROCFS_TEXT_BYTES])
{
    FILE *file = procfs_open(process, name);
    const size_t length = file ? fread(text, 1, PROCFS_TEXT_BYTES - 1, file) : 0;

    memset(text + length, 0, PROCFS_TEXT_BYTES - length);
    if (file)
        fclose(file);
}

unsigned long long procfs_status(pid_t process, const char *label, int base)
{
    char status[PROCFS_TEXT_BYTES];

    procfs_read(process, "status", status);

    const char *line = strstr(status, label);

    return line ? strtoull(line + strlen(label), NULL, base) : 0;
}

bool procfs_leads_to(pid_t process, const char *name, const struct stat *file)
{
    struct stat found;

    return stat(procfs_path(process, name).text, &found) == 0 && found.st_dev == file->st_dev &&
           found.st_ino == file->st_ino;
}

const char *file_name_in(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\")) != NULL;)
        path = slash + 1;
    return path;
}
