/*
 * A protocol that prints each call it gets, after its id. The words in the environment variable
 * QUIRKS_<id> make it misbehave. On a thread of its own it is the puppet <id>, if that has FIFOs.
 * Copy the DLL to run several.
 *
 * It refuses data that begins with BAD_DATA, and all data while the file stubborn.<id> exists. Some
 * calls block while a file such as AddInterface.<id> does.
 */
#ifndef TESTS_RTMHOST_RECORDER_H
#define TESTS_RTMHOST_RECORDER_H

#include "stock.h"

enum {
    BAD_DATA = 0xBD
};

extern DWORD own_id;
extern SUPPORT_FUNCTIONS *support;

void post_message(ROUTING_PROTOCOL_EVENTS kind, DWORD index, DWORD status);
DWORD WINAPI serve_commands(void *unused);

bool has_local_route(int family, const void *address);
void check_support_functions(DWORD index);
void check_mib(DWORD index);
/* Sets a route through the MIB, or with the metric 0 deletes it. */
DWORD manage_route(const char *dest, DWORD length, const char *gateway, DWORD index, DWORD metric);
/* Records each row of a walk through the MIB's routes. */
void walk_routes(void);

#endif
