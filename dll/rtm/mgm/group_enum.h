/* Group enumerations: a copy of the joined flows, and a place in it. Each belongs to a client. */
#ifndef RTM_MGM_GROUP_ENUM_H
#define RTM_MGM_GROUP_ENUM_H

#include "rtm/mgm/client.h"

struct group_enum {
    struct slot slot;
    struct link in_client;
    struct flow *flows;
    uint32_t count;
    uint32_t delivered;
};

/* Without sources it has each group once. NULL if memory ran out. */
struct group_enum *group_enum_start(struct client *client, bool with_sources);
void group_enum_end(struct group_enum *group_enum);
void group_enums_end_all(struct client *client);

#endif
