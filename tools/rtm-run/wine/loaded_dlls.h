/* Checks the DLLs that running processes have loaded, which /proc shows among their mappings. */
#ifndef RTM_RUN_WINE_LOADED_DLLS_H
#define RTM_RUN_WINE_LOADED_DLLS_H

#include <sys/types.h>

/* Names the Wine prefix's processes that have rtm.dll already, and so may never join the run. */
void warn_of_early_processes(void);
/* Names each rtm.dll of another release in the Wine prefix's processes. Some never connect. */
void warn_of_loaded_releases(void);
/* Explains why a client was dropped at its greeting. `process` is 0 if it is not known. */
void warn_of_wrong_greeting(pid_t process, const char *name);

#endif
