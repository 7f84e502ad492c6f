/*
 * A model of one RTMv2 table, written from the documented behaviour. It shares no code or method
 * with the library: there is no index and no queue, and only clients' references are counted. Every
 * question is answered by looking at all the objects.
 */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include <rtmv2.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_DEADLINE UINT64_MAX

enum {
    /* The documented limits. */
    VIEWS = 2,
    BOTH_VIEWS = 3,
    MAX_HOPS = 8,
    MAX_BATCH = 64,
    MAX_METHODS = 32,
    MAX_SLOTS = 16,
    MAX_SUBSCRIPTIONS = 32,
    /* The model's own. */
    MAX_ENTITIES = 20,
    MAX_ROUTES_ON_DEST = 100,
    MAX_OF_A_KIND = 4096,
};

enum kind {
    ENTITY,
    DEST,
    ROUTE,
    HOP,
    LIST,
    CURSOR,
    SUBSCRIPTION,
    KINDS,
};

/* How every object begins. */
struct object {
    enum kind kind;
    HANDLE handle;
    struct entity *owner; /* none for an entity or a destination */
    bool live;            /* not yet deleted or deregistered; never set for a destination */
    bool needed;          /* used by model_collect */
    uint32_t references;
    uint64_t tag; /* the same in any sequence that has the step that made it */
    char name[56];
};

struct entity {
    struct object is;
    uint32_t seat; /* its place in a destination's arrays, while it is live */
    RTM_ENTITY_INFO info;
    bool has_callback, has_slot, blocks_methods;
    uint32_t method_count;
    RTM_ENTITY_EXPORT_METHOD methods[MAX_METHODS];
    struct entity_event {
        uint32_t count;
        RTM_EVENT_TYPE type;
        HANDLE subject;
        RTM_ENTITY_INFO info;
    } heard;
};

struct hop {
    struct object is;
    RTM_NET_ADDRESS address;
    ULONG interface;
    USHORT flags;
    PVOID specific;
    struct dest *remote;
    uint32_t shared_locks;
    const RTM_NEXTHOP_INFO *stored; /* the pointer handed out, if one was */
};

/* What a client says about a route. */
struct values {
    struct hop *neighbour;
    UCHAR flags1;
    USHORT flags;
    ULONG preference, metric;
    RTM_VIEW_SET views;
    PVOID specific;
    uint32_t hop_count;
    struct hop *hops[MAX_HOPS + 1]; /* with room for one too many */
};

struct route {
    struct object is;
    struct dest *dest;
    struct values values;
    uint64_t ranked_since;
    uint64_t deadline;
    bool expiry_due; /* its owner's callback is about to hear */
    struct list *list;
    uint64_t listed_since;
    const RTM_ROUTE_INFO *stored;
};

struct dest {
    struct object is;
    RTM_NET_ADDRESS prefix;
    uint32_t route_count;
    struct route *routes[MAX_ROUTES_ON_DEST]; /* the live ones, best first */
    uint64_t changed_at, touched_at;          /* LastChanged lies between these */
    RTM_VIEW_SET armed_views;
    ULONG hold_time;
    uint64_t hold_deadline;
    struct route *held[VIEWS];
    uint32_t cursors;                /* each holds one of its references */
    uint32_t locks[MAX_ENTITIES][2]; /* shared, exclusive */
    uint32_t lock_count;
    bool had_slot_written;
    PVOID slots[MAX_ENTITIES];
    PVOID *slot_addresses[MAX_ENTITIES];
    uint32_t marks, pending; /* a bit for each subscription's seat */
    uint64_t pending_since[MAX_SUBSCRIPTIONS];
    bool wants_audit;
};

struct list {
    struct object is;
};

struct subscription {
    struct object is;
    uint32_t seat;
    RTM_VIEW_SET views;
    RTM_NOTIFY_FLAGS flags;
    bool callback_due;
};

/* Which routes a search or an enumeration wants. Handles, because their objects may go. */
struct criteria {
    RTM_MATCH_FLAGS flags;
    HANDLE owner, neighbour;
    ULONG preference, metric, interface;
    uint32_t hop_count;
    HANDLE hops[MAX_HOPS];
};

enum cursor_type {
    OVER_DESTS,
    OVER_ROUTES,
    OVER_HOPS,
    OVER_LIST,
};

/* A place in the order of enumeration. */
struct position {
    RTM_NET_ADDRESS address;
    ULONG interface;
};

struct cursor {
    struct object is;
    enum cursor_type type;
    RTM_ENUM_FLAGS flags;
    RTM_VIEW_SET views;
    ULONG protocol;
    RTM_NET_ADDRESS start;
    struct dest *only_dest;
    struct criteria criteria;
    bool begun, ended;
    struct position position;
    uint32_t fixed_count, fixed_next; /* the routes of the destination that it has reached */
    struct fixed_route {
        HANDLE handle;
        bool was_live;
    } fixed[MAX_ROUTES_ON_DEST + VIEWS];
    HANDLE list;
    uint64_t list_position;
};

/* Room for any number of views or hops, as a client must make it. */
union dest_record {
    RTM_DEST_INFO info;
    uint8_t bytes[RTM_SIZE_OF_DEST_INFO(VIEWS)];
};

union route_record {
    RTM_ROUTE_INFO info;
    uint8_t bytes[RTM_SIZE_OF_ROUTE_INFO(MAX_HOPS + 2)];
};

struct model {
    USHORT family;
    uint32_t counts[KINDS], made[KINDS];
    struct object *objects[KINDS][MAX_OF_A_KIND]; /* oldest first */
    uint64_t order;                               /* of changes: simultaneous ones share a number */
    uint64_t arrivals;                            /* at a rank or on a list */
    bool simultaneous;   /* changes are being made whose order is not documented */
    HANDLE stale[KINDS]; /* the last of each kind to go */
};

extern struct model model;

/* ---- objects.c: which objects there are */

/* Zeroed and live, with a handle that must be new. */
struct object *object_new(enum kind kind, struct entity *owner, HANDLE handle, uint64_t tag);
struct object *object_with(enum kind kind, const void *handle);
/* These take any kind of object, or NULL. */
HANDLE handle_of(const void *object);
const char *name_of(const void *object);

/* NULL past the last. */
struct object *object_at(enum kind kind, uint32_t index);
struct entity *entity_at(uint32_t index);
struct dest *dest_at(uint32_t index);
struct route *route_at(uint32_t index);
struct hop *hop_at(uint32_t index);
struct subscription *subscription_at(uint32_t index);
uint32_t live_count(enum kind kind);
/* The oldest live entity, through which the model looks at the table. */
struct entity *witness(void);

/* Drops the objects that nothing keeps, and holds that their handles have stopped working. */
void model_collect(void);

/* ---- prefixes.c */

uint32_t address_bits(USHORT family);
bool is_table_prefix(const RTM_NET_ADDRESS *address);
RTM_NET_ADDRESS masked(const RTM_NET_ADDRESS *address, uint32_t length);
bool contains(const RTM_NET_ADDRESS *outer, const RTM_NET_ADDRESS *inner);
int address_order(const RTM_NET_ADDRESS *a, const RTM_NET_ADDRESS *b);
struct dest *dest_of(const RTM_NET_ADDRESS *address);

/* ---- rules.c: what changes to routes do */

bool are_known_views(RTM_VIEW_SET views);
bool is_in_views(const struct route *route, RTM_VIEW_SET views);
bool is_held(const struct route *route);
RTM_VIEW_SET held_views(const struct dest *dest);
struct route *best_route(const struct dest *dest, uint32_t view);
RTM_VIEW_SET best_in_views(const struct route *route);
bool meets(const struct route *route, const struct criteria *criteria);
DWORD judge_values(const struct entity *owner, const struct values *values);

/* Each gives RTM_ROUTE_CHANGE_BEST or 0. The first takes a new route too. */
DWORD route_store(struct route *route, const struct values *values);
DWORD route_delete(struct route *route);
void route_set_timer(struct route *route, ULONG time_to_live);
void route_move(struct route *route, struct list *list);
void hold_end(struct dest *dest);

#endif
