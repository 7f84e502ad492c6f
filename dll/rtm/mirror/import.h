/*
 * Makes a table hold the routes that rtm-run sends down. They belong to imported entities, one for
 * each source and protocol, which last as long as they have routes.
 *
 * One thread at a time imports, and nobody else changes those entities. It steps out to wait for
 * clients' locks, to run their callbacks and to let them have a turn, so the table may have closed
 * by the time that a function here returns.
 */
#ifndef RTM_MIRROR_IMPORT_H
#define RTM_MIRROR_IMPORT_H

#include "core/table/entity.h"
#include "lib/wire/mirror.h"

/* All the routes to one prefix, or one message of another kind. */
struct import_group {
    uint32_t count;
    const struct frame *frames[MIRROR_MAX_ROUTES];
};

/* Ready when zeroed. */
struct import {
    bool complete; /* a resync has ended since the routes were last withdrawn */
    bool marking;  /* in a resync that began with routes in the table */
    struct id_set marked;
    uint32_t steps;
};

/* False if memory ran out. A part of the group may be in the table then, and it can be repeated. */
bool import_apply(struct import *import, struct table *table, const struct import_group *group);
/* Deletes every imported route, as its owner would. Needs no memory. */
void import_withdraw_all(struct import *import, struct table *table);
/* When the table has ended. */
void import_end(struct import *import);

#endif
