/*
 * RTM_DUMP=FILE: when to write a snapshot of the routes.
 *
 * Deregistering deletes an entity's routes, and a program does it on its way out. So what is
 * unwritten is written just before, and what it deletes is written only if the program then goes on
 * with another table or entity. The file that a program leaves is thus its last working state.
 */
#ifndef RTM_DEBUG_DUMP_H
#define RTM_DEBUG_DUMP_H

#include <stdbool.h>

bool debug_dump_is_on(void);
/* Under the table's lock. While the second is true, changes need not be noted. */
void debug_dump_note_change(bool by_departure);
bool debug_dump_is_pending(void);
void debug_dump_note_table(void);

/* No table may be locked for the rest. These two go around a deregistration. */
void debug_dump_before_departure(void);
void debug_dump_after_departure(void);
/* For the watchdog: writes a snapshot if one is due. */
void debug_dump_tick(void);

#endif
