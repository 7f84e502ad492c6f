/*
 * The settings of the protocol, and of an interface. They come from a block (block.c) or from words
 * (words.c), and the same checks serve both. A number that is 0 was not given. None of the three
 * files needs anything of Windows.
 */
#ifndef RIP_SETTINGS_H
#define RIP_SETTINGS_H

#include "filter.h"
#include "packet.h"

enum {
    SHORTEST_TIMER_MS = 50, /* anything less was meant as seconds */
    LONGEST_TIMER_MS = 24 * 60 * 60 * 1000,
    MAX_PATHS = 8,
};

typedef enum {
    SCOPE_PROTOCOL,
    SCOPE_INTERFACE,
} Scope;

typedef enum {
    MODE_ACTIVE = 1,
    MODE_LISTEN = 2, /* learns routes and offers none */
    MODE_OFF = 3,
} Mode;

/* Whose routes are offered to neighbours. */
typedef enum {
    SOURCE_NONE = 0,
    SOURCE_RIP = 1,
    SOURCE_CONNECTED = 2,
    SOURCE_STATIC = 4,
    SOURCE_OTHER = 8,
    SOURCE_IMPORTED = 16, /* the kernel's and other processes', whatever their protocol */
} Source;

typedef struct {
    uint32_t mode;        /* a Mode */
    uint32_t cost;        /* of the subnet, and added to the metric of what is learned there */
    bool unauthenticated; /* whatever the protocol's default is */
    Authentication authentication;
    Filter filters[DIRECTION_COUNT];
} InterfaceSettings;

typedef struct {
    uint32_t update_ms;
    uint32_t timeout_ms;
    uint32_t garbage_ms;
    uint32_t trigger_ms; /* the longest pause between two triggered updates */
    uint32_t sources;    /* a set of Source */
    uint32_t log_level;  /* a LogLevel */
    uint32_t paths;      /* the most next hops of a route */
    uint32_t restart_ms; /* how long a graceful restart listens; 0 if restarts are not graceful */
    InterfaceSettings interfaces; /* the defaults; in an interface's scope, the only part in use */
} Settings;

/* What holds on a link, once its interface has inherited from the protocol. */
typedef struct {
    Mode mode;
    uint32_t cost;
    Authentication authentication;
    Filter own_filters[DIRECTION_COUNT];
    Filter common_filters[DIRECTION_COUNT];
} LinkSettings;

/* A key and a rule as they were given, before any check. */
typedef struct {
    uint32_t id;
    uint32_t algorithm;
    uint32_t size;
    uint8_t secret[MAX_DIGEST_SIZE];
} GivenKey;

typedef struct {
    uint32_t direction;
    uint32_t permit;
    Address address;
    uint32_t length;
    uint32_t shortest;
    uint32_t longest;
} GivenRule;

Fault settings_add_key(InterfaceSettings *settings, const GivenKey *given);
Fault settings_add_rule(InterfaceSettings *settings, const GivenRule *given);

/* Holds for any part of good settings too, so it can follow each line. */
Fault settings_check_values(const Settings *settings);

/* Also checks the settings against each other, and against the defaults. */
Fault settings_check(const Settings *settings);

void settings_fill_defaults(Settings *settings);

/* The defaults must have been filled in. */
uint32_t settings_cost(const InterfaceSettings *own, const InterfaceSettings *defaults);
void settings_inherit(const InterfaceSettings *own, const InterfaceSettings *defaults,
                      LinkSettings *link);

/* A prefix must pass the interface's filter and the protocol's. */
bool settings_permit(const LinkSettings *link, Direction direction, Prefix prefix);

/* Whether a running link can go from one to the other, and keep what it has learned and said. */
bool settings_can_follow(const LinkSettings *before, const LinkSettings *after);

#endif
