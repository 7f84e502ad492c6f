/* The process's one logger, and the debug channel beside it. */
#ifndef RTMTUN_LOGGER_H
#define RTMTUN_LOGGER_H

#include "rtmtun/include/rtmtun.h"

void logger_say(WINTUN_LOGGER_LEVEL level, const char *text);
/* Logs the reason, sets the last error, and gives NULL. */
void *logger_fail(DWORD error, const char *deed);

#endif
