/* The parts of iph-client.exe. client.c describes it. */
#ifndef IPHELPER_CLIENT_H
#define IPHELPER_CLIENT_H

#include "api/iphelper/addresses.h"
#include "harness/commands.h"

extern const struct verb route_verbs[];
extern const struct verb machine_verbs[];
extern const struct verb copy_verbs[];
extern const struct verb link_verbs[];
extern const struct verb listing_verbs[];

/* 4, 6, or nothing for both. */
ADDRESS_FAMILY family_of(const char *word);
/* Its key, metric and protocol. */
struct spelling spell_row(const MIB_IPFORWARD_ROW2 *row);

#endif
