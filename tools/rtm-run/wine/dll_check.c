/* Looks for our DLLs beside the program, in the Wine prefix, and in the prefix's processes. */
#include "rtm-run/wine/dll_check.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/wire/wire.h"
#include "rtm-run/base/common.h"
#include "rtm-run/base/procfs.h"
#include "rtm-run/wine/imports.h"

#define SYSTEM_FOLDER "/drive_c/windows/system32/"

enum finding {
    DLL_MISSING,
    DLL_WITHOUT_MIRROR,
    DLL_READY,
};

/* Nothing else is opened: a FIFO or a device could keep us waiting, or reading, for ever. */
static FILE *open_regular(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
}

/* A DLL that can talk to rtm-run has the text `mark` in it. */
static enum finding examine(const char *folder, int folder_length, const char *file,
                            const char *mark)
{
    char path[PATH_MAX];
    char *piece = NULL;
    size_t capacity = 0;
    enum finding finding = DLL_WITHOUT_MIRROR;

    snprintf(path, sizeof path, "%.*s%s", folder_length, folder, file);

    FILE *dll = open_regular(path);

    if (!dll)
        return DLL_MISSING;
    while (finding != DLL_READY && getdelim(&piece, &capacity, '\0', dll) > 0) {
        if (strstr(piece, mark))
            finding = DLL_READY;
    }
    free(piece);
    fclose(dll);
    return finding;
}

/* The program as Linux names it. It may have been given with a drive letter, and without ".exe". */
static void find_program(const char *program, char path[PATH_MAX])
{
    if (isalpha((unsigned char)program[0]) && program[1] == ':') {
        snprintf(path, PATH_MAX, "%s/dosdevices/%c%s", wine_prefix(),
                 tolower((unsigned char)program[0]), program + 1);
        for (char *slash = path; (slash = strchr(slash, '\\')) != NULL;)
            *slash = '/';
    } else {
        snprintf(path, PATH_MAX, "%s", program);
    }
    if (!strchr(basename(path), '.') && access(path, F_OK) != 0)
        strncat(path, ".exe", PATH_MAX - 1 - strlen(path));
}

static struct imports imports_of(const char *path)
{
    FILE *file = open_regular(path);

    if (!file)
        return (struct imports){0};

    const struct imports imports = imports_read(fileno(file));

    fclose(file);
    return imports;
}

static bool is_beside(const char *program, const char *path)
{
    const enum finding beside =
        examine(path, (int)(basename(path) - path), "rtm.dll", WIRE_VARIABLE);

    if (beside == DLL_WITHOUT_MIRROR)
        say("the rtm.dll beside %s cannot pass routes on. Remove it, so that the prefix's is used.",
            program);
    return beside != DLL_MISSING;
}

static void check_rtm(void)
{
    const char *prefix = wine_prefix();
    const enum finding installed = examine(prefix, INT_MAX, SYSTEM_FOLDER "rtm.dll", WIRE_VARIABLE);

    if (installed != DLL_READY)
        say("the Wine prefix %s has %s. Install it with the archive's install.sh, or from a "
            "checkout with: make -f Makefile.mingw install WINEPREFIX='%s'",
            prefix, installed == DLL_MISSING ? "no rtm.dll" : "no rtm.dll that can pass routes on",
            prefix);
}

static bool is_route_command(const char *path)
{
    return strcasecmp(basename(path), "route.exe") == 0 ||
           strcasecmp(basename(path), "netsh.exe") == 0;
}

static void warn_of_wines_ip_helper(const char *program, const char *call)
{
    say("%s changes routes with %s, and the Wine prefix %s does not have our iphlpapi.dll, so they "
        "will not reach the kernel. Install it with the archive's install.sh --ip-helper, or from "
        "a checkout with: make -f Makefile.mingw install IP_HELPER=1 WINEPREFIX='%s'",
        program, call ? call : "IP Helper", wine_prefix(), wine_prefix());
}

bool dll_check(const char *program)
{
    const bool has_ip_helper =
        examine(wine_prefix(), INT_MAX, SYSTEM_FOLDER "iphlpapi.dll", "iphlpapi_wine") == DLL_READY;
    char path[PATH_MAX] = "";

    if (program)
        find_program(program, path);

    const struct imports imports = imports_of(path);

    if (program && !has_ip_helper && (imports.route_change || is_route_command(path)))
        warn_of_wines_ip_helper(program, imports.route_change);
    /* Where ours is installed, any program may be a client's launcher, or look the calls up late.
     */
    if (!imports.rtm && (imports.ip_helper || is_route_command(path) || has_ip_helper))
        return false;
    if (!program || !is_beside(program, path))
        check_rtm();
    return true;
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
