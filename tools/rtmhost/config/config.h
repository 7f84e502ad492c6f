/*
 * The configuration: which protocols to run, with which data, and the static routes.
 *
 * A `struct config` has a `struct protocol_config` for each protocol, which in turn has a `struct
 * interface_config` for each interface. Both hold a `struct data` (data.h). config_load (sources.h)
 * fills a configuration from the command line, then the file (config_file.h), then the registry;
 * what an earlier source gives, a later one leaves alone. validate.h then loads each DLL
 * (loader.h), and has it check its data.
 *
 * A `route` line of the file becomes one `struct static_route` for each of its paths. The
 * registry's info blocks are kept whole, as `struct stored_block`s, and their routes follow the
 * file's in the same array. routes/own_routes.c takes them from there.
 *
 * A configuration never changes once it is in the router's state (routes/state.h). An edit makes a
 * copy, and a reload loads a new one.
 */
#ifndef RTMHOST_CONFIG_CONFIG_H
#define RTMHOST_CONFIG_CONFIG_H

#include <rtmsettings.h>

#include "rtmhost/base/interfaces.h"
#include "rtmhost/config/data.h"

#define STATEMENT_NAMES \
    "protocol, protocol6, interface, bytes, dwords, autostatic, route, preference or router-id"

enum {
    MAX_PROTOCOLS = 60,
    PATH_SIZE = 1024,
};

/* Where an interface's entry comes from, the weakest first. */
enum origin {
    ORIGIN_REGISTRY,
    ORIGIN_WILDCARD,
    ORIGIN_FILE,
    ORIGIN_ADMIN, /* set in the running router, through mprapi.dll */
};

struct interface_config {
    struct interface_name name;
    enum origin origin;
    bool autostatic;
    bool withheld; /* even from a protocol that asks for every interface */
    struct data data;
};

struct protocol_config {
    enum family family;
    uint32_t id;
    wchar_t dll[PATH_SIZE]; /* empty if no source names it */
    bool is_installed;      /* `dll` is for the registry to name */
    bool is_retired;        /* stopped on request, and kept only for its interfaces' settings */
    uint32_t line;          /* in the file, or 0 */
    struct data data;
    struct {
        ARRAY_OF(struct interface_config);
    } interfaces;

    /* validate.c sets the rest, so that no DLL runs before it has checked its data. */
    HMODULE module;
    char load_failure[PATH_SIZE];       /* why there is no module */
    const RTM_PROTOCOL_SETTINGS *offer; /* if the DLL makes one */
};

struct protocol_title {
    char text[128];
};

/* One path of a route. */
struct static_route {
    struct prefix dest;
    struct prefix gateway;           /* unspecified for an on-link route */
    struct interface_name interface; /* empty for whichever reaches the gateway */
    uint32_t protocol;
    uint32_t metric;
    uint32_t preference;
    bool has_preference;
    bool blackhole;
    bool continues; /* a further path of the route before it in the array */
};

struct static_routes {
    ARRAY_OF(struct static_route);
};

enum block_kind {
    BLOCK_GLOBAL,
    BLOCK_CLIENT, /* for dial-in clients, and so only kept */
    BLOCK_INTERFACE,
};

/* An info block that the registry held, with what MprAdmin calls have set since. */
struct stored_block {
    enum block_kind kind;
    enum family family;
    struct interface_name name; /* empty unless it is an interface's */
    uint8_t *block;             /* sound, or NULL */
    bool unreadable;            /* the registry has something there, but not a block */
};

struct config {
    const struct config_sources *sources;
    uint32_t router_id; /* in network order; 0 if not given */
    struct {
        ARRAY_OF(struct protocol_config);
    } protocols;
    struct static_routes routes; /* the file's, and then the stored ones */
    size_t file_route_count;
    struct preferences preferences;
    struct preferences stored_preferences[FAMILY_COUNT];
    struct {
        ARRAY_OF(struct stored_block);
    } blocks;                 /* the global ones come first */
    _Atomic uint32_t holders; /* counted by routes/state.c */
};

/* Where the configuration is read from, at the start and at each reload. */
struct config_sources {
    struct config command_line; /* only protocols, with no data */
    const wchar_t *file;        /* or NULL */
};

struct config *config_copy(const struct config *config);
void config_free(struct config *config);

struct protocol_config protocol_config_copy(const struct protocol_config *protocol);
void protocol_config_free(struct protocol_config *protocol);

/* Whether the two give the same data and interfaces. */
bool protocol_config_equal(const struct protocol_config *a, const struct protocol_config *b);

/* How the log names a protocol. */
struct protocol_title protocol_title(const struct protocol_config *protocol);

void config_remove_protocol(struct config *config, enum family family, uint32_t id);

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

/* How many paths the route has that begins at `first`. */
size_t path_count(const struct static_routes *routes, size_t first);

/* Leaves the interface empty. False if the row's destination is not a network. */
bool static_route_from_row(const MIB_IPFORWARDROW *row, struct static_route *route);

/* Reads a number, in decimal or after 0x, or a name such as "rip". */
bool parse_protocol_id(const char *word, uint32_t *id, struct problem *problem);

#endif
