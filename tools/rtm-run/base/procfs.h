/* What /proc says of other processes. A process that has gone has empty files. */
#ifndef RTM_RUN_BASE_PROCFS_H
#define RTM_RUN_BASE_PROCFS_H

#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/types.h>

enum {
    PROCFS_TEXT_BYTES = 4096
};

/* False if /proc was mounted for another PID namespace, whose numbers name other processes. */
bool procfs_is_ours(void);

/* Gives each process in turn, and then 0. Start with a NULL `*walk`, and go on to the end. */
pid_t procfs_next(DIR **walk);

struct procfs_path {
    char text[PATH_MAX + sizeof "/proc/4294967295/"];
};

struct procfs_path procfs_path(pid_t process, const char *name);
/* Opens a file of the process's folder, or gives NULL. */
FILE *procfs_open(pid_t process, const char *name);
/* Reads the start of such a file, and fills the rest of `text` with zeros. */
void procfs_read(pid_t process, const char *name, char text[PROCFS_TEXT_BYTES]);
/* The number after a label of the process's status, such as "\nPPid:"; 0 if there is none. */
unsigned long long procfs_status(pid_t process, const char *label, int base);
/* Whether `name` in the process's folder, such as "cwd", leads to that file. */
bool procfs_leads_to(pid_t process, const char *name, const struct stat *file);
/* The last component of a path of Linux's or of Windows'. Wine's processes show either kind. */
const char *file_name_in(const char *path);

#endif
