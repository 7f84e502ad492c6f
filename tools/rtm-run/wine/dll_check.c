#include "rtm-run/wine/dll_check.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/wire/wire.h"
#include "rtm-run/base/rate_limit.h"
#include "rtm-run/wine/imports.h"

#define SYSTEM32 "/windows/system32/"
#define SYSWOW64 "/windows/syswow64/"

enum {
    MAX_DLL_BYTES = 16 << 20 /* several times what ours take, even with debug information */
};

enum dll_kind {
    DLL_MISSING,
    DLL_FOREIGN, /* Wine's, or any other that knows nothing of rtm-run */
    DLL_OF_OTHER_RELEASE,
    DLL_OF_THIS_RELEASE,
};

struct path {
    char text[2 * PATH_MAX];
};

static struct path joined(const char *first, const char *second)
{
    struct path path;

    snprintf(path.text, sizeof path.text, "%.*s%.*s", PATH_MAX - 1, first, PATH_MAX - 1, second);
    return path;
}

/* Only a regular file is opened: a FIFO or a device could keep us waiting, or reading, for ever. */
static int open_regular(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC)
                                                               : -1;
}

/* Every release's DLLs read WIRE_VARIABLE, so they have its name in their files. */
static enum dll_kind kind_of(const char *path)
{
    const int file = open_regular(path);

    if (file < 0)
        return DLL_MISSING;

    char *bytes = reallocate(NULL, MAX_DLL_BYTES, 1);
    const ssize_t count = read(file, bytes, MAX_DLL_BYTES);
    const size_t size = count > 0 ? (size_t)count : 0;
    enum dll_kind kind = DLL_FOREIGN;

    if (memmem(bytes, size, WIRE_RELEASE, sizeof WIRE_RELEASE))
        kind = DLL_OF_THIS_RELEASE;
    else if (memmem(bytes, size, WIRE_VARIABLE, sizeof WIRE_VARIABLE))
        kind = DLL_OF_OTHER_RELEASE;
    free(bytes);
    close(file);
    return kind;
}

bool dll_check_release(const char *root, const char *path)
{
    const bool is_installed = strcasestr(path, SYSTEM32) || strcasestr(path, SYSWOW64);
    char real[PATH_MAX];

    if (kind_of(joined(root, path).text) != DLL_OF_OTHER_RELEASE)
        return false;
    if (is_first_mention(realpath(path, real) ? real : path))
        say("%s is not of rtm-run's release, " RTM_WINE_VERSION ", so its routes cannot reach the "
            "kernel. %s this release's rtm-install%s, and restart the programs that use it.",
            path, is_installed ? "Run" : "Remove that copy, run",
            strcasecmp(basename(path), IP_HELPER_DLL) == 0 ? " --ip-helper" : "");
    return true;
}

/* Finds a file as Wine does, which ignores case. `folder` is empty, or ends with a slash. */
static struct path find_in(const char *folder, const char *name)
{
    struct path path = joined(folder, name);
    DIR *listing = access(path.text, F_OK) == 0 ? NULL : opendir(*folder ? folder : ".");

    for (const struct dirent *each; listing && (each = readdir(listing)) != NULL;) {
        if (strcasecmp(each->d_name, name) == 0)
            path = joined(folder, each->d_name);
    }
    if (listing)
        closedir(listing);
    return path;
}

static struct path find_installed(const char *system_folder, const char *name)
{
    return find_in(joined(joined(wine_prefix(), "/drive_c").text, system_folder).text, name);
}

static struct path find_beside(const char *program, const char *name)
{
    struct path folder = joined(program, "");

    *basename(folder.text) = '\0';
    return find_in(folder.text, name);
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
    const int file = open_regular(path);

    if (file < 0)
        return (struct imports){0};

    const struct imports imports = imports_read(file);

    close(file);
    return imports;
}

/* `bits` is 32 or 64 for the DLL that such a program would load, or 0 for both. */
static void check_installed_release(const char *name, uint32_t bits)
{
    const bool uses_syswow64 = bits == 32 && !prefix_is_32_bit();

    if (!uses_syswow64)
        dll_check_release("", find_installed(SYSTEM32, name).text);
    if (uses_syswow64 || bits == 0)
        dll_check_release("", find_installed(SYSWOW64, name).text);
}

void dll_check_prefix(void)
{
    check_installed_release(RTM_DLL, 0);
    check_installed_release(IP_HELPER_DLL, 0);
}

/*
 * A copy beside the program hides the prefix's, unless Wine passes over it for its architecture. A
 * program that does not import the DLL may start another that does, of either architecture.
 */
static void check_release_for(const char *program, uint32_t bits, const char *name,
                              bool is_imported)
{
    const struct path beside = find_beside(program, name);
    const bool fits = bits != 0 && bits == imports_of(beside.text).bits;

    if (fits || !is_imported)
        dll_check_release("", beside.text);
    if (!fits)
        check_installed_release(name, is_imported ? bits : 0);
}

static void check_rtm_dll_is_there(const char *program, const char *path)
{
    const enum dll_kind beside = program ? kind_of(find_beside(path, RTM_DLL).text) : DLL_MISSING;

    if (beside == DLL_FOREIGN)
        say("the rtm.dll beside %s cannot pass routes on. Remove it, so that the prefix's is used.",
            program);
    if (beside != DLL_MISSING)
        return;

    const enum dll_kind installed = kind_of(find_installed(SYSTEM32, RTM_DLL).text);

    if (installed == DLL_MISSING || installed == DLL_FOREIGN)
        say("the Wine prefix %s has %s. Install it with rtm-install, or from a "
            "checkout with: make -f Makefile.mingw install WINEPREFIX='%s'",
            wine_prefix(),
            installed == DLL_MISSING ? "no rtm.dll" : "no rtm.dll that can pass routes on",
            wine_prefix());
}

static bool is_route_command(const char *path)
{
    return strcasecmp(basename(path), "route.exe") == 0 ||
           strcasecmp(basename(path), "netsh.exe") == 0;
}

static void warn_of_wines_ip_helper(const char *program, const char *call)
{
    say("%s changes routes with %s, and the Wine prefix %s does not have our iphlpapi.dll, so they "
        "will not reach the kernel. Install it with rtm-install --ip-helper, or from "
        "a checkout with: make -f Makefile.mingw install IP_HELPER=1 WINEPREFIX='%s'",
        program, call ? call : "IP Helper", wine_prefix(), wine_prefix());
}

bool dll_check(const char *program)
{
    const enum dll_kind ip_helper = kind_of(find_installed(SYSTEM32, IP_HELPER_DLL).text);
    const bool has_ip_helper = ip_helper != DLL_MISSING && ip_helper != DLL_FOREIGN;
    char path[PATH_MAX] = "";

    if (program)
        find_program(program, path);

    const struct imports imports = imports_of(path);

    if (program && !is_route_command(path))
        check_release_for(path, imports.bits, RTM_DLL, imports.rtm);
    if (program)
        check_release_for(path, imports.bits, IP_HELPER_DLL, imports.ip_helper);
    if (program && !has_ip_helper && (imports.route_change || is_route_command(path)))
        warn_of_wines_ip_helper(program, imports.route_change);
    /* With our IP Helper, any program may be a client's launcher, or look the calls up late. */
    if (!imports.rtm && (imports.ip_helper || is_route_command(path) || has_ip_helper))
        return false;
    check_rtm_dll_is_there(program, path);
    return true;
}
