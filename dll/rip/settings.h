/*
 * The settings of the protocol and of an interface. A router manager stores them as blocks, whose
 * layout is in docs/rip.md. A block is a fixed part, which may stop early, and then records.
 *
 * The fixed part is the start of struct settings, up to the end of the password, and the records
 * hold struct key and struct rule. So those members are stored data, and must stay as they are.
 * A number that is 0 was not given. No problem quotes a value, since any might be a secret.
 */
#ifndef RIP_SETTINGS_H
#define RIP_SETTINGS_H

#include "lib/text/text.h"
#include "packet.h"

enum {
    SHORTEST_TIMER_MS = 50, /* anything less was meant as seconds */
    LONGEST_TIMER_MS = 24 * 60 * 60 * 1000,
    MAX_PATHS = 8,
    MAX_RULES = 256,
    DEFAULT_MAX_ROUTES = 100 * 1000,
    HIGHEST_MAX_ROUTES = 100 * 1000 * 1000,
    IFACE_FIXED_SIZE = 24, /* of an interface's block, before its records */
    MAX_BLOCK_SIZE = 16 * 1024,
};

enum scope {
    SCOPE_PROTOCOL,
    SCOPE_INTERFACE,
};

enum mode {
    MODE_ACTIVE = 1,
    MODE_LISTEN = 2, /* learns routes and announces none */
    MODE_OFF = 3,
};

enum log_level {
    LOG_ERRORS = 1,
    LOG_EVENTS = 2,
    LOG_ROUTES = 3,
};

/* Whose routes are announced. */
enum source {
    SOURCE_NONE = 0,
    SOURCE_RIP = 1,
    SOURCE_CONNECTED = 2,
    SOURCE_STATIC = 4,
    SOURCE_OTHER = 8,
    SOURCE_IMPORTED = 16, /* the kernel's and other processes', whatever their protocol */
    ALL_SOURCES = 31,
};

enum direction {
    FILTER_IN,
    FILTER_OUT,
    DIRECTION_COUNT,
};

/* Matches the prefixes that lie within address/length, and have `shortest` to `longest` bits. */
struct rule {
    uint32_t direction; /* an enum direction */
    uint32_t permit;    /* 1, or 0 to deny */
    ip4_addr address;   /* in a block it is in network order, as a manager stores a dotted one */
    uint32_t length;
    uint32_t shortest;
    uint32_t longest;
};

struct filter {
    uint32_t count;
    struct rule rules[MAX_RULES];
};

struct iface_settings {
    uint32_t mode; /* an enum mode */
    uint32_t cost; /* of the subnet, and added to the metric of what is learned there */
    struct auth auth;
    uint32_t no_auth;    /* 1 if the interface does without the protocol's password or keys */
    uint32_t max_routes; /* of each neighbour */
    struct filter filters[DIRECTION_COUNT];
};

struct settings {
    uint32_t update_ms;
    uint32_t timeout_ms;
    uint32_t garbage_ms;
    uint32_t trigger_ms;         /* the longest pause between two triggered updates */
    uint32_t sources;            /* a set of enum source */
    uint32_t log_level;          /* an enum log_level */
    struct iface_settings iface; /* the protocol's defaults, or all of an interface's settings */
    uint32_t paths;              /* the most next hops of a route */
    uint32_t restart_ms;         /* how long a graceful restart listens; 0 if restarts are plain */
};

/* What holds on a network, once its interface has inherited from the protocol. */
struct network_settings {
    enum mode mode;
    uint32_t cost;
    uint32_t max_routes;
    struct auth auth;
    struct filter filters[2][DIRECTION_COUNT]; /* the interface's, and the protocol's */
};

bool settings_add_key(struct settings *settings, const struct key *key, struct problem *problem);
bool settings_add_rule(struct settings *settings, const struct rule *rule, struct problem *problem);

/* Any part of good settings passes this check too, so a parser can make it after each line. */
bool settings_check_values(const struct settings *settings, struct problem *problem);

/* Also checks the settings against each other, and against the defaults. */
bool settings_check(const struct settings *settings, struct problem *problem);

/* Gives checked settings, without their defaults. */
bool block_read(enum scope scope, const uint8_t *block, size_t size, struct settings *settings,
                struct problem *problem);

/* Returns the size. */
size_t block_write(enum scope scope, const struct settings *settings,
                   uint8_t block[MAX_BLOCK_SIZE]);

void settings_fill_defaults(struct settings *settings);

/* `defaults` must have been filled in. Where neither has a mode, RIP runs only if `named`. */
void settings_inherit(const struct iface_settings *own, bool named,
                      const struct iface_settings *defaults, struct network_settings *network);

/* Whether a prefix passes both the interface's filter and the protocol's. */
bool settings_permit(const struct network_settings *network, enum direction direction,
                     struct prefix prefix);

/* Whether a running network can take the new settings, and keep what it has learned and said. */
bool settings_can_follow(const struct network_settings *before,
                         const struct network_settings *after);

#endif
