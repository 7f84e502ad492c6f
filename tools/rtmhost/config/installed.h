/* The protocols that are installed: for each, the registry has its id and its DLL. */
#ifndef RTMHOST_CONFIG_INSTALLED_H
#define RTMHOST_CONFIG_INSTALLED_H

#include "rtmhost/config/config.h"

/* Leaves `dll` alone if the protocol is not installed. */
bool installed_find(enum family family, uint32_t id, wchar_t dll[PATH_SIZE]);

/* Names each protocol that is installed but not in `config`, with the way to start it. */
void installed_report_idle(const struct config *config);

#endif
