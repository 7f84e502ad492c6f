/* The commands. Each asks the run and prints the answer, or ends the program with a message. */
#ifndef RTMCTL_COMMANDS_H
#define RTMCTL_COMMANDS_H

#include "lib/net/prefix.h"

enum format {
    FORMAT_PLAIN,
    FORMAT_JSON,
};

void command_status(enum format format);
/* The routes within the prefix, or all if it is NULL. */
void command_show(enum format format, const struct prefix *prefix);
void command_show_covering(enum format format, const struct prefix *address);
void command_why(enum format format, const struct prefix *address);
void command_monitor(enum format format);

#endif
