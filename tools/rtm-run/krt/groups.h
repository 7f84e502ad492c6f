/*
 * A plan is what the kernel should have for one action that programs want, given the links as they
 * are now. It lists the entries that want that action, so a link's event costs only its own routes.
 *
 * An event just marks the plans that it concerns. If one then turns out different, or the kernel
 * may have lost its routes, it starts a new round. An entry that is reconciled moves to the end of
 * the list, so those of earlier rounds are the ones at the front.
 */
#ifndef RTM_RUN_KRT_GROUPS_H
#define RTM_RUN_KRT_GROUPS_H

#include "rtm-run/krt/resolve.h"
#include "rtm-run/rib/rib.h"

struct plan {
    LIST_ENTRY(plan) in_all;
    TAILQ_ENTRY(plan) in_repairs;
    struct entry_list entries;
    struct action *wanted;
    struct action *sent;          /* NULL while all of its links are down */
    uint32_t links[MAX_NEXTHOPS]; /* as in a resolution */
    int8_t places[MAX_NEXTHOPS];
    enum family family;
    uint32_t entry_count;
    uint32_t behind_count; /* of entries of earlier rounds */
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

struct plans {
    struct rib *rib;
    const struct links *links;
    struct mnl_socket *socket;
    LIST_HEAD(plan_list, plan) all;
    TAILQ_HEAD(plan_queue, plan) repairs;
    uint32_t subnet_count; /* more than fit stand for all */
    struct subnet subnets[MAX_NOTED_SUBNETS];
};

void plans_init(struct plans *plans, struct rib *rib, const struct links *links,
                struct mnl_socket *socket);

void plans_note_link(struct plans *plans, const struct link_change *change);
/* These are gathered, since they can come by the million, until plans_take_subnets. */
void plans_note_subnet(struct plans *plans, const struct prefix *prefix, uint32_t link);
void plans_take_subnets(struct plans *plans);
/* Whatever has changed, of that family. With `doubt`, the routes must be sent again. */
void plans_note_all(struct plans *plans, enum family family, bool doubt);

/*
 * Puts the entry in the current round of its best candidate's plan, if it has a candidate. If it
 * was behind, its refusals are forgotten, and it may now be in doubt.
 */
void plans_assign(struct plans *plans, struct entry *entry);
/* An entry that is behind, of each plan in turn. NULL if there is none. */
struct entry *plans_next_behind(struct plans *plans);
uint32_t plans_count_behind(const struct plans *plans);

static inline bool plans_have_work(const struct plans *plans)
{
    return !TAILQ_EMPTY(&plans->repairs) || plans->subnet_count > 0;
}

#endif
