/* Looks for rtm.dll beside the program, in the Wine prefix, and in the prefix's processes. */
#include "dll_check.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "procfs.h"
#include "wire/message.h"

enum finding {
    DLL_MISSING,
    DLL_WITHOUT_MIRROR,
    DLL_READY,
};

static enum finding examine(const char *folder, int folder_length, const char *subfolder)
{
    char path[PATH_MAX];
    char *piece = NULL;
    size_t capacity = 0;
    enum finding finding = DLL_WITHOUT_MIRROR;

    snprintf(path, sizeof path, "%.*s%srtm.dll", folder_length, folder, subfolder);

    FILE *dll = fopen(path, "rbe");

    if (!dll)
        return DLL_MISSING;
    while (finding != DLL_READY && getdelim(&piece, &capacity, '\0', dll) > 0) {
        if (strstr(piece, MIRROR_VARIABLE))
            finding = DLL_READY;
    }
    free(piece);
    fclose(dll);
    return finding;
}

static bool is_beside(const char *program)
{
    const char *last_slash = strrchr(program, '/');
    const int folder_length = last_slash ? (int)(last_slash + 1 - program) : 0;
    const enum finding beside = examine(program, folder_length, "");

    if (beside == DLL_WITHOUT_MIRROR)
        say("the rtm.dll beside %s cannot pass routes on. Remove it, so that the prefix's is used.",
            program);
    return beside != DLL_MISSING;
}

void dll_check(const char *program)
{
    if (program && is_beside(program))
        return;

    const char *prefix = wine_prefix();
    const enum finding installed = examine(prefix, INT_MAX, "/drive_c/windows/system32/");

    if (installed != DLL_READY)
        say("the Wine prefix %s has %s. Install it with the archive's install.sh, or from a "
            "checkout with: make -f Makefile.mingw install WINEPREFIX='%s'",
            prefix, installed == DLL_MISSING ? "no rtm.dll" : "no rtm.dll that can pass routes on",
            prefix);
}

/* The prefix that its environment names, as it sees the files. */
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

static bool has_dll_loaded(pid_t process)
{
    FILE *maps = procfs_open(process, "maps");
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;

    if (!maps)
        return false;
    while (!found && getline(&line, &capacity, maps) > 0)
        found = strcasestr(line, "/rtm.dll\n") || strcasestr(line, "/rtm.dll (deleted)\n");
    free(line);
    fclose(maps);
    return found;
}

void dll_check_processes(void)
{
    char name[PROCFS_TEXT_BYTES];
    struct stat prefix;
    DIR *walk = NULL;

    if (stat(wine_prefix(), &prefix) != 0)
        return;
    for (pid_t process; (process = procfs_next(&walk)) != 0;) {
        if (!is_of_prefix(process, &prefix) || !has_dll_loaded(process))
            continue;
        procfs_read(process, "comm", name);
        say("%.*s (process %d) loaded rtm.dll before this run began, and may never join it. "
            "Restart it.",
            (int)strcspn(name, "\n"), name, process);
    }
}
