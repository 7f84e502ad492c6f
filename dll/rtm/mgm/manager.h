/*
 * The multicast group manager: one for the process, with a lock and slabs of its own.
 *
 *     client ── attaches ─► interface ◄── comes in by ── forwarding entry (MFE)
 *                            ▲     ▲                        │
 *                    membership   oif ◄───── goes out by ───┘
 *
 * A call makes its whole change under the lock, having reserved the memory first, and then steps
 * out for each callback that the change calls for. Anything may be deleted meanwhile, so what is
 * still to be told is kept by value and looked up again. Taking things away needs no memory.
 *
 * Every function of this layer needs the lock, which is taken before a table's and never after.
 * There is no thread: no callback marks an entry's expiry, so each call begins by deleting the
 * entries that are due.
 */
#ifndef RTM_MGM_MANAGER_H
#define RTM_MGM_MANAGER_H

#include "rtm/call/call.h"
#include "rtm/mgm/names.h"
#include "rtm/mgm/ranked.h"

enum mgm_slab {
    SLAB_CLIENTS,
    SLAB_GROUP_ENUMS,
    SLAB_MFES,
    SLAB_IFACES,
    SLAB_MEMBERSHIPS,
    SLAB_OIFS,
    MGM_SLAB_COUNT,
};

extern struct slab mgm_slabs[MGM_SLAB_COUNT];
extern struct monitor mgm_monitor;

/* Called before anything is allocated, so that all is freed when the library is unloaded. */
void mgm_watch_for_unload(void);

#endif
