/* The router's part of the registry: what installers put there, and what protocols ask to save. */
#ifndef RTMHOST_CONFIG_INSTALLED_H
#define RTMHOST_CONFIG_INSTALLED_H

#include "rtmhost/config/config.h"

#define SERVICE_KEY L"System\\CurrentControlSet\\Services\\RemoteAccess"

/* A value that is not a block is reported, and marked as unreadable. */
struct stored registry_read(void);

/* Leaves `dll` alone if the protocol is not installed. */
bool registry_find_installed(enum family family, uint32_t id, wchar_t dll[PATH_SIZE]);

/* Names each protocol that is installed but not in `config`, with the way to start it. */
void registry_report_idle_protocols(const struct config *config);

/* Stores a protocol's data for an interface, or with NULL its global data. For any thread. */
bool registry_save(enum family family, uint32_t id, const struct interface *interface,
                   const struct bytes *info, struct problem *problem);

#endif
