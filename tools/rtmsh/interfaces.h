/* This machine's interfaces, by the names that IP Helper gives them. */
#ifndef RTMSH_INTERFACES_H
#define RTMSH_INTERFACES_H

#include <stdint.h>

/* The interface's index, or 0 if there is none. The system is asked once, until the next forget. */
uint32_t interface_named(const char *name);
void interfaces_forget(void);

#endif
