/* The operating-system layer for the native library: POSIX, and Linux's futexes. */
#define _GNU_SOURCE
#include "lib/os/posix.h"

#include <arpa/inet.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/os/os.h"

/*
 * LeakSanitizer does not look into mapped pages unless it is told to, and would report whatever
 * only a table points to. These exist if the program has it, however the library was built.
 */
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t size);

static _Thread_local uint32_t last_error;
static _Thread_local bool will_be_joined;

void *os_alloc(size_t size)
{
    return calloc(1, size);
}

void os_free(void *memory)
{
    free(memory);
}

/* Cuts one out of twice as much. */
static uint8_t *keep_huge_page(uint8_t *mapped)
{
    const size_t before = -(uintptr_t)mapped % OS_HUGE_PAGE_BYTES;
    uint8_t *page = mapped + before;

    if (before > 0)
        munmap(mapped, before);
    munmap(page + OS_HUGE_PAGE_BYTES, OS_HUGE_PAGE_BYTES - before);
    madvise(page, OS_HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return page;
}

void *os_pages_alloc(size_t size)
{
    const bool is_huge = size == OS_HUGE_PAGE_BYTES;
    void *pages = mmap(NULL, is_huge ? 2 * size : size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (pages == MAP_FAILED)
        return NULL;
    if (is_huge)
        pages = keep_huge_page(pages);
    if (__lsan_register_root_region)
        __lsan_register_root_region(pages, size);
    return pages;
}

void os_pages_free(void *pages, size_t size)
{
    if (!pages)
        return;
    if (__lsan_unregister_root_region)
        __lsan_unregister_root_region(pages, size);
    OS_UNPOISON(pages, size);
    munmap(pages, size);
}

static uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t os_monotonic_ms(void)
{
    return clock_ns(CLOCK_MONOTONIC) / 1000000;
}

/* The clock is cheap here. */
uint64_t os_monotonic_ms_ceiling(struct os_recent_time *recent)
{
    recent->ms = os_monotonic_ms();
    return recent->ms;
}

uint64_t os_coarse_tick(void)
{
    return clock_ns(CLOCK_MONOTONIC_COARSE);
}

uint64_t os_utc_time(void)
{
    return clock_ns(CLOCK_REALTIME) / 100;
}

/* Not pthread_self: a new thread often gets a dead one's, and would inherit its client locks. */
os_thread_id os_thread_self(void)
{
    static atomic_uintptr_t latest;
    static _Thread_local os_thread_id self;

    if (self == 0)
        self = atomic_fetch_add(&latest, 1) + 1;
    return self;
}

uint32_t os_thread_number(void)
{
    return (uint32_t)os_thread_self();
}

static void *run_task(void *argument)
{
    struct os_thread_task *task = argument;

    task->run(task);
    if (!will_be_joined)
        pthread_detach(pthread_self());
    return NULL;
}

bool os_thread_start(struct os_thread_task *task)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigset_t previous;
    pthread_t thread;

    /* The program's signals are meant for its own threads. */
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool started = pthread_create(&thread, NULL, run_task, task) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

os_thread_ticket os_thread_offer_join(void)
{
    will_be_joined = true;
    return (os_thread_ticket)pthread_self();
}

/* Nothing here can keep a thread from ending, so no timeout is needed. */
void os_thread_join(os_thread_ticket ticket, uint32_t timeout_ms)
{
    (void)timeout_ms;
    pthread_join((pthread_t)ticket, NULL);
}

void os_thread_yield(void)
{
    sched_yield();
}

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}

/* Here other threads run until the very end. */
bool os_process_is_exiting(void)
{
    return false;
}

void os_word_wait(atomic_uint *word, uint32_t expected, uint32_t timeout_ms)
{
    const struct timespec timeout = {
        .tv_sec = (time_t)(timeout_ms / 1000),
        .tv_nsec = (long)(timeout_ms % 1000) * 1000000,
    };

    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected,
            timeout_ms == OS_FOREVER ? NULL : &timeout);
}

void os_word_wake_one(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

void os_word_wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void os_address_text(const uint8_t *bytes, uint32_t size, char *text)
{
    inet_ntop(size == sizeof(struct in_addr) ? AF_INET : AF_INET6, bytes, text, OS_ADDRESS_TEXT);
}

bool os_environment(const char *name, char *value, size_t size)
{
    const char *found = getenv(name);

    if (!found || strlen(found) >= size)
        return false;
    memcpy(value, found, strlen(found) + 1);
    return true;
}

uint32_t *os_last_error_location(void)
{
    return &last_error;
}

bool os_ancestral_environment(const char *name, char *value, size_t size)
{
    return os_environment(name, value, size);
}

uint32_t os_last_error(void)
{
    return last_error;
}

void os_set_last_error(uint32_t error)
{
    last_error = error;
}
