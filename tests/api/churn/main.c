/*
 * Usage: churn 4|6
 *
 * Adds and deletes six million routes, each to a new prefix and with a timer, and fails if the
 * process grows. The first million only warm it up: freed slots wait a while before they are
 * reused.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/meters.h"
#include "harness/client.h"

enum {
    PAIRS = 6000000,
    WARM_UP = 1000000,
    PAIRS_BETWEEN_READINGS = 250000,
    LIVE_AT_ONCE = 4096,
    /* A fifth of a byte for each pair. */
    ALLOWED_GROWTH = 1 << 20,
    HOUR_MS = 3600 * 1000,
};

/* An odd multiplier gives each number three bytes of its own, and scatters them. */
static struct network nth_network(USHORT family, uint32_t number, struct random *random)
{
    const uint32_t unique = number * 0x9e3779b1;
    const uint64_t noise[2] = {random_next(random), random_next(random)};
    const uint32_t length = 24 + random_below(random, family == AF_INET ? 9 : 105);
    struct network address = {0};

    memcpy(address.bytes, noise, sizeof noise);
    for (uint32_t i = 0; i < 3; i++)
        address.bytes[i] = (uint8_t)(unique >> 8 * i);
    return network_around(&address, length);
}

/* Its timer outlasts the test, so that one which deleting leaves behind is never cleared away. */
static RTM_ROUTE_HANDLE add_new_route(const struct client *client, uint32_t number,
                                      struct random *random)
{
    const struct network network = nth_network(client->family, number, random);
    RTM_NET_ADDRESS address = client_address(client, &network);
    RTM_ROUTE_INFO info = {.BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {client->hop}}};
    RTM_ROUTE_HANDLE route = NULL;

    must_succeed(RtmAddRouteToDest(client->entity, &route, &address, &info,
                                   HOUR_MS + random_below(random, 100 * HOUR_MS), NULL, 0, NULL,
                                   NULL),
                 "RtmAddRouteToDest");
    return route;
}

int main(int argc, char **argv)
{
    static RTM_ROUTE_HANDLE live[LIVE_AT_ONCE];
    struct random random = {1};
    double warm = 0;
    double peak = 0;

    if (argc != 2 || (strcmp(argv[1], "4") != 0 && strcmp(argv[1], "6") != 0)) {
        fputs("Usage: churn 4|6\n", stderr);
        return 2;
    }

    const struct client client = client_register(argv[1][0] == '4' ? 32 : 128);

    for (uint32_t number = 0; number < PAIRS + LIVE_AT_ONCE; number++) {
        RTM_ROUTE_HANDLE *place = &live[number % LIVE_AT_ONCE];

        if (*place)
            must_succeed(RtmDeleteRouteToDest(client.entity, *place, NULL), "RtmDeleteRouteToDest");
        if (number < PAIRS)
            *place = add_new_route(&client, number, &random);
        if (number >= WARM_UP && number % PAIRS_BETWEEN_READINGS == 0) {
            const double resident = resident_bytes();

            warm = number == WARM_UP ? resident : warm;
            peak = resident > peak ? resident : peak;
        }
    }
    must_succeed(RtmDeregisterEntity(client.entity), "RtmDeregisterEntity");
    printf("IPv%s: %.0f KiB resident when warm, and at most %.0f KiB more\n", argv[1], warm / 1024,
           (peak - warm) / 1024);
    return warm > 0 && peak - warm <= ALLOWED_GROWTH ? EXIT_SUCCESS : EXIT_FAILURE;
}
