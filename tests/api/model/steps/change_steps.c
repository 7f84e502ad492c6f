/* Subscriptions, marks, and taking pending changes. */
#include <string.h>

#include "api/model/steps.h"

enum {
    MOST_IGNORED = 4,
};

static uint32_t taken_seats(void)
{
    uint32_t seats = 0;

    for (uint32_t i = 0; i < model.counts[SUBSCRIPTION]; i++)
        seats |= 1U << subscription_at(i)->seat;
    return seats;
}

void step_subscribe(void)
{
    const uint64_t tag = roll();
    struct entity *caller = any_caller();
    const RTM_VIEW_SET views = any_views();
    RTM_NOTIFY_FLAGS flags = one_in(3) ? below(8) : 1U << below(RTM_NUM_CHANGE_TYPES);
    DWORD result = NO_ERROR;
    HANDLE handle = NULL;

    flags |= one_in(3) ? RTM_NOTIFY_ONLY_MARKED_DESTS : 0;
    if (!are_known_views(views))
        result = ERROR_NOT_SUPPORTED;
    else if (flags == 0)
        result = ERROR_INVALID_PARAMETER;
    else if (model.counts[SUBSCRIPTION] == MAX_SUBSCRIPTIONS)
        result = ERROR_NO_SYSTEM_RESOURCES;
    if (flags == 0 && !are_known_views(views))
        return; /* either might be reported */
    SAY("RtmRegisterForChangeNotification(%s, views %#x, flags %#x)", caller->is.name, views,
        flags);
    if (!GIVES(result, RtmRegisterForChangeNotification(caller->is.handle, views, flags,
                                                        (PVOID)(uintptr_t)tag, &handle)))
        return;

    const uint32_t seat = (uint32_t)__builtin_ctz(~taken_seats());
    struct subscription *subscription =
        (struct subscription *)object_new(SUBSCRIPTION, caller, handle, tag);

    subscription->seat = seat;
    subscription->views = views;
    subscription->flags = flags;
}

void subscription_ended(struct subscription *subscription)
{
    subscription->is.live = false;
    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        dest_at(i)->marks &= ~(1U << subscription->seat);
        dest_at(i)->pending &= ~(1U << subscription->seat);
    }
}

/* A subscription, who uses it, and what that entity gets for it. */
struct use {
    struct subscription *subscription;
    const struct entity *caller;
    DWORD result;
};

static bool any_use(struct use *use)
{
    struct object *subscription = any_live(SUBSCRIPTION, NULL);

    if (!subscription)
        return false;
    use->subscription = (struct subscription *)subscription;
    use->caller = caller_for(subscription);
    use->result = use->caller == subscription->owner ? NO_ERROR : ERROR_INVALID_HANDLE;
    return true;
}

static const char *use_text(const struct use *use)
{
    return text("%s, %s", name_of(use->caller), name_of(use->subscription));
}

void step_unsubscribe(void)
{
    struct use use;

    if (!any_use(&use))
        return;
    SAY("RtmDeregisterFromChangeNotification(%s)", use_text(&use));
    if (GIVES(use.result, RtmDeregisterFromChangeNotification(handle_of(use.caller),
                                                              handle_of(use.subscription))))
        subscription_ended(use.subscription);
}

void step_mark(void)
{
    struct dest *dest = any_dest();
    const bool mark = !one_in(3);
    struct use use;

    if (!dest || !any_use(&use))
        return;
    SAY("RtmMarkDestForChangeNotification(%s, %s, %d)", use_text(&use), dest->is.name, mark);
    if (!GIVES(use.result,
               RtmMarkDestForChangeNotification(handle_of(use.caller), handle_of(use.subscription),
                                                dest->is.handle, mark)))
        return;
    dest->marks &= ~(1U << use.subscription->seat);
    dest->marks |= (uint32_t)mark << use.subscription->seat;
    dest->wants_audit = true;
}

void step_ignore(void)
{
    struct dest *dests[MOST_IGNORED];
    HANDLE handles[MOST_IGNORED + 1];
    const uint32_t count = below(MOST_IGNORED + 1);
    HANDLE stale = one_in(8) ? model.stale[DEST] : NULL;
    struct use use;

    if (model.counts[DEST] == 0 || !any_use(&use))
        return;
    SAY("RtmIgnoreChangedDests(%s) of%s", use_text(&use), stale ? " a stale handle, after" : "");
    for (uint32_t i = 0; i < count; i++) {
        dests[i] = any_dest();
        dests[i]->wants_audit = true;
        handles[i] = dests[i]->is.handle;
        SAY("  %s", dests[i]->is.name);
    }
    handles[count] = stale;
    if (!GIVES(stale ? ERROR_INVALID_HANDLE : use.result,
               RtmIgnoreChangedDests(handle_of(use.caller), handle_of(use.subscription),
                                     count + (stale != NULL), handles)))
        return;
    for (uint32_t i = 0; i < count; i++)
        dests[i]->pending &= ~(1U << use.subscription->seat);
}

/* Counts the destinations that have been pending since before that moment. */
static uint32_t pending_before(const struct subscription *subscription, uint64_t moment)
{
    const uint32_t seat = subscription->seat;
    uint32_t count = 0;

    for (uint32_t i = 0; i < model.counts[DEST]; i++)
        count += (dest_at(i)->pending & 1U << seat) && dest_at(i)->pending_since[seat] < moment;
    return count;
}

static UINT fetch_changes(const struct use *use, UINT capacity)
{
    const struct subscription *subscription = use->subscription;
    const struct question question = {use->caller, RTM_BEST_PROTOCOL, subscription->views};
    const uint32_t pending = pending_before(subscription, UINT64_MAX);
    const uint32_t due = pending < capacity ? pending : capacity;
    HANDLE caller = handle_of(use->caller);
    DWORD result = pending > 0 ? NO_ERROR : ERROR_NO_MORE_ITEMS;
    UINT count = capacity;
    union dest_batch batch;

    if (use->result != NO_ERROR || !is_capacity(capacity))
        result = use->result != NO_ERROR ? use->result : ERROR_INVALID_PARAMETER;
    memset(&batch, UNWRITTEN, sizeof batch);
    SAY("RtmGetChangedDests(%s, capacity %u): %u pending", use_text(use), capacity, pending);
    GIVES(result, RtmGetChangedDests(caller, subscription->is.handle, &count, &batch.first));
    SAME(count, result == NO_ERROR ? due : 0);
    for (uint32_t i = 0; i < count; i++) {
        const RTM_DEST_INFO *record = record_at(&batch, question.views, i);
        struct dest *dest = (struct dest *)object_with(DEST, record->DestHandle);

        HOLDS(dest && (dest->pending & 1U << subscription->seat));
        if (pending_before(subscription, dest->pending_since[subscription->seat]) > 0)
            fail("%s is delivered before an older change", dest->is.name);
        check_dest_info(record, dest, &question, i + 1 == count);
        dest->pending &= ~(1U << subscription->seat);
    }
    GIVES(use->result,
          RtmReleaseChangedDests(caller, subscription->is.handle, count, &batch.first));
    return count;
}

void step_fetch_changes(void)
{
    const UINT capacity = any_capacity();
    struct use use;

    if (any_use(&use))
        fetch_changes(&use, capacity);
}

void on_change(const struct entity *recipient, HANDLE handle, PVOID context)
{
    struct subscription *subscription = (struct subscription *)object_with(SUBSCRIPTION, handle);

    HOLDS(subscription && subscription->is.owner == recipient);
    SAY("change callback for %s", subscription->is.name);
    SAME((uintptr_t)context, subscription->is.tag);
    /* While timers are firing, the model is ahead of the library by those still to fire. */
    HOLDS(subscription->callback_due || model.simultaneous);
    subscription->callback_due = false;
    if (model.simultaneous || subscription->is.tag % 2 == 0 || one_in(3))
        return;
    if (fetch_changes(&(struct use){subscription, recipient, NO_ERROR}, any_capacity()) > 0)
        subscription->callback_due = pending_before(subscription, UINT64_MAX) > 0;
}
