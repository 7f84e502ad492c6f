/*
 * Refuses packets that were recorded and sent again (RFC 4822, section 2.3.2). What it remembers
 * outlasts a link, so a lost carrier or a change of settings opens no gap.
 */
#ifndef RIP_REPLAY_H
#define RIP_REPLAY_H

#include "link.h"

/*
 * Call it only for a packet whose digest is right. If it is new, it is remembered.
 *
 * Each socket of an interface gets a copy of a multicast. So if the sender's last good packet came
 * through another, one that is refused is most likely no replay, and *is_copy is set.
 */
Fault replay_check(const Link *heard_on, Address sender, const Stamp *stamp, bool *is_copy);

void replay_forget_all(void);

#endif
