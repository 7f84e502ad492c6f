/* The router's part of the registry: what installers put there, and what protocols ask to save. */
#ifndef RTMHOST_REGISTRY_H
#define RTMHOST_REGISTRY_H

#include "config.h"

/* Adds what `config` lacks. Whatever cannot be used is reported and left out. */
void registry_read(struct config *config);

/* Names each protocol that is installed but not in `config`, with the way to start it. */
void registry_report_idle_protocols(const struct config *config);

/* Stores a protocol's data for an interface, or with NULL its global data. */
bool registry_save(enum family family, uint32_t id, const struct interface *interface,
                   const struct bytes *info, struct problem *problem);

#endif
