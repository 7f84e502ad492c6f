/*
 * Cursors: the four kinds of enumeration. A cursor is a position just past what it last delivered,
 * so it sees changes ahead of it, repeats nothing, and is not disturbed by deletions.
 */
#ifndef CORE_ACCESS_CURSOR_H
#define CORE_ACCESS_CURSOR_H

#include "core/table/dest_walk.h"
#include "core/table/hop.h"
#include "core/table/match.h"
#include "core/table/route_list.h"

enum {
    MAX_BATCH = 64,
};

enum cursor_kind {
    CURSOR_DESTS,
    CURSOR_ROUTES,
    CURSOR_HOPS,
    CURSOR_LIST,
};

struct dest_cursor {
    struct span span;
    view_set views;
    object_id only_winner; /* keeps the destinations where this entity has a best route */
    struct route_selector selector;
};

/* The routes of a destination are fixed on reaching it. These did not fit in that batch. */
struct route_backlog {
    struct backlog_entry *entries;
    uint32_t next;
    uint32_t count;
};

struct route_cursor {
    struct span span;
    object_id only_dest; /* pinned; overrides the span */
    bool reached_only_dest;
    struct route_filter filter;
    struct route_backlog backlog;
};

struct hop_cursor {
    struct hop_key from;
    bool past_from;
    struct trie_prefix within;
    uint16_t only_family; /* 0 for either */
};

struct cursor {
    struct slot slot;
    bool ended;
    enum cursor_kind kind;
    object_id owner;
    struct link in_owner;
    union {
        struct dest_cursor dests;
        struct route_cursor routes;
        struct hop_cursor hops;
        struct list_entry bookmark;
    };
};

/* Each is NULL if memory ran out. */
struct cursor *cursor_on_dests(struct table *table, struct entity *owner,
                               const struct dest_cursor *dests);
struct cursor *cursor_on_routes(struct table *table, struct entity *owner,
                                const struct route_cursor *routes);
struct cursor *cursor_on_hops(struct table *table, struct entity *owner,
                              const struct hop_cursor *hops);
struct cursor *cursor_on_list(struct table *table, struct entity *owner, struct route_list *list);

void cursor_delete(struct table *table, struct cursor *cursor);
void cursors_delete_all(struct table *table, struct entity *owner);

/* What one fetch delivers. It takes no references. */
struct batch {
    uint32_t capacity; /* from 1 to MAX_BATCH */
    bool continues;    /* the same call has delivered items already, so it cannot be the end */
    bool paused;       /* it stopped short for other threads' sake: yield, and fetch the rest */
    uint32_t count;
    union {
        struct dest *dests[MAX_BATCH];
        struct route *routes[MAX_BATCH];
        struct hop *hops[MAX_BATCH];
    };
};

/* STATUS_END once there is nothing more, and from then on; but a list cursor never ends. */
enum status cursor_fetch(const struct table *table, struct cursor *cursor, struct batch *batch);

#endif
