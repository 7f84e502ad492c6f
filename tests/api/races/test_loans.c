/*
 * A thread that keeps searching reads the table without its lock, and is lent its handles instead
 * of having them counted. None of that may show.
 */
#include "api/races/races.h"

enum {
    /* More searches in a row than any build needs before it lends. */
    WARM_UP = 100,
    MORE_THREADS_THAN_LENDERS = 150,
    CHURNED_DESTS = 300,
};

static const char lent_prefix[] = "10.1.0.0/16";
static union dest_buffer left_open;
static atomic_bool churn_is_over;

static DWORD search(const char *prefix, RTM_VIEW_SET views, union dest_buffer *record)
{
    RTM_NET_ADDRESS address = parse_prefix(prefix);

    return RtmGetMostSpecificDestination(self, &address, RTM_BEST_PROTOCOL, views, &record->info);
}

static void warm_up(void)
{
    union dest_buffer record;

    for (uint32_t i = 0; i < WARM_UP; i++) {
        OK(search(lent_prefix, UCAST, &record));
        OK(RtmReleaseDestInfo(self, &record.info));
    }
}

static DWORD borrow(void)
{
    warm_up();
    return search(lent_prefix, UCAST, &left_open);
}

static DWORD give_back(void)
{
    return RtmReleaseDestInfo(self, &left_open.info);
}

INFERRED(a_result_outlives_its_route_and_the_thread_that_found_it)
{
    RTM_ROUTE_HANDLE route = ADD(lent_prefix, .metric = 7);

    OK(on_another_thread(borrow));
    delete_route(self, route);
    EXPECT_EQ(metric_of(left_open.info.ViewInfo[0].Route), 7);
    OK(give_back());
    EXPECT(!exists(route));
    EXPECT(!exists(left_open.info.DestHandle));
}

INFERRED(a_result_is_released_once_by_any_thread)
{
    release(ADD(lent_prefix));
    OK(borrow());
    OK(on_another_thread(give_back));
    FAILS(give_back(), ERROR_INVALID_HANDLE);

    OK(borrow());
    OK(give_back());
    FAILS(give_back(), ERROR_INVALID_HANDLE);
    EXPECT_EQ(count_references(left_open.info.DestHandle), 0);
}

INFERRED(a_record_that_differs_from_the_open_result_releases_only_what_it_names)
{
    union dest_buffer both;

    release(ADD(lent_prefix, .views = UCAST | MCAST));
    warm_up();
    OK(search(lent_prefix, UCAST | MCAST, &both));
    left_open = both;
    left_open.info.NumberOfViews = 1;
    OK(give_back());
    EXPECT_EQ(count_references(both.info.DestHandle), 0);
    EXPECT_EQ(count_references(both.info.ViewInfo[0].Route), 1);

    OK(borrow());
    left_open.info.ViewInfo[0].Route = NULL;
    OK(give_back());
    EXPECT_EQ(count_references(both.info.ViewInfo[0].Route), 2);
}

/* The last counted reference goes while another is on loan, and nothing else keeps the object. */
INFERRED(a_destination_without_routes_lasts_until_its_last_result_is_released)
{
    RTM_ROUTE_HANDLE route = ADD("10.2.0.0/16");
    RTM_DEST_INFO counted = {.DestHandle = dest_of(route)};

    release(ADD(lent_prefix));
    delete_route(self, route);
    warm_up();
    OK(RtmGetDestInfo(self, counted.DestHandle, RTM_BEST_PROTOCOL, UCAST, &left_open.info));
    OK(RtmReleaseDestInfo(self, &counted));
    EXPECT(exists(counted.DestHandle));
    OK(give_back());
    EXPECT(!exists(counted.DestHandle));
}

INFERRED(a_registration_that_has_ended_can_neither_search_nor_release)
{
    RTM_NET_ADDRESS address = parse_prefix(lent_prefix);
    RTM_ENTITY_HANDLE departed = self;

    release(ADD(lent_prefix, .owner = peer));
    OK(borrow());
    FAILS(RtmReleaseDestInfo(left_open.info.DestHandle, &left_open.info), ERROR_INVALID_HANDLE);
    OK(leave(departed));
    FAILS(give_back(), ERROR_INVALID_HANDLE);
    FAILS(RtmGetMostSpecificDestination(departed, &address, RTM_BEST_PROTOCOL, UCAST,
                                        &left_open.info),
          ERROR_INVALID_HANDLE);
    OK(RtmReleaseDestInfo(peer, &left_open.info));
}

static void search_and_keep_one(void *record)
{
    warm_up();
    OK(search(lent_prefix, UCAST, record));
    warm_up();
}

INFERRED(threads_that_share_lenders_and_keep_results_are_counted_exactly)
{
    static union dest_buffer kept[MORE_THREADS_THAN_LENDERS];
    struct thread *threads[COUNT_OF(kept)];
    RTM_ROUTE_HANDLE route = ADD(lent_prefix);

    for (size_t i = 0; i < COUNT_OF(kept); i++)
        threads[i] = thread_start(search_and_keep_one, &kept[i]);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        thread_join(threads[i]);
    EXPECT_EQ(count_references(route), 1 + COUNT_OF(kept));
    EXPECT_EQ(count_references(kept[0].info.DestHandle), COUNT_OF(kept));
}

/* The trie's nodes grow, shrink and are freed, and destinations come and go. */
static void churn(void)
{
    RTM_ROUTE_HANDLE routes[CHURNED_DESTS];

    for (uint32_t round = rounds(4); round > 0; round--) {
        for (uint32_t i = 0; i < CHURNED_DESTS; i++) {
            routes[i] = ADD(numbered_prefix(i).chars, .owner = peer, .metric = i + 1);
            sleep_ms(0); /* for a streak of searches */
        }
        for (uint32_t i = 0; i < CHURNED_DESTS; i++)
            delete_route(peer, routes[i]);
    }
    churn_is_over = true;
}

static void search_or_churn(uint32_t number)
{
    struct random random = {number};
    union dest_buffer record;

    if (number == 0)
        churn();
    while (number <= 2 && !churn_is_over) {
        const uint32_t wanted = random_below(&random, CHURNED_DESTS);

        OK(search(numbered_prefix(wanted).chars, UCAST, &record));

        const struct view view = view_in(&record.info, 0);

        EXPECT_SAME(view.owner, record.info.DestAddress.NumBits > 0 ? peer : self);
        if (view.owner == peer && random_below(&random, WARM_UP) == 0)
            EXPECT_EQ(metric_of(view.route), wanted + 1);
        OK(RtmReleaseDestInfo(self, &record.info));
    }
}

INFERRED(searches_beside_a_writer_see_only_whole_routes_and_leave_no_reference)
{
    RTM_ROUTE_HANDLE fallback = ADD("0.0.0.0/0");
    const uint32_t references = count_references(peer);

    churn_is_over = false;
    run_threads(search_or_churn);
    EXPECT_EQ(count_references(fallback), 1);
    EXPECT_EQ(count_references(peer), references);
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_START, NULL), "0.0.0.0/0");
}
