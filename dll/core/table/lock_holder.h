/*
 * Who holds a client's lock on an object. A destination or a next hop has a list of such holders,
 * for whatever would change it to look at. Taking locks and waiting for them is access/lock.h's
 * job.
 */
#ifndef CORE_TABLE_LOCK_HOLDER_H
#define CORE_TABLE_LOCK_HOLDER_H

#include "core/table/dest.h"

enum lock_mode {
    LOCK_MODE_SHARED,
    LOCK_MODE_EXCLUSIVE,
};

struct lock_holder {
    struct link link;
    os_thread_id thread;
    enum lock_mode mode;
};

/* Another thread's lock that bars this access, or NULL. Changing an object counts as exclusive. */
static inline const struct lock_holder *barring_holder(const struct link *holders,
                                                       enum lock_mode mode)
{
    for (const struct link *at = holders->next; at != holders; at = at->next) {
        const struct lock_holder *holder = CONST_CONTAINER_OF(at, struct lock_holder, link);

        if (holder->thread != os_thread_self() &&
            (mode == LOCK_MODE_EXCLUSIVE || holder->mode == LOCK_MODE_EXCLUSIVE))
            return holder;
    }
    return NULL;
}

static inline bool dest_is_locked(const struct dest *dest)
{
    return dest->extra && !list_is_empty(&dest_extra(dest)->holders);
}

static inline bool lock_bars_dest(const struct dest *dest)
{
    return dest->extra && barring_holder(&dest_extra(dest)->holders, LOCK_MODE_EXCLUSIVE);
}

#endif
