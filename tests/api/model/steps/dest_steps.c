/* Searches, and what else is done to a destination: hold-down, locks and opaque slots. */
#include <string.h>

#include "api/model/steps.h"

struct question any_question(void)
{
    struct question question = {.caller = any_caller()};

    question.protocol = any_protocol();
    question.views = any_views();
    return question;
}

static const char *question_text(const struct question *question)
{
    return text("protocol %d, views %#x", (int)question->protocol, question->views);
}

static bool has_live_route(const struct dest *dest, RTM_VIEW_SET views)
{
    for (uint32_t i = 0; i < dest->route_count; i++) {
        if (is_in_views(dest->routes[i], views))
            return true;
    }
    return false;
}

static struct dest *exact_match(const RTM_NET_ADDRESS *address, RTM_VIEW_SET views)
{
    struct dest *dest = dest_of(address);

    for (uint32_t view = 0; dest && view < VIEWS; view++) {
        if (dest->held[view] && (views == RTM_VIEW_MASK_ANY || (views & 1U << view)))
            return dest;
    }
    return dest && has_live_route(dest, views) ? dest : NULL;
}

static struct dest *longest_match(const RTM_NET_ADDRESS *address, uint32_t shorter_than,
                                  RTM_VIEW_SET views)
{
    struct dest *longest = NULL;

    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        struct dest *dest = dest_at(i);

        if (dest->prefix.NumBits < shorter_than && contains(&dest->prefix, address) &&
            has_live_route(dest, views) &&
            (!longest || dest->prefix.NumBits > longest->prefix.NumBits))
            longest = dest;
    }
    return longest;
}

static RTM_DEST_INFO *blank(union dest_batch *batch)
{
    memset(batch, UNWRITTEN, 2 * sizeof(union dest_record));
    return &batch->first;
}

static void check_and_release(RTM_DEST_INFO *info, const struct dest *dest,
                              const struct question *question)
{
    check_dest_info(info, dest, question, true);
    SUCCEEDS(RtmReleaseDestInfo(question->caller->is.handle, info));
}

void step_describe_dest(void)
{
    const struct question question = any_question();
    struct dest *dest = any_dest();
    union dest_batch batch;

    if (!dest)
        return;
    SAY("RtmGetDestInfo(%s, %s, %s)", name_of(question.caller), dest->is.name,
        question_text(&question));
    SUCCEEDS(RtmGetDestInfo(question.caller->is.handle, dest->is.handle, question.protocol,
                            question.views, blank(&batch)));
    check_and_release(&batch.first, dest, &question);
    dest->wants_audit = true;
}

void step_search(void)
{
    const struct question question = any_question();
    const bool exact = one_in(4);
    const bool for_host = !exact && one_in(2);
    RTM_NET_ADDRESS address = any_prefix();
    const struct dest *dest = NULL;
    DWORD result = ERROR_INVALID_PARAMETER;
    union dest_batch batch;

    if (for_host)
        address.NumBits = (USHORT)address_bits(model.family);
    if (is_table_prefix(&address)) {
        dest = exact ? exact_match(&address, question.views)
                     : longest_match(&address, address.NumBits + 1, question.views);
        result = dest ? NO_ERROR : ERROR_NOT_FOUND;
    }
    SAY("RtmGet%sDestination(%s, %s, %s)", exact ? "ExactMatch" : "MostSpecific",
        name_of(question.caller), address_text(&address), question_text(&question));

    __auto_type search = exact ? RtmGetExactMatchDestination : RtmGetMostSpecificDestination;

    GIVES(result, search(question.caller->is.handle, &address, question.protocol, question.views,
                         blank(&batch)));
    if (dest)
        check_and_release(&batch.first, dest, &question);
}

void step_walk_up(void)
{
    const struct question question = any_question();
    union dest_batch batch;

    for (const struct dest *dest = any_dest(), *parent; dest; dest = parent) {
        parent = longest_match(&dest->prefix, dest->prefix.NumBits, question.views);
        SAY("RtmGetLessSpecificDestination(%s, %s, %s)", name_of(question.caller), dest->is.name,
            question_text(&question));
        GIVES(parent ? NO_ERROR : ERROR_NOT_FOUND,
              RtmGetLessSpecificDestination(question.caller->is.handle, dest->is.handle,
                                            question.protocol, question.views, blank(&batch)));
        if (parent)
            check_and_release(&batch.first, parent, &question);
    }
}

void step_match_route(void)
{
    const struct question question = any_question();
    const struct route *like = any_route(NULL);
    RTM_NET_ADDRESS address = like ? like->dest->prefix : fresh_prefix();
    union route_record record = {0};
    const struct criteria criteria = any_criteria(question.caller, like, &record);
    const struct dest *dest = dest_of(&address);
    struct route *route = NULL;
    HANDLE caller = question.caller->is.handle;
    HANDLE handle = NULL;

    for (uint32_t i = 0; dest && i < dest->route_count && !route; i++) {
        if (is_in_views(dest->routes[i], question.views) && meets(dest->routes[i], &criteria))
            route = dest->routes[i];
    }
    SAY("RtmGetExactMatchRoute(%s, %s, %s, views %#x)", name_of(question.caller),
        address_text(&address), criteria_text(&criteria), question.views);
    GIVES(route ? NO_ERROR : ERROR_NOT_FOUND,
          RtmGetExactMatchRoute(caller, &address, criteria.flags, &record.info, criteria.interface,
                                question.views, &handle));
    IS(handle, route);
    if (!route)
        return;
    check_route_info(&record.info, route);
    SUCCEEDS(RtmReleaseRouteInfo(caller, &record.info));
    receive(question.caller, &route->is);
}

void step_hold(void)
{
    const struct entity *caller = any_caller();
    struct dest *dest = any_dest();
    const RTM_VIEW_SET views = one_in(8) ? RTM_VIEW_MASK_ALL : below(BOTH_VIEWS + 1);
    const ULONG time = one_in(20) ? 0 : any_duration();

    if (!dest)
        return;
    SAY("RtmHoldDestination(%s, %s, views %#x, %u ms)", caller->is.name, dest->is.name, views,
        time);
    if (!GIVES(time ? NO_ERROR : ERROR_INVALID_PARAMETER,
               RtmHoldDestination(caller->is.handle, dest->is.handle, views, time)))
        return;
    dest->armed_views |= views == RTM_VIEW_MASK_ANY ? BOTH_VIEWS : views & BOTH_VIEWS;
    if (time > dest->hold_time)
        dest->hold_time = time;
}

static struct dest *first_locked_by(const struct entity *entity, bool exclusive)
{
    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        if (dest_at(i)->locks[entity->seat][exclusive] > 0)
            return dest_at(i);
    }
    return NULL;
}

void step_lock_dest(void)
{
    const struct entity *caller = any_caller();
    const bool exclusive = one_in(2);
    struct dest *dest = any_dest();
    bool lock = one_in(3);

    if (!lock && first_locked_by(caller, exclusive))
        dest = first_locked_by(caller, exclusive);
    if (!dest)
        return;

    uint32_t *count = &dest->locks[caller->seat][exclusive];

    /* Whether one entity may drop what the thread locked through another is not documented. */
    for (uint32_t seat = 0; seat < MAX_ENTITIES && *count == 0; seat++)
        lock = lock || dest->locks[seat][exclusive] > 0;
    SAY("RtmLockDestination(%s, %s, exclusive %d, lock %d)", caller->is.name, dest->is.name,
        exclusive, lock);
    if (GIVES(lock || *count > 0 ? NO_ERROR : ERROR_NOT_LOCKED,
              RtmLockDestination(caller->is.handle, dest->is.handle, exclusive, lock))) {
        *count += lock ? 1 : -1;
        dest->lock_count += lock ? 1 : -1;
    }
}

PVOID *slot_of(const struct entity *entity, struct dest *dest)
{
    PVOID slot = NULL;

    SAY("RtmGetOpaqueInformationPointer(%s, %s)", entity->is.name, dest->is.name);
    SUCCEEDS(RtmGetOpaqueInformationPointer(entity->is.handle, dest->is.handle, &slot));
    HOLDS(slot);
    HOLDS(!dest->slot_addresses[entity->seat] || dest->slot_addresses[entity->seat] == slot);
    dest->slot_addresses[entity->seat] = slot;
    return slot;
}

void step_use_slot(void)
{
    const struct entity *caller = any_caller();
    struct dest *dest = any_dest();
    PVOID untouched = NULL;

    if (!dest)
        return;
    if (!caller->has_slot) {
        SAY("RtmGetOpaqueInformationPointer(%s, %s)", caller->is.name, dest->is.name);
        GIVES(ERROR_NOT_FOUND,
              RtmGetOpaqueInformationPointer(caller->is.handle, dest->is.handle, &untouched));
        HOLDS(!untouched);
        return;
    }

    PVOID *slot = slot_of(caller, dest);

    SAME((uintptr_t)*slot, (uintptr_t)dest->slots[caller->seat]);
    *slot = dest->slots[caller->seat] = (PVOID)(uintptr_t)roll();
    SAY("  write %p there", *slot);
    dest->had_slot_written = dest->wants_audit = true;
}
