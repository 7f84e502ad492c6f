/* Enlisting and recalling a table's lenders, which lender.h describes. Both need its lock. */
#ifndef CORE_TABLE_LENDING_H
#define CORE_TABLE_LENDING_H

#include "core/table/entity.h"

enum {
/* Enlisting and recalling cost as much as a search. Checked builds lend at once, so that every
 * test meets loans. */
#ifdef NDEBUG
    LENDER_STREAK = 32,
#else
    LENDER_STREAK = 1,
#endif
};

/* `client` is a valid registration. */
void lender_enlist(struct table *table, struct lender *lender, object_handle client);

/* Comes last in each search that is made under the lock. */
static inline void lender_note_search(struct table *table, struct lender *lender,
                                      object_handle client)
{
    if (unlikely(++lender->streak >= LENDER_STREAK))
        lender_enlist(table, lender, client);
}

#endif
