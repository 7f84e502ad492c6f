/*
 * A group is what the kernel should have for one set of next hops that programs want, given the
 * links as they are now. It lists the dests that want that set of next hops, so a link's event
 * costs only its own routes.
 *
 * An event just marks the groups that it concerns. If one then turns out different, or the kernel
 * may have lost its routes, it starts a new round. A dest that is reconciled moves to the end of
 * the list, so those of earlier rounds are the ones at the front.
 */
#ifndef RTM_RUN_KRT_GROUPS_H
#define RTM_RUN_KRT_GROUPS_H

#include "rtm-run/krt/resolve.h"
#include "rtm-run/rib/rib.h"

struct nexthop_group {
    LIST_ENTRY(nexthop_group) in_all;
    TAILQ_ENTRY(nexthop_group) in_repairs;
    struct dest_list dests;
    struct nexthops *wanted;
    struct nexthops *sent;        /* NULL while all of its links are down */
    uint32_t links[MAX_NEXTHOPS]; /* as in a resolution */
    int8_t places[MAX_NEXTHOPS];
    enum family family;
    uint32_t dest_count;
    uint32_t behind_count; /* of dests of earlier rounds */
    uint32_t round;
    uint32_t doubted_round; /* the kernel may have lost the routes of rounds before this one */
    bool is_listed;         /* among the repairs */
    bool outdated;
    bool doubt_due;
    bool has_refusals;  /* in this round */
    bool has_conflicts; /* some of those were for another's route */
};

enum {
    MAX_NOTED_SUBNETS = 16
};

/* A place where gateways can be, which has come or gone. */
struct subnet {
    struct prefix prefix;
    uint32_t link;
};

struct groups {
    struct rib *rib;
    const struct links *links;
    struct mnl_socket *socket;
    LIST_HEAD(group_list, nexthop_group) all;
    TAILQ_HEAD(group_queue, nexthop_group) repairs;
    uint32_t subnet_count; /* more than fit stand for all */
    struct subnet subnets[MAX_NOTED_SUBNETS];
};

void groups_init(struct groups *groups, struct rib *rib, const struct links *links,
                 struct mnl_socket *socket);

void groups_note_link(struct groups *groups, const struct link_change *change);
/* These are gathered, since they can come by the million, until plans_take_subnets. */
void groups_note_subnet(struct groups *groups, const struct prefix *prefix, uint32_t link);
void groups_take_subnets(struct groups *groups);
/* Whatever has changed, of that family. With `doubt`, the routes must be sent again. */
void groups_note_all(struct groups *groups, enum family family, bool doubt);

/*
 * Puts the dest in the current round of its best route's group, if it has a route. If it
 * was behind, its refusals are forgotten, and it may now be in doubt.
 */
void groups_assign(struct groups *groups, struct dest *dest);
/* A dest that is behind, of each group in turn. NULL if there is none. */
struct dest *groups_next_behind(struct groups *groups);
uint32_t groups_count_behind(const struct groups *groups);

static inline bool groups_have_work(const struct groups *groups)
{
    return !TAILQ_EMPTY(&groups->repairs) || groups->subnet_count > 0;
}

#endif
