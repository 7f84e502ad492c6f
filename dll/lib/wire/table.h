/*
 * The rules of IP Helper's table that hold with a run and without one: how a route of the machine's
 * reads, which rows stand for what Linux does with no route, and which row and source are best
 * where the kernel cannot be asked.
 */
#ifndef LIB_WIRE_TABLE_H
#define LIB_WIRE_TABLE_H

#include "lib/wire/helper.h"

enum {
    LOOPBACK_INDEX = 1, /* Linux gives it to the loopback of every network namespace */
    MAX_IMPLIED_ROWS = 3,
};

/*
 * Programs count on a real uplink's metric being above 0, so that a tunnel of metric 0 beats it. So
 * a Linux metric m below 50 reads as 25 + m/2.
 */
uint32_t metric_as_read(uint32_t linux_metric);

/* A row for one next hop of a route of the machine's. The fields about its link are left zero. */
struct helper_route machine_row(const struct prefix *prefix, const struct nexthop *nexthop,
                                uint32_t linux_metric, bool is_local);

/*
 * A link of the machine's, from its ARPHRD_ type and IFF_ flags. Its name is its alias and its
 * description too. Its type and GUID are those that Wine gives it. The caller fills in the rest.
 */
struct helper_link link_of_machine(uint32_t index, const char *name, uint16_t hardware_type,
                                   uint32_t linux_flags);
/* Sets the origins of an address of the machine's, by what it is and whether it can expire. */
void address_guess_origins(struct helper_address *address);

/*
 * An *implied* row is one that Windows lists and Linux's main table lacks. Every link has them for
 * multicast and broadcast, the loopback for its own network, and an address for itself and for its
 * subnet's broadcast address. These two give how many they wrote. Two addresses can imply one row.
 */
uint32_t rows_implied_by_link(uint32_t index, enum family family,
                              struct helper_route rows[MAX_IMPLIED_ROWS]);
uint32_t rows_implied_by_address(const struct helper_address *address,
                                 struct helper_route rows[MAX_IMPLIED_ROWS]);

/* The caller sets the first two fields, and zeroes the rest. */
struct row_search {
    struct prefix destination;
    uint32_t interface_index; /* 0 for any */
    uint32_t merit;           /* 0 until a row is found */
    struct helper_route best;
};

/* Takes each row of the table, and is true if it is the best so far. The earlier wins a tie. */
bool row_search_offer(struct row_search *search, const struct helper_route *row);

/*
 * A multicast or broadcast packet takes only its link from a shorter route, and no gateway. For
 * such a destination this turns the row into the one that the link implies.
 */
void row_narrow_to_group(struct helper_route *row, const struct prefix *destination);

/* How well an address suits as the source for a destination and its row. 0 if it cannot be that. */
uint32_t source_merit(const struct helper_address *address, const struct helper_route *row,
                      const struct prefix *destination);

#endif
