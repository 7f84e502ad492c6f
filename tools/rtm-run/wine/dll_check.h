/*
 * Checks that the program will find DLLs that can talk to rtm-run. Wine says little when rtm.dll is
 * missing, one that is too old runs without sending any route, and Wine's own iphlpapi.dll and
 * netsh.exe report success and do nothing.
 */
#ifndef RTM_RUN_WINE_DLL_CHECK_H
#define RTM_RUN_WINE_DLL_CHECK_H

#include <stdbool.h>

/*
 * Only warns: the program may know of another place to load them from. `program` may be NULL.
 * Returns whether it is expected to use rtm.dll, and not just IP Helper.
 */
bool dll_check(const char *program);

/* Names the prefix's processes that have rtm.dll loaded already, and so may never join the run. */
void dll_check_processes(void);

#endif
