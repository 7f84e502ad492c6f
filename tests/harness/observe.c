#include "harness/observe.h"

#include "harness/suite.h"

_Static_assert(sizeof(struct view) == RTM_DEST_VIEW_INFO_SIZE, "struct view mirrors ViewInfo");

struct view view_in(const RTM_DEST_INFO *record, size_t index)
{
    struct view view;

    EXPECT(index < record->NumberOfViews);
    memcpy(&view, (const UCHAR *)record + RTM_SIZE_OF_DEST_INFO(index), sizeof view);
    return view;
}

RTM_DEST_INFO *record_in(union dest_batch *batch, size_t index, size_t view_count)
{
    return (void *)(batch->bytes + index * RTM_SIZE_OF_DEST_INFO(view_count));
}

/* The metrics are read while the record still keeps its routes alive. */
struct view_reading {
    struct view view;
    ULONG best_metric;
    ULONG held_metric;
};

static struct view_reading read_view(RTM_DEST_HANDLE dest, ULONG protocol, RTM_VIEW_SET views)
{
    RTM_DEST_INFO record = {0};
    struct view_reading reading = {0};

    OK(RtmGetDestInfo(self, dest, protocol, views, &record));
    if (record.NumberOfViews > 0 || running_inferred_test())
        reading.view = view_in(&record, 0);
    reading.best_metric = metric_of(reading.view.route);
    reading.held_metric = metric_of(reading.view.held);
    OK(RtmReleaseDestInfo(self, &record));
    return reading;
}

struct view view_of(RTM_DEST_HANDLE dest, ULONG protocol, RTM_VIEW_SET view)
{
    return read_view(dest, protocol, view).view;
}

ULONG best_metric(RTM_DEST_HANDLE dest, ULONG protocol, RTM_VIEW_SET view)
{
    return read_view(dest, protocol, view).best_metric;
}

ULONG held_metric(RTM_DEST_HANDLE dest, RTM_VIEW_SET view)
{
    return read_view(dest, RTM_BEST_PROTOCOL, view).held_metric;
}

RTM_ROUTE_INFO read_route(RTM_ROUTE_HANDLE route)
{
    union route_buffer read = {0};

    OK(RtmGetRouteInfo(self, route, &read.info, NULL));
    RTM_ROUTE_INFO copy = read.info;
    OK(RtmReleaseRouteInfo(self, &read.info));
    return copy;
}

RTM_NEXTHOP_INFO read_hop(RTM_NEXTHOP_HANDLE hop)
{
    RTM_NEXTHOP_INFO info = {0};

    OK(RtmGetNextHopInfo(self, hop, &info));
    RTM_NEXTHOP_INFO copy = info;
    OK(RtmReleaseNextHopInfo(self, &info));
    return copy;
}

ULONG metric_of(RTM_ROUTE_HANDLE route)
{
    return route ? read_route(route).PrefInfo.Metric : 0;
}

ULONG protocol_of(RTM_ENTITY_HANDLE entity)
{
    RTM_ENTITY_INFO info = {0};

    OK(RtmGetEntityInfo(self, entity, &info));
    ULONG protocol = info.EntityId.EntityProtocolId;
    OK(RtmReleaseEntityInfo(self, &info));
    return protocol;
}

RTM_VIEW_SET best_in(RTM_ROUTE_HANDLE route)
{
    RTM_VIEW_SET views = running_inferred_test() ? RTM_VIEW_MASK_ALL : 0;

    OK(RtmIsBestRoute(self, route, &views));
    return views;
}

bool is_deleted(RTM_ROUTE_HANDLE route)
{
    UCHAR state = read_route(route).State;

    EXPECT(state == RTM_ROUTE_STATE_CREATED || state == RTM_ROUTE_STATE_DELETED);
    return state == RTM_ROUTE_STATE_DELETED;
}

struct text interfaces_of(RTM_ROUTE_HANDLE route)
{
    union route_buffer read = {0};
    struct text text = {""};

    OK(RtmGetRouteInfo(self, route, &read.info, NULL));
    for (size_t i = 0; i < read.info.NextHopsList.NumNextHops; i++)
        append_word(&text, "%u", (unsigned)read_hop(hops_of(&read.info)[i]).InterfaceIndex);
    OK(RtmReleaseRouteInfo(self, &read.info));
    return text;
}

static struct text search_outcome(DWORD result, union dest_buffer *found)
{
    if (result == ERROR_NOT_FOUND)
        return (struct text){"none"};
    EXPECT_EQ(result, NO_ERROR);
    struct text text = prefix_text(&found->info.DestAddress);
    OK(RtmReleaseDestInfo(self, &found->info));
    return text;
}

struct text exact_match(const char *prefix, RTM_VIEW_SET views)
{
    union dest_buffer found = {0};

    return search_outcome(
        RtmGetExactMatchDestination(self, NET(prefix), RTM_BEST_PROTOCOL, views, &found.info),
        &found);
}

struct text longest_match(const char *prefix, RTM_VIEW_SET views)
{
    union dest_buffer found = {0};

    return search_outcome(
        RtmGetMostSpecificDestination(self, NET(prefix), RTM_BEST_PROTOCOL, views, &found.info),
        &found);
}

struct text less_specific(RTM_DEST_HANDLE dest, RTM_VIEW_SET views)
{
    union dest_buffer found = {0};

    return search_outcome(
        RtmGetLessSpecificDestination(self, dest, RTM_BEST_PROTOCOL, views, &found.info), &found);
}

/* Fetches at most one item, names it in the text and releases it. */
typedef DWORD fetch_one(HANDLE source, UINT *count, struct text *text);

static DWORD fetch_dest(HANDLE source, UINT *count, struct text *text)
{
    union dest_buffer record = {0};
    DWORD result = RtmGetEnumDests(self, source, count, &record.info);

    if (*count > 0) {
        append_prefix(text, &record.info.DestAddress);
        OK(RtmReleaseDests(self, 1, &record.info));
    }
    return result;
}

static DWORD fetch_change(HANDLE source, UINT *count, struct text *text)
{
    union dest_buffer record = {0};
    DWORD result = RtmGetChangedDests(self, source, count, &record.info);

    if (*count > 0) {
        append_prefix(text, &record.info.DestAddress);
        OK(RtmReleaseChangedDests(self, source, 1, &record.info));
    }
    return result;
}

static void name_and_release_route(RTM_ROUTE_HANDLE route, struct text *text)
{
    append_word(text, "%u", (unsigned)metric_of(route));
    OK(RtmReleaseRoutes(self, 1, &route));
}

static DWORD fetch_route(HANDLE source, UINT *count, struct text *text)
{
    RTM_ROUTE_HANDLE route = NULL;
    DWORD result = RtmGetEnumRoutes(self, source, count, &route);

    if (*count > 0)
        name_and_release_route(route, text);
    return result;
}

/* A list ends with an empty batch instead of an error. */
static DWORD fetch_member(HANDLE source, UINT *count, struct text *text)
{
    RTM_ROUTE_HANDLE route = NULL;

    OK(RtmGetListEnumRoutes(self, source, count, &route));
    if (*count == 0)
        return ERROR_NO_MORE_ITEMS;
    name_and_release_route(route, text);
    return NO_ERROR;
}

static DWORD fetch_hop(HANDLE source, UINT *count, struct text *text)
{
    RTM_NEXTHOP_HANDLE hop = NULL;
    DWORD result = RtmGetEnumNextHops(self, source, count, &hop);

    if (*count > 0) {
        append_word(text, "%u", (unsigned)read_hop(hop).InterfaceIndex);
        OK(RtmReleaseNextHops(self, 1, &hop));
    }
    return result;
}

static struct text fetch_up_to(fetch_one *fetch, HANDLE source, unsigned limit)
{
    struct text text = {""};
    DWORD result = NO_ERROR;

    for (unsigned i = 0; i < limit && result == NO_ERROR; i++) {
        UINT count = 1;
        result = fetch(source, &count, &text);
        if (result != NO_ERROR)
            EXPECT_EQ(result, ERROR_NO_MORE_ITEMS);
        if (running_inferred_test())
            EXPECT_EQ(count, result == NO_ERROR);
    }
    reset_last_error();
    return text;
}

struct text next_dests(RTM_ENUM_HANDLE cursor, unsigned limit)
{
    return fetch_up_to(fetch_dest, cursor, limit);
}

struct text next_routes(RTM_ENUM_HANDLE cursor, unsigned limit)
{
    return fetch_up_to(fetch_route, cursor, limit);
}

struct text next_hops(RTM_ENUM_HANDLE cursor, unsigned limit)
{
    return fetch_up_to(fetch_hop, cursor, limit);
}

struct text next_members(RTM_ENUM_HANDLE cursor, unsigned limit)
{
    return fetch_up_to(fetch_member, cursor, limit);
}

struct text next_changes(RTM_NOTIFY_HANDLE notify, unsigned limit)
{
    return fetch_up_to(fetch_change, notify, limit);
}

static struct text fetch_all_and_close(fetch_one *fetch, RTM_ENUM_HANDLE cursor)
{
    struct text text = fetch_up_to(fetch, cursor, TO_THE_END);

    OK(RtmDeleteEnumHandle(self, cursor));
    return text;
}

struct text list_dests(RTM_VIEW_SET views, RTM_ENUM_FLAGS flags, const char *start)
{
    return fetch_all_and_close(fetch_dest, open_dests(views, flags, start));
}

struct text list_routes(RTM_DEST_HANDLE dest, RTM_VIEW_SET views, RTM_ENUM_FLAGS flags,
                        const char *start)
{
    return fetch_all_and_close(fetch_route, open_routes(dest, views, flags, start));
}

struct text list_hops(RTM_ENUM_FLAGS flags, const char *start)
{
    return fetch_all_and_close(fetch_hop, open_hops(flags, start));
}

struct text list_members(RTM_ROUTE_LIST_HANDLE list)
{
    return fetch_all_and_close(fetch_member, open_list(list));
}

struct text all_routes(void)
{
    return list_routes(NULL, ANY_VIEW, RTM_ENUM_START, NULL);
}

/* Adds what is pending to what was heard before. True once that is as long as what is wanted. */
static bool heard_enough(RTM_NOTIFY_HANDLE notify, struct text *heard, const char *wanted)
{
    struct text more = next_changes(notify, TO_THE_END);

    if (more.chars[0])
        append_word(heard, "%s", more.chars);
    return strlen(heard->chars) >= strlen(wanted);
}

static bool has_every_word(const struct text *text, const char *words)
{
    while (*words) {
        struct text word = {""};
        size_t length = strcspn(words, " ");
        append_word(&word, "%.*s", (int)length, words);
        if (!strstr(text->chars, word.chars))
            return false;
        words += length + (words[length] == ' ');
    }
    return true;
}

void expect_changes(struct place place, RTM_NOTIFY_HANDLE notify, const char *wanted)
{
    struct text heard = {""};
    uint64_t began = monotonic_ms();

    while (!heard_enough(notify, &heard, wanted) && !running_inferred_test())
        keep_waiting(place, began);
    if (running_inferred_test() || strlen(heard.chars) != strlen(wanted) ||
        !has_every_word(&heard, wanted))
        expect_text(place, heard.chars, wanted);
}

struct view take_changed_view(RTM_NOTIFY_HANDLE notify)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    POISON(record);
    OK(RtmGetChangedDests(self, notify, &count, &record));
    struct view view = view_in(&record, 0);
    OK(RtmReleaseChangedDests(self, notify, count, &record));
    EXPECT_CHANGES(notify, "");
    return view;
}

/* An inferred test starts from rubbish, to see that FALSE is written too. */
static bool ask(DWORD(WINAPI *question)(HANDLE, HANDLE, HANDLE, BOOL *), RTM_NOTIFY_HANDLE notify,
                RTM_DEST_HANDLE dest)
{
    BOOL answer = running_inferred_test() ? POISON_BYTE : FALSE;

    OK(question(self, notify, dest, &answer));
    EXPECT(answer == TRUE || answer == FALSE || !running_inferred_test());
    return answer != FALSE;
}

bool is_pending(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest)
{
    return ask(RtmGetChangeStatus, notify, dest);
}

bool is_marked(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest)
{
    return ask(RtmIsMarkedForChangeNotification, notify, dest);
}

unsigned count_references(HANDLE object)
{
    unsigned count = 0;

    EXPECT(exists(object));
    while (RtmDereferenceHandles(self, 1, &object) == NO_ERROR)
        EXPECT(++count < 100000);
    for (unsigned i = 0; i < count; i++)
        OK(RtmReferenceHandles(self, 1, &object));
    reset_last_error();
    return count;
}

bool exists(HANDLE object)
{
    EXPECT(running_inferred_test());
    if (RtmReferenceHandles(self, 1, &object) != NO_ERROR)
        return false;
    release(object);
    return true;
}

void release(HANDLE object)
{
    EXPECT(running_inferred_test());
    OK(RtmDereferenceHandles(self, 1, &object));
}
