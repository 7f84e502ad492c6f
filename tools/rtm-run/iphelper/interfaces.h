/* IP Helper's interface rows: one for each family of each link. */
#ifndef RTM_RUN_IPHELPER_INTERFACES_H
#define RTM_RUN_IPHELPER_INTERFACES_H

#include "rtm-run/iphelper/helper.h"

struct helper_interface interface_describe(const struct helper *helper, const struct link *link,
                                           enum family family);
/* If it fails, nothing has changed. */
enum helper_status interface_set(struct helper *helper, struct link *link,
                                 const struct helper_interface *wanted);

#endif
