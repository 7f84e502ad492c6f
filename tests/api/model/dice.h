/*
 * The arguments of a step, drawn from that step's own seed. Objects are drawn by their tags, not by
 * their places, so that a step does the same when unrelated steps are taken out of the sequence.
 */
#ifndef MODEL_DICE_H
#define MODEL_DICE_H

#include "api/model/model.h"

/* How a sequence's prefixes lie. */
enum terrain {
    TERRAIN_HANDFUL,   /* very few, so that routes pile up on each */
    TERRAIN_NESTED,    /* every length along one address, and forks off it */
    TERRAIN_CROWDED,   /* differing in one byte only */
    TERRAIN_SCATTERED, /* differing in a few bits of every byte */
    TERRAINS,
};

/* What stays the same throughout a sequence. */
struct setting {
    enum terrain terrain;
    RTM_NET_ADDRESS base;
    uint32_t crowded_byte;
    uint32_t entities; /* how many ids there are to register */
    uint32_t timers;   /* how many routes in eight have one */
    uint32_t focus;    /* how many draws in eight go to a favourite object */
};

extern struct setting setting;

void dice_seed(uint64_t seed);
uint64_t roll(void);
uint32_t below(uint32_t bound);
bool one_in(uint32_t chances);

/* Null if there is none. With an owner, one of that entity's. */
struct object *any_object(enum kind kind, const struct entity *owner);
struct object *any_live(enum kind kind, const struct entity *owner);
struct entity *any_caller(void);
struct dest *any_dest(void);
/* Mostly a live one. */
struct route *any_route(const struct entity *owner);
struct hop *any_hop(const struct entity *owner);
/* Mostly the object's owner, if that is still registered. */
struct entity *caller_for(const struct object *object);

/* These may have host bits set. The second is often a destination's, and now and then invalid. */
RTM_NET_ADDRESS fresh_prefix(void);
RTM_NET_ADDRESS any_prefix(void);
RTM_NET_ADDRESS any_hop_address(void);
ULONG any_interface(void);

RTM_VIEW_SET any_views(void);
ULONG any_protocol(void);
ULONG any_duration(void);
/* If there is a route with a timer, often a little more or less than it has left. */
ULONG any_time_to_live(const struct route *route);
/* Now and then one that is refused. */
UINT any_capacity(void);
bool is_capacity(UINT capacity);

/* New values, or the route's own with little or nothing changed. Now and then they are invalid. */
struct values any_values(const struct entity *owner, const struct route *route);
/* Mostly modelled on the route. */
struct criteria any_criteria(const struct entity *caller, const struct route *route,
                             union route_record *record);

#endif
