/*
 * Holds a whole table against the oracle, through the exports: fulltable [ROUTE-FILE]. Without a
 * file it generates one table for each family.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/client.h"

enum {
    GENERATED_PREFIXES = 50000,
    BATCH = 64,
};

struct trial {
    struct client client;
    struct networks networks; /* what the table should hold */
    struct random random;
    uint32_t compared;
    uint32_t wrong;
};

static uint32_t passed;
static uint32_t failed;

/* NULL stands for "nothing", on either side. */
static void compare(struct trial *trial, const RTM_NET_ADDRESS *actual,
                    const struct network *expected)
{
    bool same = !actual && !expected;

    if (actual && expected) {
        const RTM_NET_ADDRESS wanted = client_address(&trial->client, expected);

        same = memcmp(actual, &wanted, sizeof wanted) == 0;
    }
    trial->compared++;
    trial->wrong += !same;
}

static void compare_search(struct trial *trial, DWORD result, const RTM_DEST_INFO *found,
                           const struct network *expected)
{
    if (result != ERROR_NOT_FOUND)
        must_succeed(result, "a search");
    compare(trial, result == NO_ERROR ? &found->DestAddress : NULL, expected);
}

static void release(const struct trial *trial, RTM_DEST_INFO *info)
{
    must_succeed(RtmReleaseDestInfo(trial->client.entity, info), "RtmReleaseDestInfo");
}

static void look_up(struct trial *trial, const struct network *address)
{
    RTM_NET_ADDRESS wanted = client_address(&trial->client, address);
    RTM_DEST_INFO found;
    const DWORD result = RtmGetMostSpecificDestination(
        trial->client.entity, &wanted, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &found);

    compare_search(trial, result, &found,
                   oracle_longest(&trial->networks, address, address->length));
    if (result == NO_ERROR)
        release(trial, &found);
}

/* One up or down, wrapping at the ends of the address space. */
static struct network beside(struct network address, int step)
{
    const uint8_t wrapped = step > 0 ? 0x00 : 0xff;

    for (uint32_t i = address.length / 8U; i-- > 0;) {
        address.bytes[i] = (uint8_t)(address.bytes[i] + step);
        if (address.bytes[i] != wrapped)
            break;
    }
    return address;
}

/* The answer changes only at the edge of a prefix, so both sides of each edge cover every case. */
static void match_longest(struct trial *trial)
{
    const uint32_t bits = trial->networks.address_bits;
    const uint8_t zeros[16] = {0};
    uint8_t ones[16];

    memset(ones, 0xff, sizeof ones);
    for (uint32_t i = 0; i < trial->networks.count; i++) {
        const struct network *network = &trial->networks.items[i];
        const struct network first = network_address(network, bits, zeros);
        const struct network last = network_address(network, bits, ones);
        const struct network addresses[] = {beside(first, -1), first, last, beside(last, 1),
                                            network_random_address(network, bits, &trial->random)};

        for (size_t j = 0; j < sizeof addresses / sizeof addresses[0]; j++)
            look_up(trial, &addresses[j]);
    }
}

static void follow_chain(struct trial *trial, const struct network *expected)
{
    RTM_NET_ADDRESS start = client_address(&trial->client, expected);
    RTM_DEST_INFO found;
    DWORD result = RtmGetExactMatchDestination(trial->client.entity, &start, RTM_BEST_PROTOCOL,
                                               RTM_VIEW_MASK_UCAST, &found);

    compare_search(trial, result, &found, expected);
    while (result == NO_ERROR && expected) {
        RTM_DEST_INFO inner = found;

        expected = expected->length == 0
                       ? NULL
                       : oracle_longest(&trial->networks, expected, expected->length - 1U);
        result = RtmGetLessSpecificDestination(trial->client.entity, inner.DestHandle,
                                               RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &found);
        compare_search(trial, result, &found, expected);
        release(trial, &inner);
    }
}

static void follow_chains(struct trial *trial)
{
    for (uint32_t i = 0; i < trial->networks.count; i++)
        follow_chain(trial, &trial->networks.items[i]);
}

static const struct network *nth_network(const struct trial *trial, uint32_t index)
{
    return index < trial->networks.count ? &trial->networks.items[index] : NULL;
}

static void enumerate_destinations(struct trial *trial)
{
    RTM_ENTITY_HANDLE entity = trial->client.entity;
    RTM_DEST_INFO batch[BATCH];
    RTM_ENUM_HANDLE cursor;
    uint32_t seen = 0;

    must_succeed(RtmCreateDestEnum(entity, RTM_VIEW_MASK_UCAST, RTM_ENUM_START, NULL,
                                   RTM_BEST_PROTOCOL, &cursor),
                 "RtmCreateDestEnum");
    for (UINT count = BATCH; RtmGetEnumDests(entity, cursor, &count, batch) == NO_ERROR;
         count = 1 + random_below(&trial->random, BATCH)) {
        for (UINT i = 0; i < count; i++)
            compare(trial, &batch[i].DestAddress, nth_network(trial, seen++));
        must_succeed(RtmReleaseDests(entity, count, batch), "RtmReleaseDests");
    }
    compare(trial, NULL, nth_network(trial, seen));
    must_succeed(RtmDeleteEnumHandle(entity, cursor), "RtmDeleteEnumHandle");
}

static void enumerate_routes(struct trial *trial)
{
    RTM_ENTITY_HANDLE entity = trial->client.entity;
    RTM_ROUTE_HANDLE routes[BATCH];
    RTM_ENUM_HANDLE cursor;
    uint32_t seen = 0;

    must_succeed(RtmCreateRouteEnum(entity, NULL, RTM_VIEW_MASK_ANY, RTM_ENUM_START, NULL,
                                    RTM_MATCH_NONE, NULL, 0, &cursor),
                 "RtmCreateRouteEnum");
    for (UINT count = BATCH; RtmGetEnumRoutes(entity, cursor, &count, routes) == NO_ERROR;
         count = BATCH) {
        for (UINT i = 0; i < count; i++) {
            RTM_NET_ADDRESS address;

            must_succeed(RtmGetRouteInfo(entity, routes[i], NULL, &address), "RtmGetRouteInfo");
            compare(trial, &address, nth_network(trial, seen++));
        }
        must_succeed(RtmReleaseRoutes(entity, count, routes), "RtmReleaseRoutes");
    }
    compare(trial, NULL, nth_network(trial, seen));
    must_succeed(RtmDeleteEnumHandle(entity, cursor), "RtmDeleteEnumHandle");
}

static void check_table(struct trial *trial, const char *state)
{
    static const struct {
        const char *name;
        void (*run)(struct trial *trial);
    } checks[] = {
        {"longest matches", match_longest},
        {"less-specific chains", follow_chains},
        {"order of destinations", enumerate_destinations},
        {"order of routes", enumerate_routes},
    };

    printf("IPv%d, %s: %u prefixes\n", trial->client.family == AF_INET ? 4 : 6, state,
           trial->networks.count);
    for (size_t i = 0; i < sizeof checks / sizeof checks[0]; i++) {
        trial->compared = 0;
        trial->wrong = 0;
        checks[i].run(trial);
        printf("  %-22s %8u answers, %u wrong\n", checks[i].name, trial->compared, trial->wrong);
        fflush(stdout);
        passed += trial->wrong == 0;
        failed += trial->wrong != 0;
    }
}

static void delete_most(struct trial *trial, const RTM_ROUTE_HANDLE *routes)
{
    struct networks *networks = &trial->networks;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < networks->count; i++) {
        if (random_below(&trial->random, 4) == 0)
            networks->items[kept++] = networks->items[i];
        else
            must_succeed(RtmDeleteRouteToDest(trial->client.entity, routes[i], NULL),
                         "RtmDeleteRouteToDest");
    }
    networks->count = kept;
    networks_settle(networks);
}

static void try_table(struct networks networks)
{
    struct trial trial = {client_register(networks.address_bits), networks, {1}, 0, 0};
    RTM_ROUTE_HANDLE *routes = must_allocate(networks.count, sizeof *routes);
    uint32_t *order = shuffled_indexes(networks.count, &trial.random);

    for (uint32_t i = 0; i < networks.count; i++)
        routes[order[i]] = client_add(&trial.client, &networks.items[order[i]]);
    check_table(&trial, "added in random order");
    delete_most(&trial, routes);
    check_table(&trial, "most deleted again");
    must_succeed(RtmDeregisterEntity(trial.client.entity), "RtmDeregisterEntity");
    free(order);
    free(routes);
}

int main(int argc, char **argv)
{
    for (uint32_t bits = 32; bits <= 128; bits *= 4) {
        const struct networks networks = argc > 1
                                             ? networks_read(argv[1], bits)
                                             : networks_generate(bits, GENERATED_PREFIXES, bits);

        if (networks.count > 0)
            try_table(networks);
        free(networks.items);
    }
    printf("%u passed, %u failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
