/* The names that iproute2 gives to the kernel's tables. */
#ifndef RTM_RUN_CONF_TABLE_NAMES_H
#define RTM_RUN_CONF_TABLE_NAMES_H

#include "rtm-run/base/common.h"

/* If the name does not stand for exactly one table, says why and returns false. */
bool table_by_name(const char *name, uint32_t *table);

#endif
