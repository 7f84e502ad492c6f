/* What /proc says of other processes. One that has gone has empty files. */
#ifndef RTM_RUN_BASE_PROCFS_H
#define RTM_RUN_BASE_PROCFS_H

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/types.h>

enum {
    PROCFS_TEXT_BYTES = 4096
};

/* False if /proc was mounted for another PID namespace, whose numbers name other processes. */
bool procfs_is_ours(void);

/* Start with a NULL `*walk`, and go on until it returns 0. */
pid_t procfs_next(DIR **walk);

/* One of the process's files, or NULL. */
FILE *procfs_open(pid_t process, const char *name);
/* The start of one, with zeros after it. */
void procfs_read(pid_t process, const char *name, char text[PROCFS_TEXT_BYTES]);
/* The number after a label of its status, such as "\nPPid:"; 0 if there is none. */
unsigned long long procfs_status(pid_t process, const char *label, int base);
/* Whether `name` in its folder, such as "cwd", leads to that file. */
bool procfs_leads_to(pid_t process, const char *name, const struct stat *file);

#endif
