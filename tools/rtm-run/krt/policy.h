/*
 * What the administrator's policy rules do to a prefix of the run's table. The RIB gets the routes
 * of each table that a rule has ever sent ordinary packets to, because such a rule diverts only
 * what its table has a route for.
 */
#ifndef RTM_RUN_KRT_POLICY_H
#define RTM_RUN_KRT_POLICY_H

#include "rtm-run/krt/foreign.h"
#include "rtm-run/netlink/rules.h"

/* The caller sets the first two fields, and zeroes the rest. */
struct policy {
    struct foreign *foreign;
    const struct krt_params *params;
    bool is_followed;
    bool is_outdated;
    struct rules rules[FAMILY_COUNT];
};

struct policy_verdict {
    /* Ordinary packets to the whole prefix never reach the run's table, or pass its route by. */
    struct overruling diverted;
    /* A rule passes by the prefix, but would not pass by its halves. */
    struct overruling suppressed;
};

/* Reads the rules if they are followed and outdated, and is then true. */
bool policy_update(struct policy *policy);
struct policy_verdict policy_judge(const struct policy *policy, const struct prefix *prefix);

#endif
