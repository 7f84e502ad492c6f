/* Opening a TAP returns before its driver has made the link, for which a client looks at once. */
#ifndef IPHLPAPI_ASK_TAPS_H
#define IPHLPAPI_ASK_TAPS_H

/* Waits until rtmtap.sys has dealt with each earlier opening. Costs nothing without that driver. */
void taps_await_links(void);

#endif
