/*
 * What must outlast a run is written down as a record: a throw route to one IPv4 address, with the
 * run's protocol number, in a table that no rule uses. So a record lasts exactly as long as the
 * network namespace that it speaks of, and takes CAP_NET_ADMIN to write.
 *
 * Records outlast upgrades too, so neither the tables nor the meaning of a record can change.
 */
#ifndef RTM_RUN_OWNER_RECORDS_H
#define RTM_RUN_OWNER_RECORDS_H

#include "rtm-run/netlink/netlink.h"

enum record_table {
    KEPT_TABLE = 0x72746d, /* "rtm": whose routes are kept; see owner.c */
    SETTINGS_TABLE,        /* what a link's setting was; see iphelper/alterations.c */
    KILL_SWITCH_TABLE,     /* whose routes hold a default route out of use; see owner.c */
    TRIAL_TABLE,           /* has no records, but for a moment each route of kernel_try */
    ADDRESS_TABLE,         /* which addresses are a run's; see iface/addresses.c */
};

struct record {
    enum record_table table;
    uint8_t protocol;
    uint32_t key;   /* the bytes of the route's address */
    uint32_t value; /* the route's metric */
};

typedef void record_fn(const struct record *record, void *context);

/* These two give an errno, or 0. */
int32_t for_each_record(enum record_table table, record_fn *visit, void *context);
int32_t record_write(struct mnl_socket *socket, const struct record *record);
void record_remove(struct mnl_socket *socket, const struct record *record);

#endif
