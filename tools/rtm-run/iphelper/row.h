/* A row is a route that a program made through IP Helper. It belongs to the run. */
#ifndef RTM_RUN_IPHELPER_ROW_H
#define RTM_RUN_IPHELPER_ROW_H

#include "lib/wire/helper.h"
#include "rtm-run/conf/options.h"
#include "rtm-run/rib/entry.h"

struct row {
    struct candidate *candidate;
    struct interface *interface;
    TAILQ_ENTRY(row) in_family;
    LIST_ENTRY(row) on_interface;
    LIST_ENTRY(row) in_mortal; /* if it has a finite lifetime */
    uint64_t serial;           /* a later row has a higher one */
    uint64_t changed_at;
    struct helper_route given; /* without the fields that only answers have */
    bool connected;            /* its link is */
    /* It was deleted while the run was stopping under --keep. Only the kernel still has it. */
    bool withdrawn;
};

/* What IP Helper keeps for one link. */
struct interface {
    LIST_HEAD(row_list, row) rows;
    struct interface_family {
        bool has_metric;
        uint32_t metric; /* 0 unless it has one */
        uint8_t stored[HELPER_STORED_BYTES];
    } families[FAMILY_COUNT];
};

uint32_t row_complete_metric(const struct row *row);
/* At its own metric. If another's route has that, requests.c raises the candidate's. */
struct action row_action(const struct row *row, const struct options *options);
/*
 * Whether it gave way to a route that has gone, and so stands behind one that it should beat. Only
 * then does it move back: the owner of the route that went may be about to add it again.
 */
bool row_is_overtaken(const struct row *row, const struct options *options);

#endif
