/*
 * The run's rows: making, changing and deleting them by IP Helper's rules. Each is a route in
 * the RIB, of one source that they all share.
 */
#ifndef RTM_RUN_IPHELPER_ROWS_H
#define RTM_RUN_IPHELPER_ROWS_H

#include "rtm-run/iphelper/subscribers.h"
#include "rtm-run/iphelper/view.h"

enum {
    MAX_ROWS = MAX_ROUTES_PER_TABLE,
    MAX_ROWS_PER_PREFIX = 256,
};

/* Visits the rows of one family that existed when the cursor was opened, and still do. */
struct row_cursor {
    LIST_ENTRY(row_cursor) link;
    struct row *next;
    uint64_t last_serial;
};

struct rows {
    struct kernel *kernel;
    const struct subscribers *subscribers;
    struct source *source;                             /* NULL until there is a first row */
    TAILQ_HEAD(row_queue, row) families[FAMILY_COUNT]; /* oldest first */
    struct row_list mortal;
    LIST_HEAD(row_cursor_list, row_cursor) cursors;
    uint64_t last_serial;
    struct task expiry;
    bool may_hide_others; /* some program has made a row, or has hidden one of the kernel's */
};

void rows_init(struct rows *rows, struct kernel *kernel, const struct subscribers *subscribers);
/* Unless the run keeps its routes, they all go. */
void rows_close(struct rows *rows);

/* The route must have passed verb_check. */
enum helper_status rows_create(struct rows *rows, struct helper_route route);
enum helper_status rows_set(struct rows *rows, struct helper_route route);
enum helper_status rows_delete(struct rows *rows, struct helper_route key);
enum helper_status rows_get(const struct rows *rows, struct helper_route *route);
/*
 * Tells the subscribers what shows under a key, once a route has come or gone there. The kernel can
 * have several of one key, and a row of the run covers them all.
 */
void rows_tell_of_key(const struct rows *rows, const struct helper_route *route,
                      enum helper_change change);

/* IP Helper's state for the link, which is made when it is first needed. */
struct interface *interface_of(struct link *link);
/* The link's state or its metric may have changed. */
void rows_follow_link(struct rows *rows, const struct link *link);
/* The link has gained that address, so a next hop that names it now means on-link. */
void rows_follow_address(struct rows *rows, const struct link *link, const struct prefix *address);
/* Somebody else's route to the prefix has come or gone. */
void rows_follow_others(struct rows *rows, const struct dest *dest);
void rows_forget_link(struct rows *rows, struct link *link);

void row_cursor_open(struct rows *rows, struct row_cursor *cursor, enum family family);
/* NULL at the end. */
const struct row *row_cursor_next(struct row_cursor *cursor);
void row_cursor_close(struct row_cursor *cursor);

#endif
