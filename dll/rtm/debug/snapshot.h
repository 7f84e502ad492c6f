/* Writing every table's routes as a file that rtmsh loads. */
#ifndef RTM_DEBUG_SNAPSHOT_H
#define RTM_DEBUG_SNAPSHOT_H

#include "core/table/dest.h"
#include "lib/os/atomic_file.h"

/*
 * For one thread at a time, with no table locked. The tables stay in use meanwhile, so each
 * destination is as it was at some moment of the pass. `at_exit`, a table that stays locked is not
 * waited for, and the old file is kept.
 */
enum atomic_file_outcome debug_snapshot_write(bool at_exit);

/* Equal values, other than 0, mean that a snapshot shows the same of the destination. */
uint64_t debug_snapshot_fingerprint(const struct dest *dest);

/*
 * Takes the lock unless its holder seems never to let go, as at exit it may not. A search that took
 * no lock may never end either, so lenders are not recalled, and the caller may only read a table.
 */
bool debug_lock_at_exit(struct os_lock *lock);

#endif
