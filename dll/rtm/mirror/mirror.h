/*
 * The mirror: tells rtm-run the best unicast routes of instance 0, for it to give to the kernel,
 * and imports the routes that rtm-run has from others.
 *
 * A mirrored table has an observer, which fills an outbox, and a session with rtm-run. Both end
 * with the table. A process that belongs to no run has neither.
 */
#ifndef RTM_MIRROR_MIRROR_H
#define RTM_MIRROR_MIRROR_H

#include "core/access/registration.h"

/*
 * As table_open, for a client that is about to register. Sees to it that the table is mirrored if
 * it should be, and has its imported routes.
 */
enum status mirror_open_table(const struct table_name *name, const struct registration *request,
                              struct table **opened);

#endif
