/*
 * A next-hop group has all the dests of one family whose best routes have the same next hops. It
 * holds what the kernel should be sent for those, given the links as they are now. So a link's
 * event costs only the routes over that link.
 *
 * An event just marks the groups that it concerns as outdated. When such a group is next used, its
 * next hops are resolved again. The group starts a new round if they have changed, if the kernel
 * may have lost its routes, or if it had refusals. Its dests are then behind, until each is
 * reconciled and moves to the end of the list. So those still behind are at its front.
 */
#ifndef RTM_RUN_KRT_GROUPS_H
#define RTM_RUN_KRT_GROUPS_H

#include "rtm-run/krt/resolve.h"
#include "rtm-run/rib/rib.h"

struct nexthop_group {
    LIST_ENTRY(nexthop_group) in_all;
    LIST_ENTRY(nexthop_group) in_followers;
    TAILQ_ENTRY(nexthop_group) in_repairs;
    struct dest_list dests;
    struct nexthops *wanted;
    struct nexthops *sent; /* this and the two arrays are from resolve_nexthops */
    uint32_t links[MAX_NEXTHOPS];
    int8_t places[MAX_NEXTHOPS];
    enum family family;
    enum health health;
    uint32_t dest_count;
    uint32_t behind_count; /* of dests of earlier rounds */
    uint32_t round;
    uint32_t doubted_round; /* the kernel may have lost the routes of rounds before this one */
    bool is_listed;         /* among the repairs */
    bool is_follower;
    bool outdated;
    bool doubt_due;     /* the kernel may have lost the routes of this round */
    bool has_refusals;  /* in this round */
    bool has_conflicts; /* some refusals were because someone else's route was in the way */
};

struct groups {
    struct rib *rib;
    struct resolver resolver;
    LIST_HEAD(group_list, nexthop_group) all;
    struct group_list followers; /* those that a change of subnets can concern */
    TAILQ_HEAD(group_queue, nexthop_group) repairs;
    /* Subnets can change by the million, so callers gather them here for groups_take_subnets. */
    struct subnets changed;
    /* Some dest with several tables' routes is ailing: maybe for lack of a gateway's subnet. */
    bool has_detours;
    bool detours_await_subnet;
    bool detours_are_due;       /* what they wait for may have happened */
    struct task *link_follower; /* woken when a link may have changed; or NULL */
};

void groups_init(struct groups *groups, struct rib *rib, const struct links *links,
                 struct mnl_socket *socket);

void groups_note_link(struct groups *groups, const struct link_change *change);
/* The run's table has an on-link route to the prefix. */
void groups_note_table_subnet(struct groups *groups, const struct prefix *prefix);
void groups_take_subnets(struct groups *groups);
/* The kernel has refused a route of the group. */
void groups_note_refusal(struct groups *groups, struct nexthop_group *group);
/* Marks every group of the family. With `doubt`, their routes must be sent again. */
void groups_note_all(struct groups *groups, enum family family, bool doubt);

/* Moves the dest to the current round of its best route's group, or to no group if it has none. */
void groups_assign(struct groups *groups, struct dest *dest);
/* A dest that is behind, from each group in turn. NULL if there is none. */
struct dest *groups_next_behind(struct groups *groups);
uint32_t groups_count_behind(const struct groups *groups);

static inline bool groups_have_work(const struct groups *groups)
{
    return !TAILQ_EMPTY(&groups->repairs) || groups->changed.count > 0 || groups->detours_are_due;
}

#endif
