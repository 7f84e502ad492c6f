/* The puppet's commands that only Wine, or only the native build, can carry out. */
#ifndef RTM_RUN_TESTS_PLATFORM_H
#define RTM_RUN_TESTS_PLATFORM_H

#include <stdbool.h>

/* False if it is not one of them. */
bool platform_obey(const char *command, const char *argument);

#endif
