/*
 * Locks and conditions, on top of sleeping on a word. Wine's own cost several times as much when
 * nobody waits, and that is the usual case: these enter the system only if a thread sleeps.
 */
#include "lib/os/os.h"

enum lock_state {
    LOCK_FREE,
    LOCK_HELD,
    LOCK_CONTENDED, /* held, and a thread may be asleep on it */
};

enum {
    /*
     * A waiter looks at the lock after a microsecond or so, and then less and less often. Each look
     * takes the cache line from the holder, and a busy holder gets a run of calls done in between.
     */
    FEWEST_PAUSES = 64,
    MOST_PAUSES = 1024,
    /* By then it has waited about as long as falling asleep and being woken takes under Wine. */
    LOOKS_BEFORE_SLEEP = 10,
    LINGER_PAUSES = 5000,
    /* Bounds the wait for a woken thread, which may not exist. */
    YIELDS_FOR_HANDOVER = 256,
    /* A reader whose flag stays raised for longer than these take is not running. */
    LOOKS_AT_A_FLAG = 256,
    /* A reader that does not come for the lock next wakes nobody. */
    FLAG_SLEEP_MS = 1,
};

static void pause_processor(uint32_t pauses)
{
    for (uint32_t pause = 0; pause < pauses; pause++) {
#if defined(__i386__) || defined(__x86_64__)
        __builtin_ia32_pause();
#else
        atomic_signal_fence(memory_order_seq_cst);
#endif
    }
}

void os_thread_linger(void)
{
    pause_processor(LINGER_PAUSES);
}

/* It sleeps and never yields, which would give a busy thread the rest of a time slice. */
void os_lock_await_reader(struct os_lock *lock, atomic_uint *flag)
{
    for (uint32_t look = 0; look < LOOKS_AT_A_FLAG; look++) {
        if (atomic_load(flag) == 0)
            return;
        pause_processor(1);
    }
    atomic_store(&lock->awaited_flag, flag);
    while (atomic_load(flag) != 0 && !os_process_is_exiting())
        os_word_wait(flag, 1, FLAG_SLEEP_MS);
    atomic_store(&lock->awaited_flag, NULL);
}

/* A recalled reader's next call comes for the lock. Waking the holder here slows no search. */
static void wake_holder(struct os_lock *lock)
{
    atomic_uint *flag = atomic_load(&lock->awaited_flag);

    if (flag && atomic_load(flag) == 0)
        os_word_wake_one(flag);
}

static bool lock_is(struct os_lock *lock, enum lock_state state)
{
    return atomic_load_explicit(&lock->state, memory_order_relaxed) == state;
}

static void note_holder(struct os_lock *lock, bool held)
{
#ifdef NDEBUG
    (void)lock, (void)held;
#else
    atomic_store_explicit(&lock->holder, held ? os_thread_self() : 0, memory_order_relaxed);
#endif
}

static bool take_if_free(struct os_lock *lock)
{
    unsigned expected = LOCK_FREE;

    if (!atomic_compare_exchange_strong_explicit(&lock->state, &expected, LOCK_HELD,
                                                 memory_order_acquire, memory_order_relaxed))
        return false;
    note_holder(lock, true);
    return true;
}

__attribute__((noinline)) static void acquire_slowly(struct os_lock *lock)
{
    uint32_t pauses = FEWEST_PAUSES;

    wake_holder(lock);
    for (uint32_t look = 0; look < LOOKS_BEFORE_SLEEP; look++) {
        pause_processor(pauses);
        pauses = pauses < MOST_PAUSES ? 2 * pauses : pauses;
        if (lock_is(lock, LOCK_FREE) && take_if_free(lock))
            return;
    }
    while (atomic_exchange_explicit(&lock->state, LOCK_CONTENDED, memory_order_acquire) !=
           LOCK_FREE)
        os_word_wait(&lock->state, LOCK_CONTENDED, OS_FOREVER);
    note_holder(lock, true);
}

void os_lock_recall_readers(struct os_lock *lock)
{
    void (*recall)(struct os_lock *) = atomic_load_explicit(&lock->recall, memory_order_relaxed);

    if (__builtin_expect(recall != NULL, false))
        recall(lock);
}

bool os_lock_try_beside_readers(struct os_lock *lock)
{
    return take_if_free(lock);
}

void os_lock_acquire(struct os_lock *lock)
{
    if (!take_if_free(lock))
        acquire_slowly(lock);
    os_lock_recall_readers(lock);
}

__attribute__((noinline)) static bool wait_unless_dead(struct os_lock *lock)
{
    if (os_process_is_exiting())
        return false;
    acquire_slowly(lock);
    return true;
}

bool os_lock_acquire_beside_readers(struct os_lock *lock)
{
    return __builtin_expect(take_if_free(lock), true) || wait_unless_dead(lock);
}

bool os_lock_acquire_unless_dead(struct os_lock *lock)
{
    if (!os_lock_acquire_beside_readers(lock))
        return false;
    os_lock_recall_readers(lock);
    return true;
}

__attribute__((noinline, cold)) static void wake_a_waiter(struct os_lock *lock)
{
    os_word_wake_one(&lock->state);
}

void os_lock_release(struct os_lock *lock)
{
    assert(os_lock_is_held(lock));
    note_holder(lock, false);
    if (atomic_exchange_explicit(&lock->state, LOCK_FREE, memory_order_release) == LOCK_CONTENDED)
        wake_a_waiter(lock);
}

void os_lock_yield(struct os_lock *lock)
{
    if (!lock_is(lock, LOCK_CONTENDED))
        return;
    os_lock_release(lock);
    for (uint32_t turn = 0; turn < YIELDS_FOR_HANDOVER && lock_is(lock, LOCK_FREE); turn++)
        os_thread_yield();
    os_lock_acquire(lock);
}

void os_condition_wait(struct os_condition *condition, struct os_lock *lock, uint32_t timeout_ms)
{
    const uint32_t seen = atomic_load_explicit(&condition->sequence, memory_order_relaxed);

    condition->sleepers++;
    os_lock_release(lock);
    os_word_wait(&condition->sequence, seen, timeout_ms);
    os_lock_acquire(lock);
    condition->sleepers--;
}

__attribute__((noinline)) void os_condition_wake_one(struct os_condition *condition)
{
    if (condition->sleepers == 0)
        return;
    atomic_fetch_add(&condition->sequence, 1);
    os_word_wake_one(&condition->sequence);
}

__attribute__((noinline)) void os_condition_wake_all(struct os_condition *condition)
{
    if (condition->sleepers == 0)
        return;
    atomic_fetch_add(&condition->sequence, 1);
    os_word_wake_all(&condition->sequence);
}
