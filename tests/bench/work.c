#include "bench/work.h"

#include <stdlib.h>

/* With the duplicates gone, about the sizes of the Internet's tables. */
enum {
    SYNTHETIC_IPV4 = 1100000,
    SYNTHETIC_IPV6 = 180000,
};

struct work work_plan(uint32_t address_bits, const char *path)
{
    const uint32_t synthetic_count = address_bits == 32 ? SYNTHETIC_IPV4 : SYNTHETIC_IPV6;
    struct work work = {.networks = path ? networks_read(path, address_bits)
                                         : networks_generate(address_bits, synthetic_count, 1)};

    work.count = work.networks.count;
    if (work.count == 0)
        return work;

    struct random random = {1};
    uint32_t *add_order = shuffled_indexes(work.count, &random);
    uint32_t *delete_order = shuffled_indexes(work.count, &random);

    work.adds = must_allocate(work.count, sizeof *work.adds);
    work.deletions = must_allocate(work.count, sizeof *work.deletions);
    for (uint32_t i = 0; i < work.count; i++) {
        work.adds[i] = work.networks.items[add_order[i]];
        work.total_length += work.adds[i].length;
    }
    for (uint32_t i = 0; i < work.count; i++)
        work.deletions[i] = (struct deletion){work.adds[delete_order[i]], delete_order[i]};
    free(add_order);
    free(delete_order);
    return work;
}

void work_plan_lookups(struct work *work)
{
    const struct networks *networks = &work->networks;
    struct random random = {2};

    work->lookups = must_allocate(LOOKUPS, sizeof *work->lookups);
    for (uint32_t i = 0; i < LOOKUPS; i++) {
        const struct network address = network_random_address(
            &networks->items[random_below(&random, work->count)], networks->address_bits, &random);

        work->lookups[i] =
            (struct lookup){address, oracle_longest(networks, &address, address.length)->length};
    }
}

void work_free(struct work *work)
{
    free(work->networks.items);
    free(work->adds);
    free(work->deletions);
    free(work->lookups);
}
