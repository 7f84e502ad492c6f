/* The loads that only this library is put under. Each runs in a process of its own, on IPv4. */
#ifndef BENCH_LOADS_H
#define BENCH_LOADS_H

#include <pthread.h>

#include "bench/meters.h"
#include "bench/work.h"
#include "harness/client.h"

void load_subscribers(struct work *work);
void load_churn(struct work *work);
void load_marks(struct work *work);
void load_timers(struct work *work);
void load_readers(struct work *work);
void load_searches(struct work *work);
void load_cached_searches(struct work *work);
void load_stalls(struct work *work);
/* These make their own routes. */
void load_growth(uint32_t number);
void load_small_table(void);
void load_crowded_destination(const char *row, uint32_t count);
void load_crowded_ip_network(const char *row, uint32_t count);
void load_crowded_ipx_network(const char *row, uint32_t count);
void load_own_routes(const char *row, uint32_t count);
void load_list_deletion(const char *row, uint32_t count);

/* Four /24s in every seven, from the lowest: the trie is as dense at any size. */
static inline struct network network_numbered(uint32_t number)
{
    const uint32_t block = number + number / 4 * 3;

    return (struct network){{(uint8_t)(block >> 16), (uint8_t)(block >> 8), (uint8_t)block}, 24};
}

struct route_options {
    ULONG preference;
    ULONG metric;
    ULONG lifetime_ms;
};

/* An entity of this protocol, with one next hop. */
struct client client_of(ULONG protocol, RTM_EVENT_CALLBACK callback);
RTM_NEXTHOP_HANDLE add_hop(const struct client *client, uint32_t number);
/* Adds or refreshes. With `route`, the caller gets a reference. */
void add_route(const struct client *client, const struct network *network,
               struct route_options options, RTM_ROUTE_HANDLE *route);
void add_route_with(const struct client *client, const struct network *network,
                    struct route_options options, RTM_ROUTE_CHANGE_FLAGS flags,
                    RTM_ROUTE_HANDLE *route);
/* Adds the first `count` numbered networks in a random order. `routes` is NULL, or gets a reference
 * to each. */
void add_numbered(const struct client *client, uint32_t count, RTM_ROUTE_HANDLE *routes);
/* Adds the whole table, and gives the nanoseconds that each route took. */
double add_all(const struct client *client, const struct work *work, ULONG lifetime_ms);
void leave(const struct client *client);
pthread_t start_thread(void *(*body)(void *), void *argument);

#endif
