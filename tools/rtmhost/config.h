/*
 * What to run and with which data. It comes from the command line, then the file, then the
 * registry; what an earlier source gives, a later one leaves alone.
 */
#ifndef RTMHOST_CONFIG_H
#define RTMHOST_CONFIG_H

#include "../common/prefix_text.h"
#include "interfaces.h"
#include "list.h"

enum {
    MAX_PROTOCOLS = 60, /* one thread waits for all their events */
    PATH_SIZE = 1024,
};

/* Where an interface's entry comes from, the weakest first. */
enum origin {
    ORIGIN_REGISTRY,
    ORIGIN_WILDCARD,
    ORIGIN_FILE,
};

struct interface_config {
    struct interface_name name;
    enum origin origin;
    bool autostatic;
    struct bytes info;
};

struct protocol_config {
    enum family family;
    uint32_t id;
    wchar_t dll[PATH_SIZE]; /* empty if no source names it */
    bool in_file;
    struct bytes info;
    struct {
        LIST_OF(struct interface_config);
    } interfaces;
};

struct static_route {
    struct prefix dest;
    struct prefix gateway;           /* unspecified for an on-link route */
    struct interface_name interface; /* empty for whichever reaches the gateway */
    uint32_t protocol;
    uint32_t metric;
    uint32_t preference;
    bool has_preference;
    bool blackhole;
};

struct static_routes {
    LIST_OF(struct static_route);
};

struct preference {
    uint32_t protocol;
    uint32_t value;
};

struct preferences {
    LIST_OF(struct preference);
};

struct config {
    uint32_t router_id; /* in network order; 0 if not given */
    struct {
        LIST_OF(struct protocol_config);
    } protocols;
    struct static_routes routes;
    struct preferences preferences;
    struct preferences stored_preferences[FAMILY_COUNT]; /* the registry's */
};

/* Where the configuration is read from, at the start and at each reload. */
struct config_sources {
    struct config command_line; /* only protocols, with no data */
    const wchar_t *file;        /* or NULL */
};

/* Says what is wrong, and returns false, if the file cannot be used. Free the result either way. */
bool config_load(const struct config_sources *sources, struct config *config);
void config_free(struct config *config);
void protocol_config_free(struct protocol_config *protocol);

struct protocol_config *config_find_protocol(const struct config *config, enum family family,
                                             uint32_t id);

/* Finds the protocol or adds it. NULL if there are too many. */
struct protocol_config *config_add_protocol(struct config *config, enum family family, uint32_t id,
                                            struct problem *problem);

/*
 * Merges the protocol's entries that apply to the interface. The result points into their data.
 * Returns false if there is none.
 */
bool config_for_interface(const struct protocol_config *protocol, const struct interface *interface,
                          struct interface_config *merged);

uint32_t config_preference(const struct config *config, enum family family, uint32_t protocol);

/* Whether a struct static_route may carry this id. */
bool is_static_protocol(uint32_t id);

/* Leaves the interface empty. False if the row's destination is not a network. */
bool static_route_from_row(const MIB_IPFORWARDROW *row, struct static_route *route);

/* Reads a DWORD in decimal, or in hexadecimal after 0x. */
bool parse_dword(const char *word, const char *what, uint32_t *value, struct problem *problem);

/* Reads a number as above, or a name such as "rip". */
bool parse_protocol_id(const char *word, uint32_t *id, struct problem *problem);

#endif
