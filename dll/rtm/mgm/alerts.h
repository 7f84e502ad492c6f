/*
 * Join and prune alerts: who gets one, and telling them.
 *
 * An alert waits while earlier callbacks run. If by its turn another call has undone the change,
 * it is dropped, so that no client is left believing what is no longer so.
 */
#ifndef RTM_MGM_ALERTS_H
#define RTM_MGM_ALERTS_H

#include "rtm/mgm/membership.h"
#include "rtm/mgm/mfe.h"

/* For a membership that is about to be created, or has just been withdrawn. */
struct audience alerts_audience(const struct membership_key *key, const struct iface *iface);
/* Notes an entry whose outgoing list has changed, if that calls for an alert. */
void alerts_note_mfe(struct link *unsettled, struct mfe *mfe);

/* These step out. The last two leave their lists empty. */
void alerts_tell(const struct membership_key *key, const struct audience *audience, bool joined);
void alerts_settle_mfe(struct mfe *mfe);
void alerts_tell_withdrawn(struct link *withdrawn);
void alerts_settle_mfes(struct link *unsettled);

#endif
