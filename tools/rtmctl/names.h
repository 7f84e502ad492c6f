/* The words for a record's numbers and texts, which both forms of output use. */
#ifndef RTMCTL_NAMES_H
#define RTMCTL_NAMES_H

#include "lib/net/prefix_text.h"
#include "lib/wire/control.h"

/* Room for a file's name with every byte escaped. */
struct name {
    char text[1024];
};

/* Valid UTF-8 without control characters, whatever bytes the text has. */
struct name escaped(const char *text);
struct name source_name(const struct control_source *source);

/* NULL if RTMv2's protocol id has no name. */
const char *protocol_name(uint32_t protocol);
/* As `ip route` names them without its configuration files, or else the number. */
struct name kernel_table_name(uint32_t table);
struct name kernel_protocol_name(uint32_t protocol);

/* An earlier run's routes come back from the kernel, which does not know RTMv2's numbers. */
static inline bool has_rank(const struct control_route *route)
{
    return route->source.origin != CONTROL_FROM_EARLIER_RUN;
}

/* A dry run takes no protocol number in the kernel. */
static inline bool is_only_pretended(const struct control_route *route)
{
    return route->state == CONTROL_INSTALLED && route->kernel_protocol == 0;
}

static inline bool is_in_kernel(const struct control_route *route)
{
    return route->state == CONTROL_FOREIGN ||
           (route->state == CONTROL_INSTALLED && !is_only_pretended(route));
}

#endif
