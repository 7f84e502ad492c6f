/*
 * Route files that other programs wrote: Linux's `ip route`, Windows' `route print`, and tables
 * with a header row. route_file.c decides which kind a line is, and these read it.
 */
#ifndef RTMSH_FOREIGN_H
#define RTMSH_FOREIGN_H

#include "../common/route.h"

/* What a file said that a route here has no place for, so that the user can be told. */
struct omissions {
    size_t count;
    char names[12][24];
};

void omissions_add(struct omissions *omissions, const char *name);

/* Whether skipping this line as a title could lose a route with a typing error in it. */
bool could_be_route(const struct words *words);
bool names_an_address(const struct words *words);

/* A prompt, and perhaps the command that made the listing, copied along with it. */
bool is_shell_prompt(const struct words *words);

/* --- Linux's `ip route` --- */

/* Takes out what only Linux knows, which leaves a line in rtmsh's own form. */
bool ip_route_simplify(struct words *words, struct omissions *omissions, struct problem *problem);

/* --- Windows' `route print` --- */

/* Whether this line shows that the output of `route print` follows. */
bool route_print_begins(const struct words *words);

/* Whether this is one of its headings, or part of its list of interfaces. */
bool route_print_is_heading(const struct words *words);

bool route_print_is_row(const struct words *words);

/* Sets `*wrapped` if the gateway did not fit, and is on the next line. */
bool route_print_parse_row(const struct words *words, struct route *route, bool *wrapped,
                           struct omissions *omissions, struct problem *problem);
bool route_print_parse_gateway(const struct words *words, size_t first, size_t end,
                               struct route *route, struct problem *problem);

/* --- Tables with a header row --- */

enum column_role {
    COLUMN_UNNAMED,
    COLUMN_UNKNOWN,
    COLUMN_PREFIX,
    COLUMN_MASK,
    COLUMN_GATEWAY,
    COLUMN_INTERFACE,
    COLUMN_METRIC,
    COLUMN_PREFERENCE,
    COLUMN_PROTOCOL,
    COLUMN_ROLE_COUNT,
};

struct columns {
    size_t count;   /* 0 until a header is read */
    char separator; /* a space stands for any run of blanks */
    enum column_role roles[MAX_WORDS];
};

/* False, with nothing changed, if the line is no header. */
bool columns_read_header(const char *line, struct columns *columns, struct omissions *omissions);

bool columns_parse_row(const struct columns *columns, const char *line, struct route *route,
                       struct omissions *omissions, struct problem *problem);

#endif
