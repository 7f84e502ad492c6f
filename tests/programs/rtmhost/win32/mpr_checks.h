/* A client that holds mprapi.dll to its contract, in a prefix where nothing is configured. */
#ifndef TESTS_RTMHOST_MPR_CHECKS_H
#define TESTS_RTMHOST_MPR_CHECKS_H

#include "stock.h"

#include <mprapi.h>

#define PID_IPV6 0x57
#define INVALID(call) EXPECT((call) == ERROR_INVALID_PARAMETER)

/* What an output holds before a call that has to clear it. */
#define STALE ((void *)&is_same)

/* Blocks as they must be laid out: with no entry, and with 4 bytes of type 7, and of type 8. */
extern DWORD empty[4], seven[10], eight[10];

bool is_same(const void *block, DWORD size, const void *wanted);

void check_blocks(void);
void check_stored_transports(void);
void check_stored_interfaces(void);
void check_unstored_links(void);
void check_running_interfaces(void);
void check_calls_to_a_router(void);
void check_a_silent_router(void);

#endif
