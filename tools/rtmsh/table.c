/* Registers with rtm.dll: once for each family to read, and once for each protocol that writes. */
#include "table.h"

#include <rtmimport.h>
#include <string.h>

/* The table only needs ids to differ. A protocol's is its place in the list, counted from here. */
enum {
    OBSERVER_ID = 1,
    FIRST_PROTOCOL_ID = 3, /* 2 is PROTO_IP_LOCAL, whose routes are never forwarded */
};

/* A route's private pointer holds a set of attributes, N, by pointing at element N of this. */
static char zero_sets[ATTRIBUTE_PROTOCOL];

void note_given_zeros(RTM_ROUTE_INFO *info, const struct route *route)
{
    const uint32_t zeros =
        (route->last_path == 0 && route->paths[0].interface_index == 0 ? ATTRIBUTE_INTERFACE : 0U) |
        (route->metric == 0 ? ATTRIBUTE_METRIC : 0U) |
        (route->preference == 0 ? ATTRIBUTE_PREFERENCE : 0U);
    const uint32_t set = zeros & route->given;

    info->EntitySpecificInfo = set ? &zero_sets[set] : NULL;
}

uint32_t given_zeros(const RTM_ROUTE_INFO *info)
{
    const char *element = info->EntitySpecificInfo;
    return element ? (uint32_t)(element - zero_sets) : 0;
}

static bool register_entity(struct table *table, enum family family, ULONG id,
                            RTM_EVENT_CALLBACK callback, RTM_ENTITY_HANDLE *entity,
                            struct problem *problem)
{
    RTM_ENTITY_INFO info = {.AddressFamily = address_family(family)};
    RTM_REGN_PROFILE profile;

    info.EntityId.EntityProtocolId = id;
    if (!succeeded(RtmRegisterEntity(&info, NULL, callback, FALSE, &profile, entity),
                   "RtmRegisterEntity", problem))
        return false;
    if (profile.MaxHandlesInEnum < table->batch_size)
        table->batch_size = profile.MaxHandlesInEnum;
    return true;
}

bool table_open(struct table *table, RTM_EVENT_CALLBACK observer_callback, struct problem *problem)
{
    *table = (struct table){.batch_size = MAX_BATCH};
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (!register_entity(table, family, OBSERVER_ID, observer_callback,
                             &table->observer[family], problem))
            return false;
    }
    return true;
}

static void deregister(const RTM_ENTITY_HANDLE entities[FAMILY_COUNT])
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (entities[family])
            RtmDeregisterEntity(entities[family]);
    }
}

void table_forget_protocols(struct table *table, size_t count)
{
    while (table->protocol_count > count)
        deregister(table->protocols[--table->protocol_count].entity);
}

void table_close(struct table *table)
{
    table_forget_protocols(table, 0);
    deregister(table->observer);
}

bool table_owner(struct table *table, const struct route *route, RTM_ENTITY_HANDLE *owner,
                 struct problem *problem)
{
    const enum family family = route->prefix.family;
    size_t i = 0;

    while (i < table->protocol_count &&
           strcmp(table->protocols[i].name.text, route->protocol.text) != 0)
        i++;
    if (i == MAX_PROTOCOLS)
        return fail(problem, "too many protocols: the most is %d", MAX_PROTOCOLS);
    if (i == table->protocol_count)
        table->protocols[table->protocol_count++] = (struct protocol){.name = route->protocol};

    RTM_ENTITY_HANDLE *entity = &table->protocols[i].entity[family];
    if (!*entity &&
        !register_entity(table, family, (ULONG)(FIRST_PROTOCOL_ID + i), NULL, entity, problem))
        return false;
    *owner = *entity;
    return true;
}

bool table_read_owner(const struct table *table, RTM_ENTITY_HANDLE owner, struct table_entry *entry,
                      struct problem *problem)
{
    static const struct protocol_name imported = {"imported"};
    RTM_ENTITY_HANDLE observer = table->observer[entry->route.prefix.family];
    RTM_ENTITY_INFO info;

    if (!succeeded(RtmGetEntityInfo(observer, owner, &info), "RtmGetEntityInfo", problem))
        return false;

    const ULONG index = info.EntityId.EntityProtocolId - FIRST_PROTOCOL_ID;
    entry->is_imported = RTM_IS_IMPORTED(info.EntityId.EntityInstanceId);
    RtmReleaseEntityInfo(observer, &info);
    if (!entry->is_imported && index >= table->protocol_count)
        return fail(problem, "the table holds a route that rtmsh did not add");
    entry->route.protocol = entry->is_imported ? imported : table->protocols[index].name;
    return true;
}
