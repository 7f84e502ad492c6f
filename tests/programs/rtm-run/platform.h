/* The puppet's commands that only Wine, or only the native build, can carry out. */
#ifndef RTM_RUN_TESTS_PLATFORM_H
#define RTM_RUN_TESTS_PLATFORM_H

#include <rtmv2.h>

#include "harness/commands.h"

extern const struct verb platform_verbs[];

/* Returns only where there are no services. */
void platform_be_service(const char *name);
/* For an RTMv1 client. */
HANDLE platform_make_event(void);

#endif
