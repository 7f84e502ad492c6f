/*
 * Our iphlpapi.dll and mprapi.dll reach Wine's own through links in the system folders. The links
 * dangle once Wine has moved, and then every call that is passed on aborts its program.
 */
#ifndef RTM_RUN_WINE_DLL_LINKS_H
#define RTM_RUN_WINE_DLL_LINKS_H

#include "rtm-run/wine/folder.h"

/* Points the links that dangle at the Wine that will run the program, or says why it cannot. */
void dll_links_repair(const struct folders *folders);

#endif
