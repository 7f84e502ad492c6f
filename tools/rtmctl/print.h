/* Standard output, and the words for what a record holds. json.h uses the same words. */
#ifndef RTMCTL_PRINT_H
#define RTMCTL_PRINT_H

#include "lib/net/prefix_text.h"
#include "lib/wire/control.h"
#include "linux/log.h"

/* Both end the program if standard output could not be written. */
void output_check(void);
void output_flush(void);
/* Ends the program quietly, as a write to a pipe that nobody reads would. */
_Noreturn void output_abandon(void);

/* These three leave the line open. A route is in the words of `ip route`, with its source and rank.
 */
void print_route(const struct control_route *route);
void print_source(const struct control_source *source);
void print_state(const struct control_route *route);
void print_placement(uint32_t table, uint32_t protocol, uint32_t metric);

/* Room for a file's name with every byte escaped. */
struct name {
    char text[1024];
};

/* Valid UTF-8 without control characters, whatever bytes the text has. */
struct name escaped(const char *text);
struct name source_name(const struct control_source *source);

/* NULL if RTMv2's protocol id has no name. */
const char *protocol_name(uint32_t protocol);
/* The name that `ip route` gives without its configuration files, or else the number. */
struct name kernel_table_name(uint32_t table);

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
           (route->state == CONTROL_OVERRULED && route->kernel_protocol != 0) ||
           (route->state == CONTROL_INSTALLED && !is_only_pretended(route));
}

#endif
