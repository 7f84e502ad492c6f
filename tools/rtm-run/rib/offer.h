/*
 * The routes that processes offer, and which of them wins.
 *
 * In a run that shares routes among processes, the lowest preference wins and then the lowest
 * metric. In any other run, and in a tie, the oldest does. krt/detour.h puts a route
 * whose links are down behind those that work.
 *
 * The rows of IP Helper go before the tables' routes, by their complete metric and then by age. A
 * row without a carrier comes after the other rows, and one that waits after all routes.
 *
 * Under --keep the routes of a table that dies are held for a while, and so are those of an earlier
 * run. A held route goes as soon as its protocol offers one to that prefix again.
 */
#ifndef RTM_RUN_RIB_OFFER_H
#define RTM_RUN_RIB_OFFER_H

#include "rtm-run/rib/source.h"

enum {
    MAX_ROUTES_PER_TABLE = 1 << 22
};

/* The frame must have passed mirror_check. */
void offers_apply(struct rib *rib, struct source *source, const struct frame *frame);
void offers_end_table(struct rib *rib, struct source *source, bool said_goodbye);
/* From now on routes can only be added or improved: the run is stopping, and is to keep them. */
void offers_freeze(struct rib *rib);
/* For two routes of tables: whether the first wins whatever their ages. */
bool offer_outranks(const struct rib *rib, const struct route *a, const struct route *b);

/* Lists a new route that is a row, or moves one whose metric or link has changed. */
void offers_place_row(struct rib *rib, struct route *route, const struct nexthops *pattern);

/* Enters a route that an earlier run has kept. The dest must have no route yet. */
void offers_adopt(struct rib *rib, struct source *earlier_run, struct dest *dest,
                  const struct nexthops *pattern);

static inline bool offers_go_by_rank(const struct rib *rib)
{
    return rib->options->import || rib->options->all;
}

#endif
