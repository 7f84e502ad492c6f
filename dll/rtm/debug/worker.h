/*
 * The thread that looks at the watches and writes the snapshots. It exists only while there is such
 * work, and never while the channel is off and no snapshot is asked for. No table may be locked
 * here.
 */
#ifndef RTM_DEBUG_WORKER_H
#define RTM_DEBUG_WORKER_H

/* Starts it, unless it runs. */
void debug_worker_require(void);
/* After a client came or went: starts it for the snapshots, or sees it off with the last table. */
void debug_worker_adjust(void);

#endif
