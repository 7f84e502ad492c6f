/* A configuration written out in the file's own format. */
#ifndef RTMHOST_CONFIG_CONFIG_PRINT_H
#define RTMHOST_CONFIG_CONFIG_PRINT_H

#include "rtmhost/config/config.h"

void config_print(const struct config *config);

#endif
