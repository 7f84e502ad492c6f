/* The TAG=VALUE words after the name of a netsh command. Only the parser's own files use this. */
#ifndef IP_COMMON_NETSH_OPTIONS_H
#define IP_COMMON_NETSH_OPTIONS_H

#include "netsh_command.h"

struct netsh_tag {
    const char *name; /* NULL ends a list */
    const char *other_name;
    enum netsh_option option;
    bool required;
};

/* Whether `word` is the lower-case `keyword`, or its beginning, in any letter case. */
bool netsh_names(const char *word, const char *keyword);

/* The value with that tag, or else the untagged one at `position`, from 0. NULL if neither is. */
const char *netsh_find_value(size_t count, const char *const words[], const char *tag,
                             size_t position);

/* The verb, the context and the family of `command` are already set. */
bool netsh_read_options(const struct netsh_tag tags[], bool lenient, size_t count,
                        const char *const words[], struct netsh_command *command,
                        struct problem *problem);

#endif
