/*
 * Checks that the program will find DLLs that can talk to rtm-run. Wine says little when rtm.dll is
 * missing, a DLL of another release runs without passing on any route, and Wine's own iphlpapi.dll
 * and netsh.exe report success and do nothing. These functions only warn, because a program may
 * load its DLLs from a place that they do not know.
 */
#ifndef RTM_RUN_WINE_DLL_CHECK_H
#define RTM_RUN_WINE_DLL_CHECK_H

#include <stdbool.h>
#include <sys/types.h>

#define RTM_DLL "rtm.dll"
#define IP_HELPER_DLL "iphlpapi.dll"

/* `program` may be NULL. Returns whether it is expected to use rtm.dll, and not just IP Helper. */
bool dll_check(const char *program);
/* Names each DLL of another release in the Wine prefix's system folders. */
void dll_check_prefix(void);

/*
 * Returns whether the file at `path` is a DLL of ours of another release, and says so once for each
 * file. `root` comes before the path, and leads into the view of a process that has a sandbox.
 */
bool dll_check_release(const char *root, const char *path);

/* loaded_dlls.c: checks the DLLs that running processes have loaded, which /proc shows among their
 * mappings. */

/* Names each rtm.dll of another release in the Wine prefix's processes. Some never connect. */
void warn_of_loaded_releases(void);
/* Explains why a client was dropped at its greeting. `process` is 0 if it is not known. */
void warn_of_wrong_greeting(pid_t process, const char *name);

#endif
