/* What the parts of the puppet share. */
#ifndef RTM_RUN_TESTS_PUPPET_H
#define RTM_RUN_TESTS_PUPPET_H

#include <stdbool.h>

#include "harness/client.h"
#include "harness/commands.h"

#define MUST(call) must_succeed(call, #call)

enum {
    MAX_HOPS = 16
};

union route_info {
    RTM_ROUTE_INFO info;
    uint8_t room[sizeof(RTM_ROUTE_INFO) + MAX_HOPS * sizeof(RTM_NEXTHOP_HANDLE)];
};

/* Returns only if the FIFOs cannot be opened. */
void puppet_take_commands(const char *name);
/* Deregisters every actor, and the RTMv1 client. */
void puppet_leave_all(void);

/* That of the actor whom "as" has chosen. */
RTM_ENTITY_HANDLE puppet_entity(void);

extern const struct verb report_verbs[];

#endif
