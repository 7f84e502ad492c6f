/*
 * The references to next hops that change hands in an in-place update.
 *
 * Microsoft's sample does the route's own counting for it: under the route's exclusive lock it
 * references a hop that it stores and releases one that it takes out. Our routes pin their hops
 * themselves, so those calls must come to nothing, while the same calls made for the client's own
 * sake must count. Which is which shows only when the edit is committed or reverted. Until then
 * each such lock keeps a record: releases of the route's hops are put off, and references noted.
 */
#ifndef CORE_ACCESS_HOP_EDIT_REFS_H
#define CORE_ACCESS_HOP_EDIT_REFS_H

#include "core/table/hop.h"
#include "core/table/route.h"

enum {
    /* A route's hops and its neighbour. */
    EDIT_USES = ROUTE_MAX_HOPS + 1,
    EDIT_REFERENCES = 2 * EDIT_USES,
};

/* In the arrays, 0 is a free place. */
struct hop_edit_refs {
    struct link link; /* listed while open */
    os_thread_id thread;
    const struct route *route;
    object_handle put_off[EDIT_USES];
    object_handle referenced[EDIT_REFERENCES];
};

/* The hops that an edit stores, and those it takes out. 0 fills the other places. */
struct hop_moves {
    object_handle in[EDIT_USES];
    object_handle out[EDIT_USES];
};

void edit_refs_open(struct table *table, struct hop_edit_refs *edit_refs,
                    const struct route *route);
/* Carries out the releases that no edit accounted for. Both accept a record that is not open. */
void edit_refs_close(struct table *table, struct hop_edit_refs *edit_refs);
void edit_refs_discard(struct hop_edit_refs *edit_refs);

/* A client's own calls on a bare hop handle. The second is false if the release is due now. */
void edit_refs_note_reference(struct table *table, const struct hop *hop);
bool edit_refs_put_off(struct table *table, const struct hop *hop);

/* Compares before the commit or revert, and settles after it. */
void edit_refs_compare(const struct route *route, const struct route_record *edited,
                       struct hop_moves *moves);
void edit_refs_settle(struct table *table, const struct hop_moves *moves);

#endif
