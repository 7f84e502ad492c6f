/* Tells IP Helper's rows and listeners what the kernel and rtm.dll's tables have changed. */
#ifndef RTM_RUN_IPHELPER_NEWS_H
#define RTM_RUN_IPHELPER_NEWS_H

#include "rtm-run/iphelper/helper.h"

void news_follow_links(struct helper *helper);
/* Until somebody makes a row or listens for routes, their changes cost nothing here. */
void news_follow_routes(struct helper *helper);

#endif
