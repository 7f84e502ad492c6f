#include "rtm-run/iphelper/defaults.h"

static bool may_hide(struct table *table, const struct helper_route *route)
{
    const struct policy_verdict verdict = policy_judge(&table->kernel->policy, &route->prefix);
    const char *reason;

    if (view_may_hide_defaults(table->kernel, &reason) && verdict.diverted.cause == NOT_OVERRULED &&
        verdict.suppressed.cause != NOT_OVERRULED)
        reason = "its halves would escape a policy rule with suppress_prefixlength";
    if (reason)
        table_refuse(table, "take out of use", route, reason);
    return reason == NULL;
}

enum helper_status defaults_delete(struct table *table, const struct helper_route *route,
                                   uint32_t slot)
{
    struct link *link = links_find(&table->kernel->links, route->nexthop.interface_index);
    struct ledger_entry entry = {.frame = ledger_frame(HELPER_DELETE_ROUTE, HELPER_ROUTE)};

    if (!link)
        return HELPER_NO_INTERFACE;
    if (!may_hide(table, route))
        return HELPER_NOT_ALLOWED;

    struct deleted_default *deleted =
        ARRAY_ADD(&interface_of(link)->families[route->prefix.family].deleted);

    *deleted = (struct deleted_default){route->nexthop, slot};
    entry.route = *route;
    ledger_write(&table->ledger, &deleted->slot, entry);
    contests_note_defaults(&table->contests, route->prefix.family);
    table_tell_of_key(table, route, HELPER_DELETED);
    return HELPER_DONE;
}

static struct walk walk_defaults(const struct table *table, enum family family)
{
    return walk_open(table->kernel,
                     rib_find(table->kernel->rib, &(struct prefix){.family = (uint8_t)family}));
}

/* Finds the link's next default row of the machine's, whether that is in use or not. */
static bool next_on_link(struct walk *walk, const struct link *link, struct helper_route *route)
{
    do {
        while (walk->nexthops && walk_next_path(walk)) {
            *route = walk_describe(walk);
            if (route->nexthop.interface_index == link->index)
                return true;
        }
    } while (walk_next_route(walk));
    return false;
}

bool defaults_may_be_ignored(struct table *table, const struct link *link, enum family family)
{
    struct walk walk = walk_defaults(table, family);
    struct helper_route route;

    return !next_on_link(&walk, link, &route) || may_hide(table, &route);
}

void defaults_follow_link(struct table *table, const struct link *link, enum family family)
{
    struct helper_route route;

    link->interface->families[family].has_ignored_default = false;
    contests_note_defaults(&table->contests, family);
    for (struct walk walk = walk_defaults(table, family); next_on_link(&walk, link, &route);)
        table_tell_of_key(table, &route, HELPER_ADDED);
}

void defaults_forget_link(struct table *table, const struct link *link)
{
    for (enum family family = 0; link->interface && family < FAMILY_COUNT; family++) {
        struct interface_family *kept = &link->interface->families[family];

        if (kept->deleted.count > 0 || kept->ignores_defaults)
            contests_note_defaults(&table->contests, family);
        if (kept->deleted.count > 0 || kept->has_ignored_default)
            say("%s has gone, so a default route over a new link of that name will be in use",
                link->name);
        for (size_t i = 0; i < kept->deleted.count; i++)
            ledger_erase(&table->ledger, &kept->deleted.at[i].slot);
        ARRAY_CLEAR(&kept->deleted);
    }
}
