/*
 * Checks that the program will find an rtm.dll that can talk to rtm-run. Wine says little when the
 * DLL is missing, and one that is too old runs without sending any route.
 */
#ifndef RTM_RUN_DLL_CHECK_H
#define RTM_RUN_DLL_CHECK_H

/* Only warns: the program may know of another place to load it from. `program` may be NULL. */
void dll_check(const char *program);

/* Names the prefix's processes that have rtm.dll loaded already, and so may never join the run. */
void dll_check_processes(void);

#endif
