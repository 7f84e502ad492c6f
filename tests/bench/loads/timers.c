/* What a timer on every route adds to the cost of adding and refreshing. */
#include "bench/loads/loads.h"

enum {
    AN_HOUR_MS = 3600 * 1000,
};

static void measure(const struct work *work, const char *row, ULONG lifetime_ms)
{
    const double empty = resident_bytes();
    const struct client client = client_of(1, NULL);

    print_figure(row, "add ns", add_all(&client, work, lifetime_ms));

    double start = seconds_now();

    for (uint32_t i = 0; i < work->count; i++)
        add_route(&client, &work->deletions[i].network, (struct route_options){20, 1, lifetime_ms},
                  NULL);
    print_figure(row, "refresh ns", lap(&start, work->count));
    print_figure(row, "bytes a route", (resident_bytes() - empty) / work->count);
    leave(&client);
}

void load_timers(struct work *work)
{
    measure(work, "no timers", INFINITE);
    measure(work, "a timer on each", AN_HOUR_MS);
}
