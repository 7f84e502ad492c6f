#include <limits.h>
#include <rtmversion.h>
#include <stdlib.h>
#include <string.h>

#include "rtm-run/base/procfs.h"
#include "rtm-run/base/rate_limit.h"
#include "rtm-run/wine/dll_check.h"

/* Whether the process's environment names that Wine prefix, in the process's view of the files. */
static bool is_of_prefix(pid_t process, const struct stat *prefix)
{
    FILE *environment = procfs_open(process, "environ");
    char path[PATH_MAX] = "";
    char *variable = NULL;
    size_t capacity = 0;
    bool named = false;

    if (!environment)
        return false;
    while (!named && getdelim(&variable, &capacity, '\0', environment) > 0) {
        named = strncmp(variable, "WINEPREFIX=", strlen("WINEPREFIX=")) == 0;
        if (named || strncmp(variable, "HOME=", strlen("HOME=")) == 0)
            snprintf(path, sizeof path, "root%s%s", strchr(variable, '=') + 1,
                     named ? "" : "/.wine");
    }
    free(variable);
    fclose(environment);
    return procfs_leads_to(process, path, prefix);
}

struct mapping {
    char path[PATH_MAX]; /* empty if the process has not loaded the DLL */
    bool is_replaced;    /* the file at that path is no longer the one that was loaded */
};

static struct mapping find_mapping(pid_t process, const char *dll)
{
    FILE *maps = procfs_open(process, "maps");
    struct mapping mapping = {0};
    char *line = NULL;
    size_t capacity = 0;

    while (maps && !*mapping.path && getline(&line, &capacity, maps) > 0) {
        char *deleted = strstr(line, " (deleted)\n");
        const char *path = strchr(line, '/');

        *(deleted ? deleted : strchrnul(line, '\n')) = '\0';
        if (path && strcasecmp(basename(path), dll) == 0) {
            snprintf(mapping.path, sizeof mapping.path, "%s", path);
            mapping.is_replaced = deleted != NULL;
        }
    }
    free(line);
    if (maps)
        fclose(maps);
    return mapping;
}

/* Returns whether the mapping may be of another release. A replaced file cannot be read. */
static bool check_mapping(pid_t process, const char *name, const struct mapping *mapping)
{
    const struct procfs_path root = procfs_path(process, "root");

    if (!mapping->is_replaced)
        return *mapping->path && dll_check_release(root.text, mapping->path);
    if (is_first_mention(root.text))
        say("%s (process %d) loaded %s before that file was replaced, and may have another "
            "release's. Restart it.",
            name, process, mapping->path);
    return true;
}

void warn_of_loaded_releases(void)
{
    char name[PROCFS_TEXT_BYTES];
    struct stat prefix;
    DIR *walk = NULL;

    if (stat(wine_prefix(), &prefix) != 0)
        return;
    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (!is_of_prefix(process, &prefix))
            continue;

        const struct mapping mapping = find_mapping(process, RTM_DLL);

        procfs_read(process, "comm", name);
        *strchrnul(name, '\n') = '\0';
        check_mapping(process, name, &mapping);
    }
}

void warn_of_wrong_greeting(pid_t process, const char *name)
{
    const struct mapping rtm = find_mapping(process, RTM_DLL);
    const struct mapping ip_helper = find_mapping(process, IP_HELPER_DLL);
    const bool blames_rtm = check_mapping(process, name, &rtm);

    if (!check_mapping(process, name, &ip_helper) && !blames_rtm && is_first_mention(name))
        say("dropped %s, because its rtm.dll or iphlpapi.dll is not of rtm-run's "
            "release, " RTM_WINE_VERSION
            ". Run this release's rtm-install, with --ip-helper for iphlpapi.dll.",
            name);
}
