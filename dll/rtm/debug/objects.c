#include "rtm/debug/objects.h"

#include <inttypes.h>

#include "core/table/references.h"
#include "rtm/debug/trace.h"

static const struct {
    const char *article;
    const char *name;
    const char *end; /* how a handle of this kind stops being valid */
} kinds[KIND_FIRST_PART] = {
    [KIND_ENTITY] = {"an", "entity", "already deregistered"},
    [KIND_DEST] = {"a", "destination", "already released"},
    [KIND_ROUTE] = {"a", "route", "already deleted and released"},
    [KIND_HOP] = {"a", "next hop", "already deleted and released"},
    [KIND_CURSOR] = {"an", "enumeration", "already deleted"},
    [KIND_ROUTE_LIST] = {"a", "route list", "already deleted"},
    [KIND_SUBSCRIPTION] = {"a", "subscription", "already deregistered"},
};

const char *debug_kind_name(enum object_kind kind)
{
    return kinds[kind].name;
}

struct debug_word debug_table(const struct table_name *name)
{
    return debug_word("the IPv%d table of instance %u", name->address_size == IPV4_BYTES ? 4 : 6,
                      name->instance);
}

struct debug_word debug_entity_id(uint64_t id)
{
    const RTM_ENTITY_ID parts = {.EntityId = id};

    return debug_word("%u:%u", (uint32_t)parts.EntityProtocolId, (uint32_t)parts.EntityInstanceId);
}

struct debug_word debug_entity(object_id entity)
{
    return debug_entity_id(entity_at(entity)->key.id);
}

struct debug_word debug_dest(const struct table *table, const struct dest *dest)
{
    struct trie_prefix prefix;

    dest_prefix(table, dest, &prefix);
    return debug_prefix(prefix.bytes, table->name.address_size, prefix.length);
}

struct debug_word debug_hop(const struct hop *hop)
{
    const struct address_record *address = &hop->key.address;
    const uint32_t size = family_address_size(address->family);

    return debug_word("%s if %u", debug_address(address->bytes, size).chars,
                      hop->key.interface_index);
}

const struct debug_name debug_view_names[] = {{RTM_VIEW_MASK_ANY, "ANY"},
                                              {RTM_VIEW_MASK_UCAST, "UCAST"},
                                              {RTM_VIEW_MASK_MCAST, "MCAST"},
                                              {RTM_VIEW_MASK_ALL, "ALL"},
                                              {0, NULL}};

struct debug_word debug_views(uint32_t views)
{
    return debug_flags(views, debug_view_names + 1);
}

struct debug_word debug_family(uint32_t family)
{
    static const struct debug_name names[] = {
        {AF_INET, "AF_INET"}, {AF_INET6, "AF_INET6"}, {0, NULL}};

    return debug_choice(family, names);
}

struct debug_word debug_net_address(const RTM_NET_ADDRESS *address)
{
    const uint32_t size = family_address_size(address->AddressFamily);

    if (size == 0)
        return debug_word("{family %u}/%u", address->AddressFamily, address->NumBits);
    return debug_prefix(address->AddrBits, size, address->NumBits);
}

struct debug_word debug_lock_target(const struct table *table, struct lock_target target)
{
    if (target.hop)
        return debug_word("next hop %s", debug_hop(target.hop).chars);
    return debug_word("destination %s", debug_dest(table, target.dest).chars);
}

void debug_add_route(struct debug_text *text, const struct route *route)
{
    struct route_value value;

    route_load(route, &value);
    for (uint32_t i = 0; i < value.hop_count; i++)
        debug_add(text, "via %s ", debug_hop(hop_at(value.hops[i])).chars);
    debug_add(text, "metric %u preference %u views %s entity %s", value.metric, value.preference,
              debug_views(value.views).chars, debug_entity(route->owner).chars);
}

/* The kind of object that a value can ever have named; KIND_FIRST_PART if none. */
static enum object_kind kind_named(object_handle handle)
{
    const struct slab *slab = slab_of(handle);
    const uint64_t epoch = (uint64_t)handle >> 32;

    if (!slab || slab->kind > KIND_SUBSCRIPTION ||
        (sizeof handle > sizeof(object_id) && epoch / EPOCH_IN_USE != 1))
        return KIND_FIRST_PART;
    if (handle & ID_TWIN)
        return slab->kind == KIND_DEST ? KIND_ROUTE : KIND_FIRST_PART;
    return slab->kind;
}

static struct debug_word identity(const struct table *table, enum object_kind kind,
                                  const void *object)
{
    switch (kind) {
    case KIND_ENTITY:
        return debug_word(" %s", debug_entity(((const struct entity *)object)->slot.id).chars);
    case KIND_DEST:
        return debug_word(" %s", debug_dest(table, object).chars);
    case KIND_ROUTE:
        return debug_word(" %s", debug_dest(table, route_dest(object)).chars);
    case KIND_HOP:
        return debug_word(" %s", debug_hop(object).chars);
    default:
        return (struct debug_word){""};
    }
}

struct debug_word debug_handle(const struct table *table, object_handle handle)
{
    const enum object_kind kind = kind_named(handle);

    if (kind == KIND_FIRST_PART)
        return handle ? debug_word("0x%" PRIxPTR, handle) : debug_word("NULL");

    const void *object = table ? object_resolve(table, kind, handle) : NULL;

    return debug_word("0x%" PRIxPTR "<%s%s>", handle, kinds[kind].name,
                      object ? identity(table, kind, object).chars : "");
}

static const char *guess_at_rubbish(object_handle value)
{
    object_handle pointed_at;

    if (sizeof value > sizeof(object_id) && slab_of(value) &&
        (value == (object_id)value || (intptr_t)value == (int32_t)value))
        return ": it looks like one that was cut to 32 bits";
    if (os_peek(&pointed_at, value, sizeof pointed_at) && kind_named(pointed_at) != KIND_FIRST_PART)
        return ", but the address of one";
    return "";
}

const char *debug_handle_fault(const struct table *table, enum object_kind kind,
                               object_handle handle)
{
    const enum object_kind actual = kind_named(handle);
    const struct debug_word shown = debug_handle(table, handle);

    if (!handle)
        return debug_phrase("is NULL");
    if (actual == KIND_FIRST_PART)
        return debug_phrase("%s is not a handle%s", shown.chars, guess_at_rubbish(handle));
    if (kind == KIND_COUNTED && actual > KIND_HOP)
        return debug_phrase("%s is %s %s, which has no references", shown.chars,
                            kinds[actual].article, kinds[actual].name);
    if (kind != KIND_COUNTED && kind != actual)
        return debug_phrase("%s is %s %s, not %s %s", shown.chars, kinds[actual].article,
                            kinds[actual].name, kinds[kind].article, kinds[kind].name);

    const struct slab *slab = slab_of(handle);
    const struct table *home = CONST_CONTAINER_OF(slab - slab->kind, struct table, slabs);
    struct table_name name;

    /* A second table's lock cannot be taken here, so its name is only glanced at. */
    if (table && home != table && home->state == TABLE_OPEN &&
        os_peek(&name, (uintptr_t)&home->name, sizeof name))
        return debug_phrase("%s belongs to %s, not to %s", shown.chars, debug_table(&name).chars,
                            debug_table(&table->name).chars);
    if (!table && os_process_is_exiting())
        return debug_phrase("%s is of a table that a thread had locked when the exit killed it",
                            shown.chars);
    if (table && home != table)
        return debug_phrase("%s belongs to a table that has ended", shown.chars);
    return debug_phrase("%s was %s", shown.chars, kinds[actual].end);
}

const char *debug_foreign_handle(const struct table *table, object_handle handle, object_id owner,
                                 const struct entity *caller)
{
    return debug_phrase("%s belongs to another entity, %s, not to the caller, %s",
                        debug_handle(table, handle).chars, debug_entity(owner).chars,
                        debug_entity(caller->slot.id).chars);
}

const char *debug_handle_phrase(const struct table *table, object_handle handle)
{
    return debug_phrase("%s", debug_handle(table, handle).chars);
}

const char *debug_views_phrase(uint32_t views)
{
    return debug_phrase("%s", debug_views(views).chars);
}
