/* RtmIgnoreChangedDests and RtmGetChangeStatus, and both against a model together with marks. */
#include "harness/suite.h"

static RTM_DEST_HANDLE here;
static RTM_DEST_HANDLE there;
static RTM_DEST_HANDLE yonder;

/* Leaves the three destinations pending, in address order. */
static RTM_NOTIFY_HANDLE subscribe_with_three_pending(void)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    here = dest_of(ADD(HERE, .owner = peer));
    there = dest_of(ADD(THERE, .owner = peer));
    yonder = dest_of(ADD(YONDER, .owner = peer));
    AWAIT(is_pending(notify, here) && is_pending(notify, there) && is_pending(notify, yonder));
    return notify;
}

DOCUMENTED(the_status_is_true_from_a_change_until_it_is_fetched)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    EXPECT(!is_pending(notify, dest));
    touch(HERE);
    AWAIT(is_pending(notify, dest));
    EXPECT(is_pending(notify, dest));
    EXPECT_CHANGES(notify, HERE);
    EXPECT(!is_pending(notify, dest));
}

DOCUMENTED(an_ignored_change_is_not_reported_and_the_others_are)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    ignore(notify, there);
    EXPECT(is_pending(notify, here) && !is_pending(notify, there) && is_pending(notify, yonder));
    EXPECT_CHANGES(notify, HERE " " YONDER);
}

DOCUMENTED(one_call_ignores_several_destinations)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    OK(RtmIgnoreChangedDests(self, notify, 2, (RTM_DEST_HANDLE[]){yonder, here, there}));
    EXPECT_CHANGES(notify, THERE);
}

DOCUMENTED(a_change_after_ignoring_is_reported)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    OK(RtmIgnoreChangedDests(self, notify, 3, (RTM_DEST_HANDLE[]){here, there, yonder}));
    EXPECT_CHANGES(notify, "");
    touch(THERE);
    EXPECT_CHANGES(notify, THERE);
}

DOCUMENTED(ignoring_affects_one_subscription)
{
    RTM_NOTIFY_HANDLE other = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    ignore(notify, here);
    EXPECT_CHANGES(other, HERE " " THERE " " YONDER);
    EXPECT_CHANGES(notify, THERE " " YONDER);
}

DOCUMENTED(ignoring_keeps_the_mark)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL | RTM_NOTIFY_ONLY_MARKED_DESTS);

    mark(notify, dest, TRUE);
    touch(HERE);
    AWAIT(is_pending(notify, dest));
    ignore(notify, dest);
    EXPECT(is_marked(notify, dest) && !is_pending(notify, dest));
    touch(HERE);
    EXPECT_CHANGES(notify, HERE);
}

INFERRED(ignoring_covers_every_change_so_far_in_every_view)
{
    RTM_NOTIFY_HANDLE notify = subscribe(BOTH_VIEWS, RTM_CHANGE_TYPE_ALL | RTM_CHANGE_TYPE_BEST);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .views = MCAST));

    touch(HERE);
    touch(HERE);
    ignore(notify, dest);
    EXPECT_CHANGES(notify, "");
}

INFERRED(ignoring_what_is_not_pending_succeeds_and_is_not_remembered)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    ignore(notify, dest);
    touch(HERE);
    EXPECT_CHANGES(notify, HERE);
}

INFERRED(ignoring_no_destinations_ignores_nothing)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    OK(RtmIgnoreChangedDests(self, notify, 0, &here));
    OK(RtmIgnoreChangedDests(self, notify, 0, NULL));
    EXPECT_CHANGES(notify, HERE " " THERE " " YONDER);
}

INFERRED(one_bad_handle_anywhere_ignores_nothing)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();
    HANDLE bad[] = {NULL, notify, &notify, add_hop(self, 1)};

    for (size_t i = 0; i < 3 * COUNT_OF(bad); i++) {
        RTM_DEST_HANDLE dests[] = {here, there, yonder};
        dests[i % 3] = bad[i / 3];
        FAILS(RtmIgnoreChangedDests(self, notify, 3, dests), ERROR_INVALID_HANDLE);
    }
    EXPECT_CHANGES(notify, HERE " " THERE " " YONDER);
}

INFERRED(ignoring_moves_no_reference_and_leaves_the_array)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();
    RTM_DEST_HANDLE dests[] = {here, here};

    EXPECT_EQ(count_references(here), 1);
    OK(RtmIgnoreChangedDests(self, notify, 2, dests));
    EXPECT_EQ(count_references(here), 1);
    EXPECT(dests[0] == here && dests[1] == here);
    EXPECT_CHANGES(notify, THERE " " YONDER);
}

INFERRED(a_destination_changed_after_ignoring_queues_last_and_once)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();

    for (int round = 0; round < 100; round++) {
        ignore(notify, here);
        touch(HERE);
    }
    EXPECT_CHANGES(notify, THERE " " YONDER " " HERE);
}

INFERRED(an_ignored_withdrawal_frees_the_destination_even_if_named_twice)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = dest_of(route);

    delete_route(self, route);
    release(dest);
    EXPECT(is_pending(notify, dest));
    OK(RtmIgnoreChangedDests(self, notify, 2, (RTM_DEST_HANDLE[]){dest, dest}));
    EXPECT(!exists(dest));
    ADD(THERE);
    EXPECT_CHANGES(notify, THERE);
}

INFERRED(a_fetched_record_stays_good_when_its_destination_is_ignored)
{
    RTM_NOTIFY_HANDLE notify = subscribe_with_three_pending();
    RTM_DEST_INFO record;
    UINT count = 1;

    OK(RtmGetChangedDests(self, notify, &count, &record));
    touch(HERE);
    ignore(notify, record.DestHandle);
    OK(RtmReleaseChangedDests(self, notify, 1, &record));
    EXPECT_EQ(count_references(here), 1);
    EXPECT_CHANGES(notify, THERE " " YONDER);
}

INFERRED(one_call_ignores_more_than_a_batch)
{
    static RTM_DEST_HANDLE dests[1000];
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    for (unsigned i = 0; i < COUNT_OF(dests); i++)
        dests[i] = dest_of(ADD(numbered_prefix(i).chars));
    OK(RtmIgnoreChangedDests(self, notify, COUNT_OF(dests) - 2, dests + 1));
    EXPECT_CHANGES(notify, "100.0.0.0/24 100.3.231.0/24");
}

enum {
    MODEL_DESTS = 12
};

/* What a subscription should hold: its marks, and its pending destinations, oldest first. */
struct model {
    RTM_NOTIFY_HANDLE notify;
    bool marked_only;
    bool marked[MODEL_DESTS];
    unsigned queue[MODEL_DESTS];
    unsigned length;
};

static unsigned place_in_queue(const struct model *model, unsigned dest)
{
    unsigned place = 0;

    while (place < model->length && model->queue[place] != dest)
        place++;
    return place;
}

static void model_change(struct model *model, unsigned dest)
{
    if (place_in_queue(model, dest) == model->length &&
        (model->marked[dest] || !model->marked_only))
        model->queue[model->length++] = dest;
}

static void model_remove(struct model *model, unsigned dest)
{
    unsigned place = place_in_queue(model, dest);

    if (place < model->length)
        memmove(&model->queue[place], &model->queue[place + 1],
                (--model->length - place) * sizeof model->queue[0]);
}

static void fetch_and_compare(struct model *model, unsigned limit)
{
    struct text wanted = {""};

    for (unsigned i = 0; i < limit && model->length > 0; i++) {
        append_word(&wanted, "%s", numbered_prefix(model->queue[0]).chars);
        model_remove(model, model->queue[0]);
    }
    EXPECT_TEXT(next_changes(model->notify, limit), wanted.chars);
}

static void add_or_withdraw(RTM_ROUTE_HANDLE *route, unsigned dest)
{
    if (*route)
        delete_route(self, *route);
    *route = *route ? NULL : ADD(numbered_prefix(dest).chars);
}

INFERRED(random_changes_marks_ignores_and_fetches_agree_with_a_model)
{
    struct model models[] = {{.marked_only = true}, {.marked_only = true}, {.marked_only = false}};
    RTM_ROUTE_HANDLE routes[MODEL_DESTS] = {NULL};
    RTM_DEST_HANDLE dests[MODEL_DESTS];
    struct random random = {20240};

    for (unsigned i = 0; i < MODEL_DESTS; i++) {
        add_or_withdraw(&routes[i], i);
        dests[i] = dest_of(routes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(models); i++)
        models[i].notify = subscribe(UCAST, models[i].marked_only ? RTM_NOTIFY_ONLY_MARKED_DESTS
                                                                  : RTM_CHANGE_TYPE_BEST);
    for (unsigned step = 0; step < 10000; step++) {
        struct model *model = &models[random_below(&random, COUNT_OF(models))];
        unsigned dest = random_below(&random, MODEL_DESTS);
        unsigned action = random_below(&random, 10);

        note_case("step %u", step);
        if (action < 4) {
            add_or_withdraw(&routes[dest], dest);
            for (size_t i = 0; i < COUNT_OF(models); i++)
                model_change(&models[i], dest);
        } else if (action < 6) {
            model->marked[dest] = action == 4;
            mark(model->notify, dests[dest], action == 4);
        } else if (action < 9) {
            model_remove(model, dest);
            ignore(model->notify, dests[dest]);
        } else {
            fetch_and_compare(model, 1 + dest % 3);
        }
        EXPECT_EQ(is_marked(model->notify, dests[dest]), model->marked[dest]);
        EXPECT_EQ(is_pending(model->notify, dests[dest]),
                  place_in_queue(model, dest) < model->length);
    }
}
