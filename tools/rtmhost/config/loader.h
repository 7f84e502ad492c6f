/* Finding and loading a protocol's DLL, and saying in plain words why that failed. */
#ifndef RTMHOST_CONFIG_LOADER_H
#define RTMHOST_CONFIG_LOADER_H

#include "rtmhost/config/config.h"

/*
 * Makes `name` absolute, counting from `folder`, which ends in a backslash or is empty for the
 * current one. A bare name that is not in that folder stays as it is, for Windows to search for.
 */
bool loader_locate(const char *name, const wchar_t *folder, wchar_t path[PATH_SIZE],
                   struct problem *problem);

/* From now on DLLs are sought beside rtmhost.exe, where rtutils.dll is, and then beside `path`. */
void loader_search_beside(const wchar_t *path);

/* The DLL stays loaded for good: its threads may run on after it says that it has stopped. */
HMODULE loader_load(const wchar_t *path, struct problem *problem);

/* Both functions return NULL if the DLL lacks the export. */
PREGISTER_PROTOCOL loader_find_entry(HMODULE module);
RTM_GET_PROTOCOL_SETTINGS loader_find_settings(HMODULE module);

/* Says so if a protocol has been given Wine's rtutils.dll or mprapi.dll in place of ours. */
void loader_warn_of_wine_copies(void);

#endif
