/*
 * All that the library needs from an operating system: memory, clocks, threads and a way to sleep
 * on a word. win32.c and posix.c implement it, and sync.c builds locks and conditions on top.
 *
 * The folder's other headers are as small, and each has one source for either system: fifo.h for
 * the connections to rtm-run, log.h and atomic_file.h for the debug channel and snapshots, event.h
 * for RTMv1's events, and inspect.h for what can be learnt of the process.
 *
 * Nothing here changes the calling thread's last error, except os_set_last_error.
 */
#ifndef LIB_OS_OS_H
#define LIB_OS_OS_H

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed memory, or NULL. Pages cost nothing until they are touched. Freeing NULL is allowed. */
void *os_alloc(size_t size);
void os_free(void *memory);
void *os_pages_alloc(size_t size);
void os_pages_free(void *pages, size_t size); /* the size that they were allocated with */
/* Pages of just this size are placed to be one huge page, which costs all of it at the first touch.
 */
#define OS_HUGE_PAGE_BYTES (2 << 20)

/* Shows AddressSanitizer which parts of our own pages are in use. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define OS_POISON(memory, size) __asan_poison_memory_region(memory, size)
#define OS_UNPOISON(memory, size) __asan_unpoison_memory_region(memory, size)
#else
#define OS_POISON(memory, size) ((void)(memory), (void)(size))
#define OS_UNPOISON(memory, size) ((void)(memory), (void)(size))
#endif

uint64_t os_monotonic_ms(void);

/* Zeroed at first, and used under a lock. */
struct os_recent_time {
    uint64_t cycles;
    uint64_t ms;
};

/* For a deadline: never behind os_monotonic_ms, at most 1 ahead, and cheap when asked often. */
uint64_t os_monotonic_ms_ceiling(struct os_recent_time *recent);
/* Far cheaper than the other clocks. Its value changes every few milliseconds. */
uint64_t os_coarse_tick(void);
/* UTC in units of 100 ns since 1970. With the constant added, it is a FILETIME. */
uint64_t os_utc_time(void);
#define OS_FILETIME_OF_1970 UINT64_C(116444736000000000)

typedef uintptr_t os_thread_id;
typedef uintptr_t os_thread_ticket;

/* What a new thread runs. It must outlive the thread. */
struct os_thread_task {
    void (*run)(struct os_thread_task *task);
};

os_thread_id os_thread_self(void);
/* Threads that start one after another mostly get numbers that follow each other. */
uint32_t os_thread_number(void);
/* Starts a thread that keeps the library loaded. May take the loader's lock. */
bool os_thread_start(struct os_thread_task *task);
/* A task that is about to return may call the first; someone must then pass that to the second. */
os_thread_ticket os_thread_offer_join(void);
void os_thread_join(os_thread_ticket ticket, uint32_t timeout_ms);
void os_thread_yield(void);
/* Waits for about 100 microseconds, which is less than a thread can sleep. */
void os_thread_linger(void);

uint32_t os_process_id(void);
/* True once the process has killed its other threads, and only runs DLLs' last code. */
bool os_process_is_exiting(void);

#define OS_FOREVER UINT32_MAX

/* Sleeps if *word still equals `expected`. May return early. */
void os_word_wait(atomic_uint *word, uint32_t expected, uint32_t timeout_ms);
void os_word_wake_one(atomic_uint *word);
void os_word_wake_all(atomic_uint *word);

/* Writes an address of 4 or 16 bytes in its usual form. `text` has room for OS_ADDRESS_TEXT. */
void os_address_text(const uint8_t *bytes, uint32_t size, char *text);
#define OS_ADDRESS_TEXT 46

/* False if the variable is unset or does not fit. */
bool os_environment(const char *name, char *value, size_t size);
/*
 * Likewise, from the environment in which Wine was started for the process or for its first
 * ancestor. A Windows program cannot change that for its children. A service has no such ancestor.
 * Under Wine this takes a search of /proc.
 */
bool os_ancestral_environment(const char *name, char *value, size_t size);

uint32_t os_last_error(void);
void os_set_last_error(uint32_t error);

/* Locks and conditions are ready when zeroed, and need no destruction. */
struct os_lock {
    atomic_uint state;
    _Atomic os_thread_id holder; /* kept only in checked builds */
    /* A holder sets this when it lets readers in that take no lock. Each later holder calls it
     * first, until it has ended their reading and cleared this member. */
    void (*_Atomic recall)(struct os_lock *lock);
    atomic_uint *_Atomic awaited_flag; /* of the reader for which the holder sleeps, or NULL */
};

/* These two are for assertions only. */
static inline bool os_lock_is_held(const struct os_lock *lock)
{
    return atomic_load_explicit(&lock->holder, memory_order_relaxed) == os_thread_self();
}

static inline bool os_lock_allows_reading(const struct os_lock *lock)
{
    return os_lock_is_held(lock) || atomic_load_explicit(&lock->recall, memory_order_relaxed);
}

void os_lock_acquire(struct os_lock *lock);
void os_lock_release(struct os_lock *lock);
/* Gives waiting threads a turn with the held lock, and takes it back. */
void os_lock_yield(struct os_lock *lock);

/* False if the process is exiting, and killed the thread that had the lock. */
bool os_lock_acquire_unless_dead(struct os_lock *lock);
/* The same, but readers stay in until the holder calls the second. */
bool os_lock_acquire_beside_readers(struct os_lock *lock);
void os_lock_recall_readers(struct os_lock *lock);
/* For a recall: waits until the flag, which lasts as long as the lock, goes from 1 to 0. It gives
 * up if the process is exiting. */
void os_lock_await_reader(struct os_lock *lock, atomic_uint *flag);
/* Never waits, for a holder or for readers. */
bool os_lock_try_beside_readers(struct os_lock *lock);

/* Every use of a condition is made under the lock that it is waited on with. */
struct os_condition {
    atomic_uint sequence;
    uint32_t sleepers;
};

void os_condition_wait(struct os_condition *condition, struct os_lock *lock, uint32_t timeout_ms);
void os_condition_wake_one(struct os_condition *condition);
void os_condition_wake_all(struct os_condition *condition);

#endif
