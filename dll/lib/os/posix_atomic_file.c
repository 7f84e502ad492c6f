/* A file is replaced by writing another beside it, and renaming that. */
#define _GNU_SOURCE
#include "lib/os/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/os/os.h"

/* A name that is cut short here is still too long for the system, which says so. */
static char name[2 * PATH_MAX + 2];
static char draft_name[sizeof name + sizeof ".4294967295.tmp"];
static int draft = -1;
static const char *failure;

bool os_atomic_file_choose(const char *variable)
{
    const char *given = secure_getenv(variable);
    const int error = errno;

    if (!given || !*given)
        return false;
    /* Through a link, it is the target that is replaced. */
    if (!realpath(given, name)) {
        char folder[PATH_MAX];
        const bool relative = *given != '/' && getcwd(folder, sizeof folder);

        snprintf(name, sizeof name, "%s%s%.*s", relative ? folder : "", relative ? "/" : "",
                 PATH_MAX, given);
    }
    errno = error;
    return true;
}

static void check(bool succeeded)
{
    if (!succeeded && !failure)
        failure = strerror(errno);
}

bool os_atomic_file_begin(void)
{
    struct stat old;

    failure = NULL;
    if (stat(name, &old) == 0 && !S_ISREG(old.st_mode)) {
        failure = "it is not a regular file";
        return false;
    }
    snprintf(draft_name, sizeof draft_name, "%s.%u.tmp", name, os_process_id());
    unlink(draft_name);
    draft = open(draft_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    check(draft >= 0);
    return !failure;
}

void os_atomic_file_write(const char *bytes, size_t size)
{
    while (size > 0 && !failure) {
        const ssize_t written = write(draft, bytes, size);

        check(written >= 0 || errno == EINTR);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
}

enum atomic_file_outcome os_atomic_file_end(bool keep)
{
    if (draft >= 0) {
        check(close(draft) == 0);
        draft = -1;
        if (keep && !failure)
            check(rename(draft_name, name) == 0);
        if (!keep || failure)
            unlink(draft_name);
    }
    return failure ? ATOMIC_FILE_FAILED : ATOMIC_FILE_DONE;
}

const char *os_atomic_file_name(void)
{
    return name;
}

const char *os_atomic_file_failure(void)
{
    return failure;
}
