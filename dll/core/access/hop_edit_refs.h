/*
 * The references to next hops that change hands in an in-place update.
 *
 * Microsoft's sample does the route's own counting for it: under the route's exclusive lock it
 * references a hop that it stores and releases one that it takes out. Our routes pin their hops
 * themselves, so those calls must come to nothing, while the same calls made for the client's own
 * sake must count. Which is which shows only when the edit is committed or reverted. Until then
 * each such lock keeps a ledger: releases of the route's hops are put off, and references noted.
 */
#ifndef CORE_HOP_LEDGER_H
#define CORE_HOP_LEDGER_H

#include "core/table/hop.h"
#include "core/table/route.h"

enum {
    /* A route's hops and its neighbour. */
    LEDGER_USES = ROUTE_MAX_HOPS + 1,
    LEDGER_REFERENCES = 2 * LEDGER_USES,
};

/* In the arrays, 0 is a free place. */
struct hop_ledger {
    struct link link; /* listed while open */
    os_thread_id thread;
    const struct route *route;
    object_handle put_off[LEDGER_USES];
    object_handle referenced[LEDGER_REFERENCES];
};

/* The hops that an edit stores, and those it takes out. 0 fills the other places. */
struct hop_moves {
    object_handle in[LEDGER_USES];
    object_handle out[LEDGER_USES];
};

void ledger_open(struct table *table, struct hop_ledger *ledger, const struct route *route);
/* Carries out the releases that no edit accounted for. Both accept a ledger that is not open. */
void ledger_close(struct table *table, struct hop_ledger *ledger);
void ledger_discard(struct hop_ledger *ledger);

/* A client's own calls on a bare hop handle. The second is false for a surplus release. */
void ledger_note_reference(struct table *table, const struct hop *hop);
bool ledger_release(struct table *table, struct hop *hop);

/* Compares before the commit or revert, and settles after it. */
void ledger_compare(const struct route *route, const struct route_record *edited,
                    struct hop_moves *moves);
void ledger_settle(struct table *table, const struct hop_moves *moves);

#endif
