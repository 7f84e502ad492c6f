/* What the parts of the puppet share. */
#ifndef RTM_RUN_TESTS_PUPPET_H
#define RTM_RUN_TESTS_PUPPET_H

#include <stdbool.h>

#include "harness/client.h"

#define MUST(call) must_succeed(call, #call)

enum {
    MAX_HOPS = 16
};

union route_info {
    RTM_ROUTE_INFO info;
    uint8_t room[sizeof(RTM_ROUTE_INFO) + MAX_HOPS * sizeof(RTM_NEXTHOP_HANDLE)];
};

/* Returns when a command is unknown or fails. */
void puppet_take_commands(const char *name);
/* Deregisters every actor, and the RTMv1 client. */
void puppet_leave_all(void);

/* The commands of reports.c, for an actor's entity. False if it is not one of them. */
bool reports_obey(RTM_ENTITY_HANDLE entity, const char *command, const char *file);

#endif
