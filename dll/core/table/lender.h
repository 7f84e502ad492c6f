/*
 * Lenders let searches run side by side, without the table's lock and without writing to the table.
 *
 * A thread uses the lender that its number selects. A search raises that lender's flag, reads the
 * table, and notes the handles that it gives out as a loan, where it would otherwise have counted a
 * reference to each. Most clients release a result before their next call, and that release only
 * compares the handles and clears the loan.
 *
 * A lender works only while it is enlisted, which a thread earns by a streak of searches under the
 * lock. Whoever takes the lock then recalls the lenders: it dismisses each, waits until its flag is
 * lowered, and settles its loan as counts. So all other code sees exact counts and no reader, and a
 * table that has no lender enlisted pays one branch. A loan belongs to the table and not to a
 * thread: any thread may release it, and its thread may end.
 *
 * A search or a release that cannot use its lender is an exception. It takes the lock beside the
 * lenders, and may then change counts, which no lender reads, but nothing else. The only other is
 * the snapshot at exit, which reads no counts and changes nothing.
 */
#ifndef CORE_TABLE_LENDER_H
#define CORE_TABLE_LENDER_H

#include "core/base/slab.h"
#include "core/table/views.h"

enum {
    LENDER_COUNT = 64,
    /* Beside a destination: each view's best route, that route's owner, and a held route. */
    LOAN_HANDLES_IN_A_VIEW = 3,
};

struct lender {
    /* Processors fetch cache lines in pairs, so a lender has a pair to itself. */
    _Alignas(128) atomic_uint flag;
    uint32_t streak;              /* under the table's lock */
    _Atomic object_handle client; /* the active entity whose calls it serves, or 0 if dismissed */
    /* The loan, which is used under the flag. */
    _Atomic object_handle dest; /* 0 if there is no loan */
    uint32_t view_count;
    object_handle views[VIEW_COUNT][LOAN_HANDLES_IN_A_VIEW];
};

/* Only a hint, without the table's lock. */
static ALWAYS_INLINE bool lender_serves(const struct lender *lender, object_handle client)
{
    return atomic_load_explicit(&lender->client, memory_order_relaxed) == client;
}

/* Only a hint, unless the flag is raised. */
static ALWAYS_INLINE object_handle lender_loan(const struct lender *lender)
{
    return atomic_load_explicit(&lender->dest, memory_order_relaxed);
}

static ALWAYS_INLINE void lender_set_loan(struct lender *lender, object_handle dest)
{
    atomic_store_explicit(&lender->dest, dest, memory_order_release);
}

static ALWAYS_INLINE void lender_leave(struct lender *lender)
{
    atomic_store_explicit(&lender->flag, 0, memory_order_release);
}

/*
 * Raises the flag, if the lender serves that client and has that loan, or with 0 none. The table
 * then stays as it is until lender_leave.
 *
 * A recall writes the client and then reads the flag, and this does the reverse. So either the
 * recall sees the flag and waits, or this sees the dismissal.
 */
static ALWAYS_INLINE bool lender_enter(struct lender *lender, object_handle client,
                                       object_handle loan)
{
    if (unlikely(!lender_serves(lender, client) || lender_loan(lender) != loan ||
                 atomic_exchange(&lender->flag, 1) != 0))
        return false;
    if (likely(atomic_load(&lender->client) == client && lender_loan(lender) == loan))
        return true;
    lender_leave(lender);
    return false;
}

#endif
