#include "rtm/mgm/group_enum.h"

#include "rtm/mgm/membership.h"

/* Counts the flows, and copies them if there is somewhere to. */
static uint32_t gather(bool with_sources, struct flow *flows)
{
    const struct membership *membership = membership_first((struct flow){0});
    uint32_t count = 0;

    for (; membership; count++) {
        struct flow flow = membership->key.flow;

        if (flows)
            flows[count] = (struct flow){with_sources ? flow.source : 0, flow.group};
        if (!with_sources)
            flow.source = UINT32_MAX;
        membership = membership_of_next_flow(flow);
    }
    return count;
}

struct group_enum *group_enum_start(struct client *client, bool with_sources)
{
    struct group_enum *group_enum = slab_alloc(&mgm_slabs[SLAB_GROUP_ENUMS], sizeof *group_enum);

    if (!group_enum)
        return NULL;
    list_append(&client->group_enums, &group_enum->in_client);
    group_enum->count = gather(with_sources, NULL);
    if (group_enum->count == 0)
        return group_enum;
    group_enum->flows = os_alloc(group_enum->count * sizeof *group_enum->flows);
    if (!group_enum->flows) {
        group_enum_end(group_enum);
        return NULL;
    }
    gather(with_sources, group_enum->flows);
    return group_enum;
}

void group_enum_end(struct group_enum *group_enum)
{
    os_free(group_enum->flows);
    list_remove(&group_enum->in_client);
    slab_free(&mgm_slabs[SLAB_GROUP_ENUMS], &group_enum->slot);
}

void group_enums_end_all(struct client *client)
{
    while (!list_is_empty(&client->group_enums))
        group_enum_end(CONTAINER_OF(client->group_enums.next, struct group_enum, in_client));
}
