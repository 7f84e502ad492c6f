#include "linux/wine_prefix.h"

#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *wine_prefix(void)
{
    static char path[PATH_MAX];
    const char *named = getenv("WINEPREFIX");
    const char *home = getenv("HOME");

    if (named && *named)
        return named;
    if (!home) {
        const struct passwd *account = getpwuid(getuid());

        home = account ? account->pw_dir : "~";
    }
    snprintf(path, sizeof path, "%s/.wine", home);
    return path;
}

bool prefix_is_32_bit(void)
{
    char path[PATH_MAX];
    char head[256] = "";
    const char *wanted = getenv("WINEARCH");

    snprintf(path, sizeof path, "%s/system.reg", wine_prefix());

    const int registry = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (registry < 0)
        return wanted && strcmp(wanted, "win32") == 0;

    const bool found = read(registry, head, sizeof head - 1) > 0 && strstr(head, "\n#arch=win32");

    close(registry);
    return found;
}
