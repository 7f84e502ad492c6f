/* Finds the program's children through /proc, and signals them. */
#include "rtm-run/wine/children.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/procfs.h"

enum {
    NAME_BYTES = 15 /* what the kernel keeps of a process's name */
};

bool is_our_child(pid_t process)
{
    return (pid_t)procfs_status(process, "\nPPid:", 10) == getpid();
}

static bool is_part_of_wine(pid_t process)
{
    static const char system_folder[] = "C:\\windows\\";
    char command[PROCFS_TEXT_BYTES];

    procfs_read(process, "cmdline", command);
    return strncasecmp(command, system_folder, strlen(system_folder)) == 0 ||
           strncmp(basename(command), "wineserver", strlen("wineserver")) == 0;
}

/*
 * 32-bit Wine runs a 64-bit program through "start.exe /exec", which passes its exit status on.
 * That launcher ignores Ctrl+C, but starts a thread to do so, and can crash if the program ends in
 * that moment.
 */
static bool is_launcher(pid_t process)
{
    static const char words[] = "start.exe\0/exec";
    char command[PROCFS_TEXT_BYTES];

    procfs_read(process, "cmdline", command);
    return memmem(command, sizeof command, words, sizeof words) != NULL;
}

bool child_runs(pid_t process, const char *file)
{
    char name[PROCFS_TEXT_BYTES];

    file = file_name_in(file);
    procfs_read(process, "comm", name);
    return procfs_is_ours() && strncasecmp(name, file, strnlen(file, NAME_BYTES)) == 0;
}

/*
 * Linux keeps no trace of who started a process that we adopted. But a service inherits the working
 * folder of Wine's service manager, and keeps it in Linux's eyes wherever it goes in Windows'.
 * Returns false if the manager is not our child, or if the program inherited that folder from us.
 */
static bool find_folder_of_services(struct stat *folder)
{
    DIR *walk = NULL;
    bool found = false;

    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (!found && is_our_child(process) && child_runs(process, "services.exe") &&
            is_part_of_wine(process))
            found = stat(procfs_path(process, "cwd").text, folder) == 0;
    }
    return found && !procfs_leads_to(getpid(), "cwd", folder);
}

static bool signal_group(pid_t *group, int signal_number)
{
    if (*group != 0 && kill(-*group, signal_number) != 0)
        *group = 0;
    return *group != 0;
}

/* Signals the children that have left the group, and with `members` all in it but its leader. */
static bool signal_each(const struct children *children, bool members, int signal_number)
{
    const pid_t group = children->group;
    struct stat folder;
    const bool has_services = find_folder_of_services(&folder);
    DIR *walk = NULL;
    bool found = false;

    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (children->spared != 0 && getsid(process) == children->spared)
            continue;
        if (group != 0 && getpgid(process) == group
                ? members && process != group
                : is_our_child(process) && !is_part_of_wine(process) &&
                      !child_runs(process, PUMP_NAME) &&
                      !(has_services && procfs_leads_to(process, "cwd", &folder)))
            found |= kill(process, signal_number) == 0;
    }
    return found;
}

bool children_signal(struct children *children, int signal_number)
{
    if (signal_number == SIGINT && is_launcher(children->group) &&
        signal_each(children, true, SIGINT))
        return true;

    const bool found = signal_group(&children->group, signal_number);

    return signal_each(children, false, signal_number) || found;
}
