/*
 * When the links of a prefix's best route are down, another table's route may still work. So the
 * tables' routes are ranked by their health first. A dest is *ailing* while the route that would
 * win otherwise may not be sound.
 *
 * A dest's group tells when the route in use gets worse. Nothing tells when another gets better, so
 * a link's event has all the ailing dests with several routes looked at again.
 */
#ifndef RTM_RUN_KRT_DETOUR_H
#define RTM_RUN_KRT_DETOUR_H

#include "rtm-run/krt/groups.h"

/* For a dest that is in its best route's group. True if another route is now the best. */
bool detour_choose(struct groups *groups, struct dest *dest);
/* Queues the dests that are due. */
void detours_review(struct groups *groups);

#endif
