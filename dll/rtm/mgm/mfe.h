/*
 * A multicast forwarding entry (MFE) says what becomes of one source's packets to one group: the
 * interface that they must come in by, and the outgoing interfaces (oifs) that get a copy. The
 * first packet makes it, and it expires after a time.
 */
#ifndef RTM_MGM_MFE_H
#define RTM_MGM_MFE_H

#include "core/base/wheel.h"
#include "rtm/mgm/iface.h"

enum {
    MFE_DEFAULT_SECONDS = 900,
};

/* The way back to a source. */
struct upstream {
    uint32_t neighbour;
    uint32_t route_protocol;
    uint32_t route_network;
    uint32_t route_mask;
};

/* The counts wrap, as the records' counters do. */
struct mfe_counters {
    uint32_t packets;
    uint32_t octets;
    uint32_t on_wrong_iface;
    uint32_t unwanted; /* the outgoing list was empty */
    uint32_t forwarded;
    uint32_t copies;
};

struct mfe {
    struct slot slot;
    bool pruned; /* what the incoming interface's owner was last told */
    struct ranked place;
    struct flow flow;
    struct iface *incoming;
    struct link in_incoming;
    struct link in_unsettled; /* on the list of the call that owes that owner an alert */
    struct upstream upstream;
    struct tree oifs;
    uint32_t oif_count;
    uint32_t lifetime_seconds;
    uint64_t born;
    struct timer expiry;
    struct mfe_counters counters;
};

struct oif {
    struct slot slot;
    bool forced[ROLE_COUNT]; /* added with the forward flag, so it needs no membership */
    struct ranked place;
    struct mfe *mfe;
    struct iface *iface;
    struct link in_iface;
    uint32_t forwarded_before; /* the entry's count when the oif was added */
};

struct mfe *mfe_find(struct flow flow);
/* The first after that flow, or at it if `inclusive`. */
struct mfe *mfe_next(struct flow flow, bool inclusive);
/* The entries that a flow covers, in order: pass NULL for the first. */
struct mfe *mfe_next_covered(struct flow wide, const struct mfe *after);

/* The flow must be absent. It has no oifs yet. NULL if memory ran out. */
struct mfe *mfe_create(struct flow flow, struct iface *incoming, const struct upstream *upstream);
void mfe_delete(struct mfe *mfe);
/* The entries that come in or go out by the interface. */
void mfes_delete_using(struct iface *iface);
void mfe_count_packet(struct mfe *mfe, struct iface_name arrival, uint32_t length);

void mfe_expire_in(struct mfe *mfe, uint32_t seconds);
void mfes_expire(void);
/* As of the last mfes_expire, so a living entry has at least a second left. */
uint32_t mfe_age_seconds(const struct mfe *mfe);
uint32_t mfe_seconds_left(const struct mfe *mfe);

struct oif *oif_find(const struct mfe *mfe, struct iface_name name);
/* In order of interface: pass NULL for the first. */
struct oif *oif_next(const struct mfe *mfe, const struct oif *after);
/* Adds the interface, unless it is there already or is the incoming one. False without memory. */
bool oif_ensure(struct mfe *mfe, struct iface *iface);
void oif_delete(struct oif *oif);

#endif
