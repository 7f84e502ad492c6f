/* Random changes against a plain array, with enumerations of several ages open throughout. */
#include <stdlib.h>

#include "api/rtmv1/clients.h"

enum {
    NETWORKS = 400,
    INTERFACES = 2,
    /* A place is an owner and an interface. Each has costs of its own, so there are no ties. */
    PLACES = 2 * INTERFACES,
    READERS = 4,
};

/* 0 where there is no route. */
struct costs {
    uint16_t at[NETWORKS][PLACES];
};

struct reader {
    HANDLE enumeration;
    struct costs unread;
};

static struct costs model;
static struct random draws;

static uint32_t best_cost(uint32_t network)
{
    uint32_t best = 0;

    for (uint32_t place = 0; place < PLACES; place++) {
        const uint32_t cost = model.at[network][place];

        if (cost != 0 && (best == 0 || cost < best))
            best = cost;
    }
    return best;
}

static struct text change_text(uint32_t before, uint32_t after)
{
    struct text text = {0};

    if (before == 0 && after != 0)
        append_word(&text, "+%u", after);
    else if (before != 0 && after == 0)
        append_word(&text, "-%u", before);
    else if (before != after)
        append_word(&text, "%u>%u", before, after);
    return text;
}

static void change_something(struct client listener)
{
    const uint32_t network = random_below(&draws, NETWORKS);
    const uint32_t place = random_below(&draws, PLACES);
    const uint32_t first_own = place - place % INTERFACES;
    const uint16_t cost = (uint16_t)(PLACES * (1 + random_below(&draws, 5)) + place);
    const uint32_t before = best_cost(network);
    const uint32_t choice = random_below(&draws, 4);
    union any_route route = *SKETCH(network, cost, place % INTERFACES);
    HANDLE owner = place < INTERFACES ? alice.handle : bob.handle;
    uint16_t *costs = model.at[network];

    if (choice == 0) {
        FAILS(RtmDeleteRoute(owner, &route, NULL, NULL),
              costs[place] ? NO_ERROR : ERROR_NO_SUCH_ROUTE);
        costs[place] = 0;
    } else if (choice == 1) {
        FAILS(RtmBlockDeleteRoutes(owner, THIS_NETWORK, &route),
              costs[first_own] || costs[first_own + 1] ? NO_ERROR : ERROR_NO_ROUTES);
        costs[first_own] = costs[first_own + 1] = 0;
    } else {
        put_route(owner, &route, INFINITE);
        costs[place] = cost;
    }
    EXPECT_TEXT(messages_of(listener), change_text(before, best_cost(network)).chars);
}

static void start_reading(struct reader *reader)
{
    const DWORD flags =
        random_below(&draws, 2) * BEST_ROUTES | random_below(&draws, 2) * THIS_INTERFACE;
    uint32_t networks = 0;

    reader->enumeration =
        RtmCreateEnumerationHandle(tested_family, flags, SKETCH(0, .interface_id = 1));
    reader->unread = model;
    for (uint32_t network = 0; network < NETWORKS; network++) {
        networks += best_cost(network) != 0;
        for (uint32_t place = 0; place < PLACES; place++) {
            if (((flags & BEST_ROUTES) && model.at[network][place] != best_cost(network)) ||
                ((flags & THIS_INTERFACE) && place % INTERFACES != 1))
                reader->unread.at[network][place] = 0;
        }
    }
    EXPECT_EQ(RtmGetNetworkCount(tested_family), networks);
}

/* False, with the enumeration closed, at its end. */
static bool read_one(struct reader *reader)
{
    static const struct costs none;
    union any_route route;

    if (reader->enumeration && RtmEnumerateGetNextRoute(reader->enumeration, &route) == NO_ERROR) {
        uint16_t *cost = &reader->unread.at[network_of(&route)][cost_of(&route) % PLACES];

        EXPECT_EQ(cost_of(&route), *cost);
        *cost = 0;
        return true;
    }
    EXPECT(memcmp(&reader->unread, &none, sizeof none) == 0);
    if (reader->enumeration)
        OK(RtmCloseEnumerationHandle(reader->enumeration));
    reader->enumeration = NULL;
    return false;
}

FOR_BOTH(INFERRED, messages_counts_and_snapshots_agree_with_a_model)
{
    static struct reader readers[READERS];
    const char *soak = getenv("SOAK");
    struct client listener = client_join(CAROL_PROTOCOL, 0);

    memset(&model, 0, sizeof model);
    draws = (struct random){1 + tested_family};
    for (uint32_t step = soak && *soak ? 60000 : 4000; step > 0; step--) {
        note_case("%u steps from the end", step);
        change_something(listener);
        for (uint32_t i = 0; i < READERS; i++) {
            if (random_below(&draws, 1 + i) == 0 && !read_one(&readers[i]))
                start_reading(&readers[i]);
        }
    }
    for (uint32_t i = 0; i < READERS;)
        i += !read_one(&readers[i]);
    client_leave(&listener);
}
