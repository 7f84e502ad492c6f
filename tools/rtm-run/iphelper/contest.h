/*
 * Packets go where the table says. A *contest* compares a prefix's best row with the route that the
 * kernel would choose, and has an overlay (krt/overlay.h) laid if they differ.
 *
 * The lowest complete metric is best. The machine's row wins a tie with the run's, and among the
 * machine's the kernel's order decides. So a run that has changed nothing lays nothing. A row
 * without a carrier lends its metric to the run's row that serves in its place, so that packets do
 * not leak.
 *
 * Nothing is laid against the administrator's will, as a policy rule, --table or --metric expresses
 * it. The row is then *overruled*, and the user is told once.
 */
#ifndef RTM_RUN_IPHELPER_CONTEST_H
#define RTM_RUN_IPHELPER_CONTEST_H

#include "rtm-run/iphelper/view.h"

struct contests {
    struct kernel *kernel;
    struct task decider;
    struct task reviewer; /* makes every row's prefix due, after the policy has changed */
    uint64_t resting_until;
    bool has_settings; /* some interface has had a metric, or a default route was out of use */
};

void contests_init(struct contests *contests, struct kernel *kernel);
/* The prefix's routes, or what is installed for it, have changed. `route` may be NULL. */
void contests_note(struct contests *contests, const struct dest *dest, const struct route *route);
/* Which default routes are out of use may have changed. */
void contests_note_defaults(struct contests *contests, enum family family);
/* An interface's metric has changed. False, and nothing is due, if the kernel cannot follow. */
bool contests_note_metric(struct contests *contests, enum family family);
/* False if the row would be its prefix's best, and there is no way to make the kernel follow. */
bool contests_allow(const struct contests *contests, const struct helper_route *row);

/* Sends the kernel what programs have changed, and decides a bounded number of the due prefixes. */
void contests_work(struct contests *contests);
void contests_finish_work(struct contests *contests);

static inline bool contests_are_busy(const struct contests *contests)
{
    return task_is_awake(&contests->decider);
}

#endif
