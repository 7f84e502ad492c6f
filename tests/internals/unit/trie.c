/* The trie, against a list that is searched from end to end. */
#include "core/trie/trie.h"

#include <string.h>

#include "harness/networks.h"
#include "internals/unit/unit.h"

enum {
    CAPACITY = 1200,
};

struct model {
    struct trie trie;
    struct random random;
    uint32_t address_bits;
    uint32_t varied_bytes; /* the others are nearly constant, which crowds few nodes */
    uint32_t count;
    struct network networks[CAPACITY];
    uint32_t values[CAPACITY];
};

static const struct {
    uint32_t address_bits;
    uint32_t varied_bytes;
} shapes[] = {{32, 0xf}, {32, 0x1}, {32, 0x4}, {128, 0xffff}, {128, 0x0020}, {128, 0x8000}};

static struct model model;

static struct trie_prefix as_prefix(const struct network *network)
{
    struct trie_prefix prefix;

    trie_prefix_make(&prefix, network->bytes, model.address_bits / 8, network->length);
    return prefix;
}

static struct network random_address(void)
{
    struct network address = {.length = (uint8_t)model.address_bits};

    for (uint32_t i = 0; i < model.address_bits / 8; i++) {
        if ((model.varied_bytes >> i & 1) || random_below(&model.random, 64) == 0)
            address.bytes[i] = (uint8_t)random_next(&model.random);
    }
    return address;
}

static struct network random_network(void)
{
    const struct network address = random_address();

    return network_around(&address, random_below(&model.random, model.address_bits + 1));
}

static uint32_t naive_find(const struct network *network)
{
    for (uint32_t i = 0; i < model.count; i++) {
        if (network_compare(&model.networks[i], network) == 0)
            return model.values[i];
    }
    return 0;
}

static uint32_t naive_longest(const struct network *address, uint32_t length)
{
    uint32_t value = 0;
    uint32_t shortest_accepted = 0;

    for (uint32_t i = 0; i < model.count; i++) {
        const struct network *network = &model.networks[i];

        if (network->length > length || network->length < shortest_accepted)
            continue;

        const struct network around = network_around(address, network->length);

        if (network_compare(&around, network) == 0) {
            value = model.values[i];
            shortest_accepted = network->length;
        }
    }
    return value;
}

/* The index of the first network after `from`, or at it; the count if there is none. */
static uint32_t naive_next(const struct network *from, bool inclusive)
{
    uint32_t next = model.count;

    for (uint32_t i = 0; i < model.count; i++) {
        if (network_compare(&model.networks[i], from) >= (inclusive ? 0 : 1) &&
            (next == model.count || network_compare(&model.networks[i], &model.networks[next]) < 0))
            next = i;
    }
    return next;
}

static void check_walk(struct network from, bool inclusive, uint32_t steps)
{
    const struct trie_prefix start = as_prefix(&from);
    struct trie_walk walk;
    uint32_t values[7];
    uint32_t count = 0;
    uint32_t used = 0;

    trie_walk_start(&walk, &model.trie, &start, inclusive);
    for (; steps > 0; steps--, inclusive = false) {
        const uint32_t next = naive_next(&from, inclusive);

        if (used == count) {
            count = trie_walk_read(&walk, values, 1 + steps % 7);
            used = 0;
        }
        ck_assert_uint_eq(count ? values[used++] : 0, next < model.count ? model.values[next] : 0);
        if (next == model.count)
            return;
        from = model.networks[next];
    }
}

static void check_searches(void)
{
    const bool present = model.count > 0 && random_below(&model.random, 2) == 0;
    const struct network network =
        present ? model.networks[random_below(&model.random, model.count)] : random_network();
    const struct network address =
        network_random_address(&network, model.address_bits, &model.random);
    const uint32_t length = random_below(&model.random, model.address_bits + 1);
    const struct trie_prefix prefix = as_prefix(&network);

    ck_assert_uint_eq(trie_find(&model.trie, &prefix), naive_find(&network));
    ck_assert_uint_eq(trie_longest(&model.trie, address.bytes, length),
                      naive_longest(&address, length));
    check_walk(network, random_below(&model.random, 2) == 0, 3);
}

static void insert_random(void)
{
    static uint32_t latest_value;
    const struct network network = random_network();
    const struct trie_prefix prefix = as_prefix(&network);

    if (model.count == CAPACITY || naive_find(&network))
        return;
    ck_assert(trie_insert(&model.trie, &prefix, ++latest_value));
    model.networks[model.count] = network;
    model.values[model.count++] = latest_value;
}

static void remove_random(void)
{
    if (model.count == 0)
        return;

    const uint32_t index = random_below(&model.random, model.count--);
    const struct trie_prefix prefix = as_prefix(&model.networks[index]);

    trie_remove(&model.trie, &prefix);
    model.networks[index] = model.networks[model.count];
    model.values[index] = model.values[model.count];
}

static void start_model(int shape)
{
    model = (struct model){.random = {(uint64_t)shape},
                           .address_bits = shapes[shape].address_bits,
                           .varied_bytes = shapes[shape].varied_bytes};
}

START_TEST(agrees_with_a_naive_list_while_it_grows_and_shrinks)
{
    start_model(_i);
    for (uint32_t step = 0; step < 2 * CAPACITY; step++) {
        (random_below(&model.random, 5) > 0 ? insert_random : remove_random)();
        check_searches();
    }
    check_walk((struct network){0}, true, UINT32_MAX);
    while (model.count > 0) {
        (random_below(&model.random, 5) > 0 ? remove_random : insert_random)();
        check_searches();
    }
    ck_assert_uint_eq(model.trie.root, 0);
    trie_clear(&model.trie);
}
END_TEST

START_TEST(reuses_the_nodes_that_it_frees)
{
    uint32_t pages_after_warm_up = 0;

    start_model(3);
    for (uint32_t round = 0; round < 20; round++) {
        model.random.state = 1;
        while (model.count < CAPACITY)
            insert_random();
        while (model.count > 0)
            remove_random();
        if (round == 0)
            pages_after_warm_up = model.trie.pool.page_count;
    }
    ck_assert_uint_eq(model.trie.pool.page_count, pages_after_warm_up);
    trie_clear(&model.trie);
}
END_TEST

START_TEST(is_unchanged_by_an_insert_that_finds_no_memory)
{
    struct network network = {{0x20}, 128};
    uint32_t chains_freed = 0;

    start_model(3);
    /* Each of these needs a chain of nodes, so some run out part of the way up. */
    for (uint32_t value = 1; value <= 1000; value++) {
        memcpy(&network.bytes[1], &value, 2);

        const struct trie_prefix prefix = as_prefix(&network);

        faults_begin(1);
        const bool inserted = trie_insert(&model.trie, &prefix, value);
        ck_assert(faults_end() != inserted);
        if (!inserted) {
            chains_freed += model.trie.pool.freed[1] != 0;
            ck_assert_uint_eq(trie_find(&model.trie, &prefix), 0);
            check_walk((struct network){0}, true, 3);
            ck_assert(trie_insert(&model.trie, &prefix, value));
        }
        model.networks[model.count] = network;
        model.values[model.count++] = value;
    }
    ck_assert_uint_gt(chains_freed, 3);
    check_walk((struct network){0}, true, UINT32_MAX);
    faults_begin(1);
    while (model.count > 0)
        remove_random();
    faults_end();
    ck_assert_uint_eq(model.trie.root, 0);
    trie_clear(&model.trie);
}
END_TEST

TCase *trie_tests(void)
{
    TCase *tests = tcase_create("trie");

    tcase_add_loop_test(tests, agrees_with_a_naive_list_while_it_grows_and_shrinks, 0,
                        sizeof shapes / sizeof shapes[0]);
    tcase_add_test(tests, reuses_the_nodes_that_it_frees);
    tcase_add_test(tests, is_unchanged_by_an_insert_that_finds_no_memory);
    return tests;
}
