#include "core/table/lending.h"

#include "core/table/references.h"

static_assert(LENDER_COUNT <= 64, "a table has one bit for each enlisted lender");

static void count_reference(const struct table *table, object_handle handle)
{
    uint32_t *refs = handle ? references_to(table, handle) : NULL;

    if (refs)
        refs_add(refs);
}

static void settle(const struct table *table, struct lender *lender)
{
    if (!lender_loan(lender))
        return;
    count_reference(table, lender_loan(lender));
    for (uint32_t view = 0; view < lender->view_count; view++) {
        for (uint32_t i = 0; i < LOAN_HANDLES_IN_A_VIEW; i++)
            count_reference(table, lender->views[view][i]);
    }
    lender_set_loan(lender, 0);
}

static void recall(struct os_lock *lock)
{
    struct table *table = CONTAINER_OF(lock, struct table, monitor.lock);

    /* All are dismissed first, so that none keeps a processor from one that is awaited. */
    for (uint64_t left = table->enlisted; left; left &= left - 1)
        atomic_store(&table->lenders[__builtin_ctzll(left)].client, 0);
    for (; table->enlisted; table->enlisted &= table->enlisted - 1) {
        struct lender *lender = &table->lenders[__builtin_ctzll(table->enlisted)];

        /* A reader that the exiting process has killed left a whole loan, or none. */
        os_lock_await_reader(lock, &lender->flag);
        settle(table, lender);
    }
    atomic_store_explicit(&lock->recall, NULL, memory_order_relaxed);
}

NOINLINE void lender_enlist(struct table *table, struct lender *lender, object_handle client)
{
    ASSERT_LOCKED(table);
    lender->streak = 0;
    if (entity_at((object_id)client)->state != ENTITY_ACTIVE ||
        atomic_exchange(&lender->flag, 1) != 0)
        return;
    /* A result that the client keeps would otherwise put its lender out of use. */
    settle(table, lender);
    table->enlisted |= UINT64_C(1) << (lender - table->lenders);
    atomic_store_explicit(&table->monitor.lock.recall, recall, memory_order_relaxed);
    atomic_store_explicit(&lender->client, client, memory_order_release);
    lender_leave(lender);
}
