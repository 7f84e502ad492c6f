/* Keeps the groups, and decides which of them an event concerns. */
#include "rtm-run/krt/groups.h"

#include <linux/rtnetlink.h>
#include <stdlib.h>

enum {
    /* Resolving a group may cost a lookup in the kernel. */
    REFRESHED_PER_CALL = 128
};

void groups_init(struct groups *groups, struct rib *rib, const struct links *links,
                 struct mnl_socket *socket)
{
    *groups = (struct groups){.rib = rib, .resolver = {.links = links, .socket = socket}};
    TAILQ_INIT(&groups->repairs);
}

static void unlist(struct groups *groups, struct nexthop_group *group)
{
    if (group->is_listed)
        TAILQ_REMOVE(&groups->repairs, group, in_repairs);
    group->is_listed = false;
}

static void list_last(struct groups *groups, struct nexthop_group *group)
{
    unlist(groups, group);
    TAILQ_INSERT_TAIL(&groups->repairs, group, in_repairs);
    group->is_listed = true;
}

static void mark(struct groups *groups, struct nexthop_group *group, bool doubt)
{
    group->outdated = true;
    group->doubt_due |= doubt;
    if (!group->is_listed)
        list_last(groups, group);
}

/* The index 0 asks whether the group has a gateway whose link is not known. */
static bool uses_link(const struct nexthop_group *group, uint32_t index)
{
    for (uint32_t i = 0; i < group->wanted->count; i++) {
        if (group->links[i] == index && (index != 0 || nexthop_has_gateway(&group->wanted->at[i])))
            return true;
    }
    return false;
}

static void note_any_link(struct groups *groups)
{
    groups->detours_are_due |= groups->has_detours;
    if (groups->link_follower)
        task_wake(groups->link_follower);
}

void groups_note_link(struct groups *groups, const struct link_change *change)
{
    struct nexthop_group *group;

    note_any_link(groups);
    LIST_FOREACH (group, &groups->all, in_all) {
        const bool lost = change->lost[group->family];

        if (change->changed[group->family] && uses_link(group, change->index))
            mark(groups, group, lost);
        else if (lost && uses_link(group, 0))
            mark(groups, group, true);
        /* The foreign route that was in the way may have gone too, and no event would say so. */
        else if (group->has_conflicts &&
                 (lost || change->removes_address || change->removes_objects))
            mark(groups, group, false);
    }
}

void groups_note_table_subnet(struct groups *groups, const struct prefix *prefix)
{
    struct subnets *in_table = &groups->resolver.in_table;

    if (groups->rib->options->table != RT_TABLE_MAIN && !subnets_cover(in_table, prefix, 0))
        subnets_add(in_table, prefix, 0);
}

/* Whether the kernel may choose another link for the next hop than the resolver expects. */
static bool link_is_unknown(const struct groups *groups, const struct nexthop_group *group,
                            uint32_t place)
{
    return group->links[place] == 0 ||
           (group->sent && group->sent->unpinned &&
            subnets_cover(&groups->resolver.in_table, &group->wanted->at[place].gateway, 0));
}

/* A gateway on a named link needs no subnet, unless the kernel has refused it. */
static bool follows_subnets(const struct nexthop_group *group, uint32_t place)
{
    const struct nexthop *hop = &group->wanted->at[place];

    return nexthop_has_gateway(hop) && (hop->interface_index == 0 || group->has_refusals);
}

static void set_refusals(struct groups *groups, struct nexthop_group *group, bool has_refusals)
{
    if (group->is_follower)
        LIST_REMOVE(group, in_followers);
    group->has_refusals = has_refusals;
    group->is_follower = false;
    for (uint32_t i = 0; i < group->wanted->count; i++)
        group->is_follower |= follows_subnets(group, i);
    if (group->is_follower)
        LIST_INSERT_HEAD(&groups->followers, group, in_followers);
}

void groups_note_refusal(struct groups *groups, struct nexthop_group *group)
{
    set_refusals(groups, group, true);
}

void groups_take_subnets(struct groups *groups)
{
    struct nexthop_group *group;

    if (groups->changed.count == 0)
        return;
    groups->detours_are_due |= groups->detours_await_subnet;
    LIST_FOREACH (group, &groups->followers, in_followers) {
        for (uint32_t i = 0; i < group->wanted->count; i++) {
            const struct nexthop *hop = &group->wanted->at[i];

            if (follows_subnets(group, i) &&
                subnets_cover(&groups->changed, &hop->gateway, hop->interface_index))
                mark(groups, group, link_is_unknown(groups, group, i));
        }
    }
    groups->changed.count = 0;
}

void groups_note_all(struct groups *groups, enum family family, bool doubt)
{
    struct nexthop_group *group;

    note_any_link(groups);
    LIST_FOREACH (group, &groups->all, in_all) {
        if (group->family == family)
            mark(groups, group, doubt);
    }
}

static void refresh(struct groups *groups, struct nexthop_group *group)
{
    struct nexthops *before = group->sent;

    if (!group->outdated)
        return;
    group->sent = resolve_nexthops(&groups->resolver, group->family, group->wanted, group->links,
                                   group->places);

    const enum health health_before = group->health;

    group->health = resolve_health(&groups->resolver, group->family, group->wanted);
    if (group->sent != before || group->health != health_before || group->doubt_due ||
        group->has_refusals) {
        group->round++;
        group->behind_count = group->dest_count;
        set_refusals(groups, group, false);
        group->has_conflicts = false;
    }
    if (group->doubt_due)
        group->doubted_round = group->round;
    group->outdated = false;
    group->doubt_due = false;
    nexthops_release(before);
}

static struct nexthop_group *group_for(struct groups *groups, enum family family,
                                       struct nexthops *wanted)
{
    struct nexthop_group *group = wanted->groups[family];

    if (!group) {
        group = allocate(sizeof *group);
        *group = (struct nexthop_group){
            .wanted = nexthops_keep(wanted), .family = family, .outdated = true};
        TAILQ_INIT(&group->dests);
        LIST_INSERT_HEAD(&groups->all, group, in_all);
        set_refusals(groups, group, false);
        wanted->groups[family] = group;
    }
    refresh(groups, group);
    return group;
}

static void destroy(struct groups *groups, struct nexthop_group *group)
{
    unlist(groups, group);
    LIST_REMOVE(group, in_all);
    if (group->is_follower)
        LIST_REMOVE(group, in_followers);
    group->wanted->groups[group->family] = NULL;
    nexthops_release(group->wanted);
    nexthops_release(group->sent);
    free(group);
}

static void leave(struct groups *groups, struct nexthop_group *group, struct dest *dest)
{
    refresh(groups, group);
    if (dest->round != group->round) {
        group->behind_count--;
        rib_forget_refusals(groups->rib, dest);
        if (dest->round < group->doubted_round)
            dest_doubt(dest, DOUBT_LOST);
    }
    TAILQ_REMOVE(&group->dests, dest, in_group);
    group->dest_count--;
}

void groups_assign(struct groups *groups, struct dest *dest)
{
    struct nexthop_group *before = dest->group;

    if (before)
        leave(groups, before, dest);
    dest->group =
        dest->routes ? group_for(groups, dest->prefix.family, dest->routes->nexthops) : NULL;
    if (dest->group) {
        dest->round = dest->group->round;
        dest->group->dest_count++;
        TAILQ_INSERT_TAIL(&dest->group->dests, dest, in_group);
    }
    if (before && before->dest_count == 0)
        destroy(groups, before);
}

struct dest *groups_next_behind(struct groups *groups)
{
    for (uint32_t count = 0; count < REFRESHED_PER_CALL && !TAILQ_EMPTY(&groups->repairs);
         count++) {
        struct nexthop_group *group = TAILQ_FIRST(&groups->repairs);

        refresh(groups, group);
        if (group->behind_count > 0) {
            list_last(groups, group);
            return TAILQ_FIRST(&group->dests);
        }
        unlist(groups, group);
    }
    return NULL;
}

uint32_t groups_count_behind(const struct groups *groups)
{
    const struct nexthop_group *group;
    uint32_t count = 0;

    TAILQ_FOREACH (group, &groups->repairs, in_repairs)
        count += group->behind_count;
    return count;
}
