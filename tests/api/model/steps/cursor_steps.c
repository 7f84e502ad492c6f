/* Making and deleting enumerations. */
#include "api/model/steps.h"

enum {
    MOST_CURSORS = 8,
    RANGE_FLAGS = RTM_ENUM_NEXT | RTM_ENUM_RANGE,
};

static struct cursor any_cursor(enum cursor_type type)
{
    const struct question question = any_question();
    struct cursor plan = {.type = type, .views = question.views, .protocol = question.protocol};

    plan.is.owner = (struct entity *)question.caller;
    plan.is.tag = roll();
    plan.flags = one_in(40) ? RANGE_FLAGS : below(3);
    plan.start = any_prefix();
    if (one_in(2) && is_table_prefix(&plan.start))
        plan.start.NumBits = (USHORT)below(plan.start.NumBits + 1);
    return plan;
}

static DWORD judge_range(const struct cursor *plan)
{
    const RTM_ENUM_FLAGS range = plan->flags & RANGE_FLAGS;

    if (plan->only_dest || range == RTM_ENUM_START)
        return NO_ERROR;
    if (range == RANGE_FLAGS || (plan->type != OVER_HOPS && !is_table_prefix(&plan->start)))
        return ERROR_INVALID_PARAMETER;
    return NO_ERROR;
}

/* With bad views and a bad range either might be reported, so the plan keeps one fault at most. */
static DWORD judge_plan(struct cursor *plan)
{
    if (are_known_views(plan->views))
        return judge_range(plan);
    plan->flags &= ~RANGE_FLAGS;
    return ERROR_NOT_SUPPORTED;
}

static RTM_NET_ADDRESS *start_of(struct cursor *plan)
{
    return plan->flags & RANGE_FLAGS ? &plan->start : NULL;
}

static const char *plan_text(struct cursor *plan)
{
    return text("%s, views %#x, flags %#x, from %s", name_of(plan->is.owner), plan->views,
                plan->flags, address_text(start_of(plan)));
}

static void adopt(const struct cursor *plan)
{
    struct object *object = object_new(CURSOR, plan->is.owner, plan->is.handle, plan->is.tag);
    const struct object header = *object;
    struct cursor *cursor = (struct cursor *)object;

    *cursor = *plan;
    cursor->is = header;
    if (!cursor->only_dest && start_of(cursor))
        cursor->start = masked(&plan->start, plan->start.NumBits);
    else
        cursor->flags &= ~RANGE_FLAGS;
}

void step_open_dest_cursor(void)
{
    struct cursor plan = any_cursor(OVER_DESTS);
    const DWORD result = judge_plan(&plan);

    if (model.counts[CURSOR] == MOST_CURSORS)
        return;
    plan.flags |= one_in(3) ? RTM_ENUM_OWN_DESTS : 0;
    SAY("RtmCreateDestEnum(%s, protocol %d)", plan_text(&plan), (int)plan.protocol);
    if (GIVES(result, RtmCreateDestEnum(handle_of(plan.is.owner), plan.views, plan.flags,
                                        start_of(&plan), plan.protocol, &plan.is.handle)))
        adopt(&plan);
}

void step_open_route_cursor(void)
{
    struct cursor plan = any_cursor(OVER_ROUTES);
    HANDLE caller = handle_of(plan.is.owner);
    union route_record record = {0};

    if (model.counts[CURSOR] == MOST_CURSORS)
        return;
    plan.only_dest = one_in(4) ? any_dest() : NULL;
    plan.flags |= one_in(4) ? RTM_ENUM_OWN_ROUTES : 0;
    if (one_in(2))
        plan.criteria = any_criteria(plan.is.owner, any_route(NULL), &record);

    const DWORD result = judge_plan(&plan);
    const bool with_record = plan.criteria.flags & ~RTM_MATCH_INTERFACE;

    SAY("RtmCreateRouteEnum(%s, of %s, %s)", plan_text(&plan), name_of(plan.only_dest),
        criteria_text(&plan.criteria));
    if (!GIVES(result, RtmCreateRouteEnum(caller, handle_of(plan.only_dest), plan.views, plan.flags,
                                          start_of(&plan), plan.criteria.flags,
                                          with_record ? &record.info : NULL,
                                          plan.criteria.interface, &plan.is.handle)))
        return;
    adopt(&plan);
    /* Whether an enumeration keeps its destination is not documented, so a reference does. */
    if (plan.only_dest) {
        SUCCEEDS(RtmReferenceHandles(caller, 1, &plan.only_dest->is.handle));
        plan.only_dest->is.references++;
        plan.only_dest->cursors++;
    }
}

void step_open_hop_cursor(void)
{
    struct cursor plan = any_cursor(OVER_HOPS);

    if (model.counts[CURSOR] == MOST_CURSORS)
        return;
    plan.start = any_hop_address();
    if (one_in(2))
        plan.start.NumBits = (USHORT)below(16);
    SAY("RtmCreateNextHopEnum(%s)", plan_text(&plan));
    if (GIVES(judge_range(&plan), RtmCreateNextHopEnum(handle_of(plan.is.owner), plan.flags,
                                                       start_of(&plan), &plan.is.handle)))
        adopt(&plan);
}

void step_open_list_cursor(void)
{
    const struct object *list = any_live(LIST, NULL);

    if (!list || model.counts[CURSOR] == MOST_CURSORS)
        return;

    struct cursor plan = {.is.owner = caller_for(list), .type = OVER_LIST, .list = list->handle};

    plan.is.tag = roll();
    SAY("RtmCreateRouteListEnum(%s, %s)", name_of(plan.is.owner), list->name);
    if (GIVES(plan.is.owner == list->owner ? NO_ERROR : ERROR_INVALID_HANDLE,
              RtmCreateRouteListEnum(handle_of(plan.is.owner), list->handle, &plan.is.handle)))
        adopt(&plan);
}

void cursor_ended(struct cursor *cursor)
{
    cursor->is.live = false;
    if (cursor->only_dest) {
        cursor->only_dest->cursors--;
        release(witness(), &cursor->only_dest->is);
    }
}

void step_close_cursor(void)
{
    struct cursor *cursor = (struct cursor *)any_live(CURSOR, NULL);

    if (!cursor)
        return;

    const struct entity *caller = caller_for(&cursor->is);

    SAY("RtmDeleteEnumHandle(%s, %s)", caller->is.name, cursor->is.name);
    if (GIVES(caller == cursor->is.owner ? NO_ERROR : ERROR_INVALID_HANDLE,
              RtmDeleteEnumHandle(caller->is.handle, cursor->is.handle)))
        cursor_ended(cursor);
}
