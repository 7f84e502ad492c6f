/* Reports of what a program never gave back. The table must be locked. */
#ifndef RTM_DEBUG_LEAKS_H
#define RTM_DEBUG_LEAKS_H

#include "core/table/entity.h"

/* The export to name for the end of a table, which one of its own threads may be left to clear. */
const char *debug_departure(void);

/* What the entity still owns, as it is about to deregister. */
void debug_report_possessions(const struct table *table, const struct entity *entity);
/* The references that are outstanding, as the table is about to be cleared. */
void debug_report_references(const struct table *table);

#endif
