/*
 * The mirror: tells rtm-run the best unicast routes of instance 0, for it to give to the kernel.
 *
 * A mirrored table has an observer, which fills an outbox, and a thread, which empties that into a
 * FIFO. Both end with the table. A program that rtm-run did not start has neither.
 */
#ifndef RTM_MIRROR_MIRROR_H
#define RTM_MIRROR_MIRROR_H

#include "core/table/table.h"

/* As table_open, and sees to it that the table is mirrored if it should be. */
enum status mirror_open_table(const struct table_name *name, struct table **opened);

#endif
