/*
 * A route, and the one grammar in which rtmsh, route files and rtmhost's configuration spell it:
 *
 *     PREFIX [via GATEWAY] [if N]... [blackhole] [metric N] [preference N] [protocol NAME]
 */
#ifndef LIB_NET_ROUTE_H
#define LIB_NET_ROUTE_H

#include "lib/net/prefix_text.h"

#define DEFAULT_PROTOCOL "static"

enum attribute {
    ATTRIBUTE_NONE = 0,
    ATTRIBUTE_GATEWAY = 1,
    ATTRIBUTE_INTERFACE = 2,
    ATTRIBUTE_METRIC = 4,
    ATTRIBUTE_PREFERENCE = 8,
    ATTRIBUTE_PROTOCOL = 16,
};

enum {
    PROTOCOL_NAME_SIZE = 16
};

struct protocol_name {
    char text[PROTOCOL_NAME_SIZE]; /* lower case */
};

enum discard {
    DISCARD_NONE,
    DISCARD_BLACKHOLE,
    DISCARD_UNREACHABLE, /* the sender is told */
};

/*
 * An attribute that was not given is zero. There is always a first path, which may be empty. If
 * there are more, each has a gateway, and one of all zeros means "on the link".
 */
struct route {
    struct prefix prefix;
    uint8_t discard; /* enum discard; a file's routes are kept by the million */
    uint8_t last_path;
    uint32_t given; /* a set of enum attribute; the gateway and interface are the last path's */
    uint32_t metric;
    uint32_t preference;
    struct protocol_name protocol;
    struct nexthop paths[MAX_NEXTHOPS];
};

/* Values that the grammar leaves as words, for a caller that can look them up. */
struct route_names {
    /*
     * Without this, only `dev NAME` is left. With it, so are the values of `if` and `protocol`, and
     * the caller judges whether a route that drops packets may have next hops.
     */
    bool all;
    const char *interfaces[MAX_NEXTHOPS];
    const char *protocol;
};

struct route_text {
    char text[PREFIX_TEXT_SIZE + MAX_NEXTHOPS * (PREFIX_TEXT_SIZE + sizeof " via  if 4294967295") +
              sizeof " metric 4294967295 preference 4294967295 protocol " + PROTOCOL_NAME_SIZE];
};

static inline bool path_is_empty(const struct nexthop *path)
{
    return path->gateway.length == 0 && path->interface_index == 0;
}

enum attribute attribute_named(const char *word);
enum discard discard_named(const char *word);
bool protocol_name_parse(const char *word, struct protocol_name *name, struct problem *problem);

/* Reads a prefix in any spelling from words->at[*next] on, and moves `next` past it. */
bool route_parse_prefix(const struct words *words, size_t *next, struct prefix *prefix,
                        struct problem *problem);

/* These read from words->at[first] to the end of the line. With no `names`, `dev` is refused. */
bool route_parse(const struct words *words, size_t first, struct route *route,
                 struct route_names *names, struct problem *problem);
bool route_parse_attributes(const struct words *words, size_t first, struct route *route,
                            struct route_names *names, struct problem *problem);

/* A gateway or an interface goes to the last path. */
bool route_set(struct route *route, enum attribute attribute, const char *value,
               struct problem *problem);

/* Also removes the paths that the route had. */
void route_set_discard(struct route *route, enum discard discard);

/* Makes `path` the first or a further path, unless it is one already. False if there is no room. */
bool route_add_path(struct route *route, struct nexthop path);

/* Whether `route` agrees with each attribute that `pattern` gives. */
bool route_matches(const struct route *route, const struct route *pattern);

struct route_text route_to_text(const struct route *route);

#endif
