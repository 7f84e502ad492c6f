/* A route, and the form in which `add`, `delete`, `show` and route files all spell it. */
#ifndef COMMON_ROUTE_H
#define COMMON_ROUTE_H

#include "prefix_text.h"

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

/* An attribute that was not given is zero. */
struct route {
    struct prefix prefix;
    struct prefix gateway;
    uint32_t given; /* a set of enum attribute */
    uint32_t interface_index;
    uint32_t metric;
    uint32_t preference;
    struct protocol_name protocol;
};

struct route_text {
    char text[2 * PREFIX_TEXT_SIZE + PROTOCOL_NAME_SIZE +
              sizeof " via  if 4294967295 metric 4294967295 preference 4294967295 protocol "];
};

enum attribute attribute_named(const char *word);
bool protocol_name_parse(const char *word, struct protocol_name *name, struct problem *problem);

/* Reads a prefix in any spelling from words->at[*next] on, and moves `next` past it. */
bool route_parse_prefix(const struct words *words, size_t *next, struct prefix *prefix,
                        struct problem *problem);

/* These read from words->at[first] to the end of the line. */
bool route_parse(const struct words *words, size_t first, struct route *route,
                 struct problem *problem);
bool route_parse_attributes(const struct words *words, size_t first, struct route *route,
                            struct problem *problem);

bool route_set(struct route *route, enum attribute attribute, const char *value,
               struct problem *problem);

/* Whether `route` agrees with each attribute that `pattern` gives. */
bool route_matches(const struct route *route, const struct route *pattern);

struct route_text route_to_text(const struct route *route);

#endif
