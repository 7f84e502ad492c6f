/* The parts of iph-client.exe. client.c describes it. */
#ifndef IPHELPER_CLIENT_H
#define IPHELPER_CLIENT_H

#include "api/iphelper/addresses.h"

/* The words of a command, after its verb. Those that it lacks are empty. */
struct words {
    const char *at[6];
};

struct verb {
    const char *name;
    DWORD (*run)(const struct words *words);
};

/* Each ends with a verb that has no name. */
extern const struct verb route_verbs[];
extern const struct verb machine_verbs[];

/* Adds a line to the answer. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

ULONG number_of(const char *word);
/* 4, 6, or nothing for both. */
ADDRESS_FAMILY family_of(const char *word);
/* Its key, metric and protocol. */
struct spelling spell_row(const MIB_IPFORWARD_ROW2 *row);

#endif
