/* The names that iproute2 gives to the kernel's tables. */
#ifndef RTM_RUN_CONF_TABLE_NAMES_H
#define RTM_RUN_CONF_TABLE_NAMES_H

#include "rtm-run/base/common.h"

/* Exits with a message if the name does not stand for exactly one table. */
uint32_t table_by_name(const char *name);

#endif
