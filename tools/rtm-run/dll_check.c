/* Looks for rtm.dll beside the program and in the Wine prefix. */
#include "dll_check.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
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

void dll_check(const char *program)
{
    const char *last_slash = strrchr(program, '/');
    const int folder_length = last_slash ? (int)(last_slash + 1 - program) : 0;
    const enum finding beside = examine(program, folder_length, "");
    const char *named = getenv("WINEPREFIX");
    const char *home = getenv("HOME");
    char prefix[PATH_MAX];

    if (beside == DLL_WITHOUT_MIRROR)
        say("the rtm.dll beside %s cannot pass routes on. Remove it, so that the prefix's is used.",
            program);
    if (beside != DLL_MISSING)
        return;
    if (named)
        snprintf(prefix, sizeof prefix, "%s", named);
    else
        snprintf(prefix, sizeof prefix, "%s/.wine", home ? home : "~");

    const enum finding installed = examine(prefix, INT_MAX, "/drive_c/windows/system32/");

    if (installed != DLL_READY)
        say("the Wine prefix %s has %s. Install it with the archive's install.sh, or from a "
            "checkout with: make -f Makefile.mingw install WINEPREFIX='%s'",
            prefix, installed == DLL_MISSING ? "no rtm.dll" : "no rtm.dll that can pass routes on",
            prefix);
}
