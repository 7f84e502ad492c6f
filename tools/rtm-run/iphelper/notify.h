/* Tells IP Helper's rows and subscribers what the kernel and rtm.dll's tables have changed. */
#ifndef RTM_RUN_IPHELPER_NOTIFY_H
#define RTM_RUN_IPHELPER_NOTIFY_H

#include "rtm-run/iphelper/helper.h"

void notify_follow_links(struct helper *helper);
/* Until somebody makes a row or listens for routes, their changes cost nothing here. */
void notify_follow_routes(struct helper *helper);

#endif
