/* Finds the program's children through /proc, and signals them. */
#include "children.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common.h"

enum {
    TEXT_BYTES = 512,
    NAME_BYTES = 15, /* what the kernel keeps of a process's name */
};

/* The start of one of a process's files; empty if it has gone. */
static void read_about(uint32_t process, const char *name, char text[TEXT_BYTES])
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%u/%s", process, name);

    FILE *file = fopen(path, "re");

    text[file ? fread(text, 1, TEXT_BYTES - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

static bool is_our_child(uint32_t process)
{
    char status[TEXT_BYTES];

    read_about(process, "status", status);

    const char *parent = strstr(status, "\nPPid:");

    return parent && strtol(parent + strlen("\nPPid:"), NULL, 10) == getpid();
}

static bool is_part_of_wine(uint32_t process)
{
    static const char system_folder[] = "C:\\windows\\";
    char command[TEXT_BYTES];

    read_about(process, "cmdline", command);
    return strncasecmp(command, system_folder, strlen(system_folder)) == 0 ||
           strncmp(basename(command), "wineserver", strlen("wineserver")) == 0;
}

/*
 * 32-bit Wine runs a 64-bit program through "start.exe /exec", which passes its exit status on. It
 * ignores Ctrl+C, but starts a thread to do so, and can crash if the program ends in that moment.
 */
static bool is_launcher(uint32_t process)
{
    static const char words[] = "start.exe\0/exec";
    char command[TEXT_BYTES] = "";

    read_about(process, "cmdline", command);
    return memmem(command, sizeof command, words, sizeof words) != NULL;
}

/* False if /proc was mounted for another PID namespace, whose numbers name other processes. */
static bool proc_is_ours(void)
{
    char name[16] = "";
    uint32_t self;

    return readlink("/proc/self", name, sizeof name - 1) > 0 && parse_number(name, &self) &&
           (pid_t)self == getpid();
}

bool child_runs(pid_t process, const char *file)
{
    char name[TEXT_BYTES];

    for (const char *slash; (slash = strpbrk(file, "/\\")) != NULL;)
        file = slash + 1;
    read_about((uint32_t)process, "comm", name);
    return proc_is_ours() && strncasecmp(name, file, strnlen(file, NAME_BYTES)) == 0;
}

static bool signal_group(pid_t *group, int signal_number)
{
    if (*group != 0 && kill(-*group, signal_number) != 0)
        *group = 0;
    return *group != 0;
}

/* Signals those that have left the group, and with `members` all in it but its leader. */
static bool signal_each(pid_t group, bool members, int signal_number)
{
    DIR *processes = proc_is_ours() ? opendir("/proc") : NULL;
    bool found = false;

    if (!processes)
        return false;
    for (const struct dirent *each; (each = readdir(processes)) != NULL;) {
        uint32_t process;

        if (!parse_number(each->d_name, &process))
            continue;
        if (group != 0 && getpgid((pid_t)process) == group
                ? members && (pid_t)process != group
                : is_our_child(process) && !is_part_of_wine(process))
            found |= kill((pid_t)process, signal_number) == 0;
    }
    closedir(processes);
    return found;
}

bool children_signal(pid_t *group, int signal_number)
{
    if (signal_number == SIGINT && is_launcher((uint32_t)*group) &&
        signal_each(*group, true, SIGINT))
        return true;

    const bool found = signal_group(group, signal_number);

    return signal_each(*group, false, signal_number) || found;
}
