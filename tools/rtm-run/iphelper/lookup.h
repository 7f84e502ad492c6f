/* The best row of IP Helper's table for a destination, and the source address that goes with it. */
#ifndef RTM_RUN_IPHELPER_LOOKUP_H
#define RTM_RUN_IPHELPER_LOOKUP_H

#include "rtm-run/iphelper/view.h"

enum helper_status lookup_best(const struct kernel *kernel, const struct helper_lookup *lookup,
                               struct helper_best *best);

#endif
