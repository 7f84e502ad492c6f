/* The set, the queue and the tree, each against a plain array. */
#include "core/base/id_queue.h"
#include "core/base/id_set.h"
#include "core/base/list.h"
#include "harness/random.h"
#include "internals/unit/unit.h"
#include "lib/base/tree.h"

enum {
    ITEMS = 2000,
    STEPS = 20000,
};

/* Ids in runs, as slabs give them, but over many chunks. */
static object_id nth_id(uint32_t index)
{
    return (1 + index / 50 * 3) << ID_CHUNK_SHIFT | (index % 50) << ID_SLOT_SHIFT;
}

START_TEST(a_set_holds_what_was_added_and_not_removed)
{
    static bool member[ITEMS];
    struct random random = {1};
    struct id_set set = {0};
    uint32_t size = 0;
    uint32_t position = 0;

    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t index = random_below(&random, ITEMS);

        ck_assert(id_set_contains(&set, nth_id(index)) == member[index]);
        if (member[index])
            id_set_remove(&set, nth_id(index));
        else
            ck_assert(id_set_add(&set, nth_id(index)));
        size += member[index] ? -1U : 1U;
        member[index] = !member[index];
    }
    for (object_id id; (id = id_set_pick(&set, &position)) != 0; size--) {
        ck_assert(member[(id_chunk(id) - 1) / 3 * 50 + id_slot(id)]);
        id_set_remove(&set, id);
    }
    ck_assert_uint_eq(size, 0);
    id_set_clear(&set);
}
END_TEST

START_TEST(a_set_does_not_grow_with_members_that_have_left)
{
    struct id_set set = {0};

    for (uint32_t chunk = 1; chunk < 10000; chunk++) {
        ck_assert(id_set_add(&set, chunk << ID_CHUNK_SHIFT));
        id_set_remove(&set, chunk << ID_CHUNK_SHIFT);
    }
    ck_assert_uint_le(set.capacity, 16);
    id_set_clear(&set);
}
END_TEST

/* ITEMS if there is none. */
static uint32_t oldest_of(const uint32_t queued_at[ITEMS])
{
    uint32_t oldest = ITEMS;

    for (uint32_t i = 0; i < ITEMS; i++) {
        if (queued_at[i] && (oldest == ITEMS || queued_at[i] < queued_at[oldest]))
            oldest = i;
    }
    return oldest;
}

START_TEST(a_queue_keeps_its_order_through_removals_anywhere)
{
    static uint32_t queued_at[ITEMS];
    struct random random = {2};
    struct id_queue queue = {0};

    for (uint32_t step = 1; step <= STEPS; step++) {
        /* Few items at first, so that the queue often runs empty. */
        const uint32_t index = random_below(&random, step < STEPS / 4 ? 3 : ITEMS);

        ck_assert(id_queue_reserve(&queue, nth_id(index)));
        ck_assert(id_queue_contains(&queue, nth_id(index)) == (queued_at[index] != 0));
        (queued_at[index] ? id_queue_remove : id_queue_append)(&queue, nth_id(index));
        queued_at[index] = queued_at[index] ? 0 : step;
        if (random_below(&random, 4) > 0)
            continue;

        const uint32_t oldest = oldest_of(queued_at);

        ck_assert_uint_eq(id_queue_take(&queue), oldest < ITEMS ? nth_id(oldest) : 0);
        if (oldest < ITEMS)
            queued_at[oldest] = 0;
    }
    id_queue_clear(&queue);
}
END_TEST

struct item {
    struct tree_node node;
    uint32_t key;
    bool present;
};

static int32_t order_items(const struct tree_node *a, const struct tree_node *b)
{
    return order_numbers(CONST_CONTAINER_OF(a, struct item, node)->key,
                         CONST_CONTAINER_OF(b, struct item, node)->key);
}

/* The true height, or a huge one if the subtree is out of balance. */
static int32_t balanced_height(const struct tree_node *node)
{
    if (!node)
        return 0;

    const int32_t left = balanced_height(node->child[0]);
    const int32_t right = balanced_height(node->child[1]);

    if (left > right + 1 || right > left + 1)
        return ITEMS;
    return 1 + (left > right ? left : right);
}

START_TEST(a_tree_stays_ordered_and_balanced)
{
    static struct item items[ITEMS + 1];
    struct tree tree = {.order = order_items};
    struct random random = {3};

    for (uint32_t step = 0; step < STEPS; step++) {
        /* In order at first, which is the worst case for balance. */
        const uint32_t key = step < ITEMS / 2 ? step : random_below(&random, ITEMS);
        struct item *item = &items[key];
        uint32_t next = key + 1;

        item->key = key;
        ck_assert_ptr_eq(tree_find(&tree, &item->node), item->present ? &item->node : NULL);
        (item->present ? tree_remove : tree_insert)(&tree, &item->node);
        item->present = !item->present;
        while (next < ITEMS && !items[next].present)
            next++;
        ck_assert_ptr_eq(tree_next(&tree, &item->node, false),
                         next < ITEMS ? &items[next].node : NULL);
        if (step % 16 == 0)
            ck_assert_int_lt(balanced_height(tree.root), 20);
    }
}
END_TEST

TCase *container_tests(void)
{
    TCase *tests = tcase_create("containers");

    tcase_add_test(tests, a_set_holds_what_was_added_and_not_removed);
    tcase_add_test(tests, a_set_does_not_grow_with_members_that_have_left);
    tcase_add_test(tests, a_queue_keeps_its_order_through_removals_anywhere);
    tcase_add_test(tests, a_tree_stays_ordered_and_balanced);
    return tests;
}
