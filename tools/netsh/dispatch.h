/* Runs one parsed command that reads or changes the network, and prints its outcome. */
#ifndef NETSH_DISPATCH_H
#define NETSH_DISPATCH_H

#include "ip-common/netsh_syntax.h"

/* `hint` is filled if there is more to say than Windows would, even after a success. */
bool dispatch(const struct netsh_command *command, bool from_file, struct problem *hint);

#endif
