/*
 * The commands of `advfirewall`, `firewall` and `http`. Wine has no firewall and no URL
 * reservations, so all that matters of a change is whether it would block something.
 */
#ifndef IP_COMMON_NETSH_FIREWALL_H
#define IP_COMMON_NETSH_FIREWALL_H

#include "netsh_command.h"

/* In both functions, `words` are those after the context's name. */
bool netsh_is_firewall_command(enum netsh_context context, size_t count, const char *const words[]);

/* Sets the verb of such a command, whose context is set already. */
bool netsh_judge_firewall_command(size_t count, const char *const words[],
                                  struct netsh_command *command, struct problem *problem);

#endif
