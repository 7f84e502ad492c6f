/*
 * Times one routing table on one family: bench 4|6 [ROUTE-FILE]. Prints a line of tab-separated
 * fields, or nothing if the file has no prefix of that family: the name, the number of prefixes,
 * ns for an add, a lookup, a step of a walk and a delete, and bytes a route.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/meters.h"
#include "bench/subject.h"

enum {
    LOOKUPS = 1000000,
    SYNTHETIC_IPV4 = 1100000,
    SYNTHETIC_IPV6 = 180000,
};

struct lookup {
    struct network address;
    uint8_t answer;
};

struct deletion {
    struct network network;
    uint32_t added_as;
};

/* Laid out in the order of use, so that the driver adds no cache misses of its own. */
struct work {
    uint32_t count;
    struct network *adds;
    struct lookup *lookups;
    struct deletion *deletions;
    uint64_t total_length;
};

static struct work plan(const struct networks *networks)
{
    const uint32_t count = networks->count;
    struct work work = {count, must_allocate(count, sizeof *work.adds),
                        must_allocate(LOOKUPS, sizeof *work.lookups),
                        must_allocate(count, sizeof *work.deletions), 0};
    struct random random = {1};
    uint32_t *add_order = shuffled_indexes(count, &random);
    uint32_t *delete_order = shuffled_indexes(count, &random);

    for (uint32_t i = 0; i < count; i++) {
        work.adds[i] = networks->items[add_order[i]];
        work.total_length += work.adds[i].length;
    }
    for (uint32_t i = 0; i < count; i++)
        work.deletions[i] = (struct deletion){work.adds[delete_order[i]], delete_order[i]};
    for (uint32_t i = 0; i < LOOKUPS; i++) {
        const struct network address = network_random_address(
            &networks->items[random_below(&random, count)], networks->address_bits, &random);

        work.lookups[i] =
            (struct lookup){address, oracle_longest(networks, &address, address.length)->length};
    }
    free(add_order);
    free(delete_order);
    return work;
}

/* Nanoseconds for each of `count` operations since *start, which it moves to now. */
static double lap(double *start, uint32_t count)
{
    const double previous = *start;

    *start = seconds_now();
    return (*start - previous) * 1e9 / count;
}

static bool measure(const struct networks *networks, const struct work *work)
{
    uint32_t wrong = 0;

    subject_start(networks);

    const double empty = resident_bytes();

    subject_open(networks);

    double start = seconds_now();

    for (uint32_t i = 0; i < work->count; i++)
        subject_add(i, &work->adds[i]);

    const double add = lap(&start, work->count);
    const double bytes = (resident_bytes() - empty) / work->count;

    start = seconds_now();
    for (uint32_t i = 0; i < LOOKUPS; i++)
        wrong += subject_lookup(&work->lookups[i].address) != work->lookups[i].answer;

    const double lookup = lap(&start, LOOKUPS);

    wrong += subject_walk() != work->total_length;

    const double walk = lap(&start, work->count);

    for (uint32_t i = 0; i < work->count; i++)
        subject_delete(work->deletions[i].added_as, &work->deletions[i].network);

    const double deletion = lap(&start, work->count);

    wrong += subject_walk() != 0;
    subject_close();
    if (wrong > 0)
        fprintf(stderr, "%s gave %u wrong answers\n", subject_name, wrong);
    else
        printf("%s\t%u\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\n", subject_name, work->count, add, lookup,
               walk, deletion, bytes);
    return wrong == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "4") != 0 && strcmp(argv[1], "6") != 0)) {
        fputs("usage: bench 4|6 [ROUTE-FILE]\n", stderr);
        return EXIT_FAILURE;
    }

    const uint32_t bits = argv[1][0] == '4' ? 32 : 128;
    const uint32_t synthetic_count = bits == 32 ? SYNTHETIC_IPV4 : SYNTHETIC_IPV6;
    const struct networks networks =
        argc == 3 ? networks_read(argv[2], bits) : networks_generate(bits, synthetic_count, 1);
    bool right = true;

    if (networks.count > 0) {
        const struct work work = plan(&networks);

        right = measure(&networks, &work);
        free(work.adds);
        free(work.lookups);
        free(work.deletions);
    }
    free(networks.items);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
