/*
 * The run's rows: making, changing and deleting them by IP Helper's rules. Each is a route in
 * the RIB, of one source that they all share. A change that fails has changed nothing.
 */
#ifndef RTM_RUN_IPHELPER_ROWS_H
#define RTM_RUN_IPHELPER_ROWS_H

#include "rtm-run/iphelper/defaults.h"

enum {
    MAX_ROWS = MAX_ROUTES_PER_TABLE,
    MAX_ROWS_PER_PREFIX = 256,
};

struct rows {
    struct table *table;
    struct source *source; /* NULL until there is a first row */
    struct row_list mortal;
    uint64_t last_serial;
    struct task expiry;
};

void rows_init(struct rows *rows, struct table *table);
/* Unless the RIB is frozen, they all go. Gives how many did. */
uint32_t rows_close(struct rows *rows);

/* The route must have passed verb_check. */
enum helper_status rows_create(struct rows *rows, struct helper_route route);
enum helper_status rows_set(struct rows *rows, struct helper_route route);
enum helper_status rows_delete(struct rows *rows, struct helper_route key);
enum helper_status rows_get(const struct rows *rows, struct helper_route *route);
/* Makes an earlier run's row again, and leaves it to the caller to send that. False if it cannot.
 */
bool rows_take_over(struct rows *rows, const struct ledger_entry *entry);

/* The link's state, its addresses or its settings may have changed. */
void rows_follow_link(struct rows *rows, const struct link *link);
/* The link has gained that address, so a next hop that names it now means on-link. */
void rows_follow_address(struct rows *rows, const struct link *link, const struct prefix *address);
/* Somebody else's route to the prefix has come or gone. */
void rows_follow_others(struct rows *rows, const struct dest *dest);
void rows_forget_link(struct rows *rows, const struct link *link);

#endif
