/* Subscribing to changes, marking destinations, and printing what has changed. */
#include "watcher.h"

#include "common/output.h"

/* This runs on the DLL's thread. Fetching changes is left to the user, who may ignore them. */
DWORD WINAPI watcher_callback(RTM_ENTITY_HANDLE observer, RTM_EVENT_TYPE event, PVOID subscription,
                              PVOID context)
{
    (void)observer;
    (void)subscription;
    if (event != RTM_CHANGE_NOTIFICATION)
        return ERROR_NOT_SUPPORTED;
    SetEvent(context);
    return NO_ERROR;
}

/* Sets or clears the table's mark, and tells what the destination was like before. */
static bool set_mark(const struct watcher *watcher, const struct prefix *prefix, bool marked,
                     bool *was_marked, bool *has_route, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = watcher->table->observer[prefix->family];
    RTM_NOTIFY_HANDLE subscription = watcher->subscription[prefix->family];
    RTM_DEST_INFO destination;
    BOOL before = FALSE;

    if (!table_get_destination(watcher->table, prefix, &destination, problem))
        return false;

    RTM_DEST_HANDLE handle = destination.DestHandle;
    const bool set =
        succeeded(RtmIsMarkedForChangeNotification(observer, subscription, handle, &before),
                  "RtmIsMarkedForChangeNotification", problem) &&
        succeeded(RtmMarkDestForChangeNotification(observer, subscription, handle, marked),
                  "RtmMarkDestForChangeNotification", problem);
    *was_marked = before;
    *has_route = destination.ViewInfo[0].Route != NULL;
    RtmReleaseDestInfo(observer, &destination);
    return set;
}

static void unsubscribe(struct watcher *watcher)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (watcher->subscription[family])
            RtmDeregisterFromChangeNotification(watcher->table->observer[family],
                                                watcher->subscription[family]);
        watcher->subscription[family] = NULL;
    }
    if (watcher->called)
        CloseHandle(watcher->called);
    watcher->called = NULL;
}

static bool subscribe(struct watcher *watcher, struct problem *problem)
{
    watcher->called = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (!watcher->called)
        return succeeded(GetLastError(), "CreateEventW", problem);

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (!succeeded(RtmRegisterForChangeNotification(
                           watcher->table->observer[family], RTM_VIEW_MASK_UCAST, watcher->flags,
                           watcher->called, &watcher->subscription[family]),
                       "RtmRegisterForChangeNotification", problem))
            return false;
    }
    for (size_t i = 0; i < watcher->marks.count; i++) {
        bool was_marked;
        bool has_route;
        if (!set_mark(watcher, &watcher->marks.at[i], true, &was_marked, &has_route, problem))
            return false;
    }
    return true;
}

bool watcher_start(struct watcher *watcher, RTM_NOTIFY_FLAGS flags, struct problem *problem)
{
    if (watcher->flags == flags)
        return true;
    unsubscribe(watcher);
    watcher->flags = flags;
    if (subscribe(watcher, problem))
        return true;
    watcher_stop(watcher);
    return false;
}

void watcher_stop(struct watcher *watcher)
{
    unsubscribe(watcher);
    free(watcher->marks.at);
    *watcher = (struct watcher){.table = watcher->table};
}

bool watcher_mark(struct watcher *watcher, const struct prefix *prefix, bool *has_route,
                  struct problem *problem)
{
    bool was_marked;

    if (!set_mark(watcher, prefix, true, &was_marked, has_route, problem))
        return false;
    if (!was_marked)
        *ARRAY_ADD(&watcher->marks) = *prefix;
    return true;
}

bool watcher_unmark(struct watcher *watcher, const struct prefix *prefix, struct problem *problem)
{
    bool was_marked;
    bool has_route;

    for (size_t i = 0; i < watcher->marks.count; i++) {
        if (!prefix_equal(&watcher->marks.at[i], prefix))
            continue;
        if (!set_mark(watcher, prefix, false, &was_marked, &has_route, problem))
            return false;
        watcher->marks.at[i] = watcher->marks.at[--watcher->marks.count];
        return true;
    }
    return fail(problem, "%s is not marked", prefix_to_text(prefix).text);
}

bool watcher_ignore(const struct watcher *watcher, const struct prefix *prefix, bool *was_pending,
                    struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = watcher->table->observer[prefix->family];
    RTM_NOTIFY_HANDLE subscription = watcher->subscription[prefix->family];
    RTM_DEST_INFO destination;
    BOOL pending = FALSE;

    if (!table_get_destination(watcher->table, prefix, &destination, problem))
        return false;

    const bool ignored =
        succeeded(RtmGetChangeStatus(observer, subscription, destination.DestHandle, &pending),
                  "RtmGetChangeStatus", problem) &&
        succeeded(RtmIgnoreChangedDests(observer, subscription, 1, &destination.DestHandle),
                  "RtmIgnoreChangedDests", problem);
    *was_pending = pending;
    RtmReleaseDestInfo(observer, &destination);
    return ignored;
}

static bool print_change(const struct table *table, const RTM_DEST_INFO *change,
                         struct problem *problem)
{
    const struct prefix prefix = from_net_address(&change->DestAddress);
    struct table_entry best;

    if (!change->ViewInfo[0].Route) {
        output_format("%s withdrawn%s", prefix_to_text(&prefix).text,
                      change->ViewInfo[0].HoldRoute ? ", held" : "");
        return true;
    }
    if (!table_read_route(table, prefix.family, change->ViewInfo[0].Route, &best, problem))
        return false;
    output_line(route_to_text(&best.route).text);
    return true;
}

static bool take_family_changes(const struct watcher *watcher, enum family family,
                                enum change_fate fate, size_t *total, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = watcher->table->observer[family];
    RTM_NOTIFY_HANDLE subscription = watcher->subscription[family];
    DWORD status = NO_ERROR;
    bool going = true;

    while (going && status == NO_ERROR) {
        RTM_DEST_INFO batch[MAX_BATCH]; /* with one view, a record is one plain structure */
        UINT count = watcher->table->batch_size;

        status = RtmGetChangedDests(observer, subscription, &count, batch);
        if (status != ERROR_NO_MORE_ITEMS && !succeeded(status, "RtmGetChangedDests", problem))
            return false;
        for (UINT i = 0; going && fate == CHANGES_PRINT && i < count; i++)
            going = print_change(watcher->table, &batch[i], problem);
        RtmReleaseChangedDests(observer, subscription, count, batch);
        *total += count;
    }
    return going;
}

bool watcher_take_changes(const struct watcher *watcher, enum change_fate fate, size_t *count,
                          struct problem *problem)
{
    ResetEvent(watcher->called);
    *count = 0;
    return take_family_changes(watcher, FAMILY_IPV4, fate, count, problem) &&
           take_family_changes(watcher, FAMILY_IPV6, fate, count, problem);
}
