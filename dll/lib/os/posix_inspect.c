/* The kernel tells whether an address can be read, so no signal need be caught. */
#define _GNU_SOURCE
#include "lib/os/inspect.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
};

static _Thread_local void *thread_note;

/* Requeueing no waiters does nothing but have the kernel read the word. */
static bool page_is_readable(uintptr_t page)
{
    static uint32_t unused;
    const int error = errno;
    const bool readable =
        syscall(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, NULL, &unused, 0) == 0 ||
        errno == EAGAIN;

    errno = error;
    return readable;
}

/* The memory may be freed or another thread's: that is no fault of the program's to report. */
__attribute__((no_sanitize("address", "thread"))) bool os_peek(void *copy, uintptr_t address,
                                                               size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const uintptr_t at = address + i;

        if ((i == 0 || at % SMALLEST_PAGE == 0) && !page_is_readable(at - at % SMALLEST_PAGE))
            return false;
        ((uint8_t *)copy)[i] = *(const volatile uint8_t *)at;
    }
    return true;
}

bool os_thread_note_open(void)
{
    return true;
}

void os_thread_note_close(void)
{
}

void *os_thread_note(void)
{
    return thread_note;
}

void os_set_thread_note(void *note)
{
    thread_note = note;
}
