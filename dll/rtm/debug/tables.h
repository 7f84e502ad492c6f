/*
 * The channel and the snapshots follow each table as its observer. That is how they learn of
 * changes to routes, of waits for locks, and of the table's end.
 */
#ifndef RTM_DEBUG_TABLES_H
#define RTM_DEBUG_TABLES_H

#include "core/table/table.h"

/* When an entity has joined the table, which is locked. Does nothing unless either is on. */
void debug_follow_table(struct table *table);

/* These need no lock. The second gives each table that was ever followed, and then NULL. */
bool debug_any_table_is_open(void);
struct table *debug_table_numbered(uint32_t number);

#endif
