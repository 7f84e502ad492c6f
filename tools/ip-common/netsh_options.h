/* The TAG=VALUE words that follow a command's name. Only syntax.c uses this. */
#ifndef IP_COMMON_NETSH_OPTIONS_H
#define IP_COMMON_NETSH_OPTIONS_H

#include "netsh_syntax.h"

struct netsh_tag {
    const char *name; /* NULL ends a list */
    enum netsh_option option;
    bool required;
    bool tagged_only; /* Windows has others before it, so its place in the order is not ours */
};

/* Whether the first `length` characters of `word`, and at least one, begin `keyword`. */
bool is_short_for(const char *word, size_t length, const char *keyword);

/* The command's context and family are already set. */
bool netsh_read_options(const struct netsh_tag tags[], bool lenient, size_t count,
                        const char *const words[], struct netsh_command *command,
                        struct problem *problem);

#endif
