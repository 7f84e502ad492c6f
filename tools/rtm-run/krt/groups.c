/* Keeps the plans, and decides which of them an event concerns. */
#include "rtm-run/krt/groups.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Each may cost a question to the kernel. */
    REFRESHED_PER_CALL = 128
};

void plans_init(struct plans *plans, struct rib *rib, const struct links *links,
                struct mnl_socket *socket)
{
    *plans = (struct plans){.rib = rib, .links = links, .socket = socket};
    TAILQ_INIT(&plans->repairs);
}

static void unlist(struct plans *plans, struct plan *plan)
{
    if (plan->is_listed)
        TAILQ_REMOVE(&plans->repairs, plan, in_repairs);
    plan->is_listed = false;
}

static void list_last(struct plans *plans, struct plan *plan)
{
    unlist(plans, plan);
    TAILQ_INSERT_TAIL(&plans->repairs, plan, in_repairs);
    plan->is_listed = true;
}

static void mark(struct plans *plans, struct plan *plan, bool doubt)
{
    plan->outdated = true;
    plan->doubt_due |= doubt;
    if (!plan->is_listed)
        list_last(plans, plan);
}

/* For 0: whether it has a gateway whose link the kernel has chosen, and we could not tell. */
static bool uses_link(const struct plan *plan, uint32_t index)
{
    for (uint32_t i = 0; i < plan->wanted->path_count; i++) {
        if (plan->links[i] == index && (index != 0 || nexthop_has_gateway(&plan->wanted->paths[i])))
            return true;
    }
    return false;
}

void plans_note_link(struct plans *plans, const struct link_change *change)
{
    struct plan *plan;

    LIST_FOREACH (plan, &plans->all, in_all) {
        const bool lost = change->lost[plan->family];

        if (change->changed[plan->family] && uses_link(plan, change->index))
            mark(plans, plan, lost);
        else if (lost && uses_link(plan, 0))
            mark(plans, plan, true);
        /* The route in their way may have gone with the link or the address, and without a word. */
        else if (plan->has_conflicts &&
                 (lost || change->removes_address || change->removes_objects))
            mark(plans, plan, false);
    }
}

void plans_note_subnet(struct plans *plans, const struct prefix *prefix, uint32_t link)
{
    if (plans->subnet_count < MAX_NOTED_SUBNETS)
        plans->subnets[plans->subnet_count] = (struct subnet){*prefix, link};
    plans->subnet_count += plans->subnet_count <= MAX_NOTED_SUBNETS;
}

static bool is_near_subnets(const struct plans *plans, const struct nexthop *path)
{
    const struct prefix gateway = path->gateway;

    if (plans->subnet_count > MAX_NOTED_SUBNETS)
        return true;
    for (uint32_t i = 0; i < plans->subnet_count; i++) {
        if ((path->interface_index == 0 || path->interface_index == plans->subnets[i].link) &&
            prefix_covers(&plans->subnets[i].prefix, &gateway))
            return true;
    }
    return false;
}

static bool table_may_choose_link(const struct plans *plans, const struct plan *plan, uint32_t path)
{
    const struct prefix gateway = plan->wanted->paths[path].gateway;

    return plan->sent && plan->sent->unpinned && links_table_may_cover(plans->links, &gateway);
}

void plans_take_subnets(struct plans *plans)
{
    struct plan *plan;

    if (plans->subnet_count == 0)
        return;
    LIST_FOREACH (plan, &plans->all, in_all) {
        for (uint32_t i = 0; i < plan->wanted->path_count; i++) {
            const struct nexthop *path = &plan->wanted->paths[i];

            if (nexthop_has_gateway(path) && (path->interface_index == 0 || plan->has_refusals) &&
                is_near_subnets(plans, path))
                mark(plans, plan, plan->links[i] == 0 || table_may_choose_link(plans, plan, i));
        }
    }
    plans->subnet_count = 0;
}

void plans_note_all(struct plans *plans, enum family family, bool doubt)
{
    struct plan *plan;

    LIST_FOREACH (plan, &plans->all, in_all) {
        if (plan->family == family)
            mark(plans, plan, doubt);
    }
}

static void refresh(const struct plans *plans, struct plan *plan)
{
    struct resolution resolution;
    struct action *before = plan->sent;

    if (!plan->outdated)
        return;
    paths_resolve(plans->links, plans->socket, plan->family, plan->wanted, &resolution);
    memcpy(plan->links, resolution.links, sizeof plan->links);
    memcpy(plan->places, resolution.places, sizeof plan->places);
    plan->sent = resolution.action.type != ROUTE_UNICAST || resolution.action.path_count > 0
                     ? action_intern(&resolution.action)
                     : NULL;
    if (plan->sent != before || plan->doubt_due || plan->has_refusals) {
        plan->round++;
        plan->behind_count = plan->entry_count;
        plan->has_refusals = false;
        plan->has_conflicts = false;
    }
    if (plan->doubt_due)
        plan->doubted_round = plan->round;
    plan->outdated = false;
    plan->doubt_due = false;
    action_release(before);
}

static struct plan *plan_for(struct plans *plans, enum family family, struct action *wanted)
{
    struct plan *plan = wanted->plans[family];

    if (!plan) {
        plan = allocate(sizeof *plan);
        *plan = (struct plan){.wanted = action_keep(wanted), .family = family, .outdated = true};
        TAILQ_INIT(&plan->entries);
        LIST_INSERT_HEAD(&plans->all, plan, in_all);
        wanted->plans[family] = plan;
    }
    refresh(plans, plan);
    return plan;
}

static void destroy(struct plans *plans, struct plan *plan)
{
    unlist(plans, plan);
    LIST_REMOVE(plan, in_all);
    plan->wanted->plans[plan->family] = NULL;
    action_release(plan->wanted);
    action_release(plan->sent);
    free(plan);
}

static void leave(struct plans *plans, struct plan *plan, struct entry *entry)
{
    refresh(plans, plan);
    if (entry->round != plan->round) {
        plan->behind_count--;
        rib_forget_refusals(plans->rib, entry);
        entry->in_doubt |= entry->round < plan->doubted_round;
    }
    TAILQ_REMOVE(&plan->entries, entry, in_plan);
    plan->entry_count--;
}

void plans_assign(struct plans *plans, struct entry *entry)
{
    struct plan *before = entry->plan;

    if (before)
        leave(plans, before, entry);
    entry->plan =
        entry->candidates ? plan_for(plans, entry->prefix.family, entry->candidates->action) : NULL;
    if (entry->plan) {
        entry->round = entry->plan->round;
        entry->plan->entry_count++;
        TAILQ_INSERT_TAIL(&entry->plan->entries, entry, in_plan);
    }
    if (before && before->entry_count == 0)
        destroy(plans, before);
}

struct entry *plans_next_behind(struct plans *plans)
{
    for (uint32_t count = 0; count < REFRESHED_PER_CALL && !TAILQ_EMPTY(&plans->repairs); count++) {
        struct plan *plan = TAILQ_FIRST(&plans->repairs);

        refresh(plans, plan);
        if (plan->behind_count > 0) {
            list_last(plans, plan);
            return TAILQ_FIRST(&plan->entries);
        }
        unlist(plans, plan);
    }
    return NULL;
}

uint32_t plans_count_behind(const struct plans *plans)
{
    const struct plan *plan;
    uint32_t count = 0;

    TAILQ_FOREACH (plan, &plans->repairs, in_repairs)
        count += plan->behind_count;
    return count;
}
