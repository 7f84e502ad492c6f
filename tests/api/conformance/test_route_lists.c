/* An entity's private lists of its routes. */
#include "harness/suite.h"

static RTM_ROUTE_HANDLE routes[5];

static RTM_ROUTE_LIST_HANDLE list_of_five(void)
{
    RTM_ROUTE_LIST_HANDLE list = create_list(self);

    for (unsigned i = 0; i < COUNT_OF(routes); i++)
        routes[i] = ADD(numbered_prefix(10 - i).chars, .metric = i + 1, .list = list);
    return list;
}

static void insert(RTM_ROUTE_LIST_HANDLE list, RTM_ROUTE_HANDLE route)
{
    OK(RtmInsertInRouteList(self, list, 1, &route));
}

DOCUMENTED(a_route_is_on_one_list_at_most)
{
    RTM_ROUTE_LIST_HANDLE first = create_list(self);
    RTM_ROUTE_LIST_HANDLE second = create_list(self);
    RTM_ROUTE_HANDLE route = ADD(HERE, .list = first);

    EXPECT_TEXT(list_members(first), "1");
    insert(second, route);
    EXPECT_TEXT(list_members(first), "");
    EXPECT_TEXT(list_members(second), "1");
    insert(NULL, route);
    EXPECT_TEXT(list_members(second), "");
}

DOCUMENTED(updating_a_route_moves_it_to_the_list_given)
{
    RTM_ROUTE_LIST_HANDLE first = create_list(self);
    RTM_ROUTE_LIST_HANDLE second = create_list(self);
    RTM_ROUTE_HANDLE route = ADD(HERE, .list = first);
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    UPDATE(route, .list = second);
    EXPECT_TEXT(list_members(second), "1");
    begin_edit(route);
    OK(RtmUpdateAndUnlockRoute(self, route, INFINITE, first, 0, NULL, &change));
    EXPECT_TEXT(list_members(first), "1");
    EXPECT_TEXT(list_members(second), "");
}

DOCUMENTED(deleting_a_list_leaves_its_routes_in_the_table)
{
    RTM_ROUTE_LIST_HANDLE other = create_list(self);

    OK(RtmDeleteRouteList(self, list_of_five()));
    EXPECT_TEXT(all_routes(), "5 4 3 2 1");
    insert(other, routes[2]);
    EXPECT_TEXT(list_members(other), "3");
}

DOCUMENTED(a_list_ends_with_an_empty_batch_and_no_error)
{
    RTM_ENUM_HANDLE cursor = open_list(list_of_five());
    UINT count = 1;

    EXPECT_EQ(strlen(next_members(cursor, 5).chars), strlen("1 2 3 4 5"));
    OK(RtmGetListEnumRoutes(self, cursor, &count, routes));
    EXPECT_EQ(count, 0);
}

INFERRED(a_list_is_in_insertion_order_which_reinserting_and_updating_keep)
{
    RTM_ROUTE_LIST_HANDLE list = list_of_five();

    insert(list, routes[0]);
    UPDATE(routes[1], .metric = 7, .list = list);
    UPDATE(routes[2], .metric = 8);
    begin_edit(routes[3]);
    OK(commit_edit(routes[3]));
    EXPECT_TEXT(list_members(list), "1 7 8 4 5");
    insert(NULL, routes[0]);
    OK(RtmInsertInRouteList(self, list, 2, (RTM_ROUTE_HANDLE[]){routes[0], routes[0]}));
    EXPECT_TEXT(list_members(list), "7 8 4 5 1");
}

INFERRED(cursors_survive_any_removal_and_see_later_insertions)
{
    RTM_ROUTE_LIST_HANDLE list = list_of_five();
    RTM_ENUM_HANDLE fresh = open_list(list);
    RTM_ENUM_HANDLE started = open_list(list);

    EXPECT_TEXT(next_members(started, 2), "1 2");
    delete_route(self, routes[1]);
    insert(create_list(self), routes[2]);
    insert(NULL, routes[0]);
    EXPECT_TEXT(next_members(started, 2), "4 5");
    ADD(HERE, .metric = 6, .list = list);
    EXPECT_TEXT(next_members(started, TO_THE_END), "6");
    EXPECT_TEXT(next_members(fresh, TO_THE_END), "4 5 6");
}

INFERRED(moving_each_batch_to_another_list_visits_every_route)
{
    RTM_ROUTE_LIST_HANDLE from = create_list(self);
    RTM_ROUTE_LIST_HANDLE to = create_list(self);
    RTM_ENUM_HANDLE cursor = open_list(from);
    UINT count = 0;

    add_numbered_routes(12, from);
    do {
        count = COUNT_OF(routes);
        OK(RtmGetListEnumRoutes(self, cursor, &count, routes));
        OK(RtmInsertInRouteList(self, to, count, routes));
        OK(RtmReleaseRoutes(self, count, routes));
    } while (count == COUNT_OF(routes));
    EXPECT_TEXT(list_members(to), "1 2 3 4 5 6 7 8 9 10 11 12");
    EXPECT_EQ(count_references(routes[0]), 1);
}

INFERRED(a_cursor_yields_nothing_once_its_list_is_deleted)
{
    RTM_ROUTE_LIST_HANDLE list = list_of_five();
    RTM_ENUM_HANDLE cursor = open_list(list);

    EXPECT_TEXT(next_members(cursor, 1), "1");
    OK(RtmDeleteRouteList(self, list));
    insert(create_list(self), routes[1]);
    EXPECT_TEXT(next_members(cursor, TO_THE_END), "");
    OK(RtmDeleteEnumHandle(self, cursor));
}

INFERRED(a_foreign_or_deleted_route_stops_an_insertion_with_nothing_moved)
{
    RTM_ROUTE_LIST_HANDLE list = list_of_five();
    RTM_ROUTE_HANDLE bad[] = {ADD(HERE, .owner = peer), routes[4]};

    OK(RtmReferenceHandles(self, 1, &routes[4]));
    delete_route(self, routes[4]);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        FAILS(RtmInsertInRouteList(self, NULL, 2, (RTM_ROUTE_HANDLE[]){routes[0], bad[i]}),
              ERROR_INVALID_HANDLE);
    OK(RtmInsertInRouteList(self, list, 0, NULL));
    EXPECT_TEXT(list_members(list), "1 2 3 4");
}
