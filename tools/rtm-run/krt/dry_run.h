/* Under --dry-run, changes are printed instead of being sent to the kernel. */
#ifndef RTM_RUN_KRT_DRY_RUN_H
#define RTM_RUN_KRT_DRY_RUN_H

#include "rtm-run/rib/rib.h"

/* Empties the queues of changes and repairs, with a line on standard output for each change. */
void dry_run_print(struct rib *rib);

#endif
