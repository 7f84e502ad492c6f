/* bench-kernel.exe ROUTES: the program that rtm-run runs. An empty name is the synthetic table. */
#include <stdio.h>

#include "bench/kernel/orders.h"
#include "bench/work.h"
#include "harness/client.h"

int main(int count, char **arguments)
{
    const struct work work = work_plan(32, count > 1 && *arguments[1] ? arguments[1] : NULL);
    struct client client = client_register(32);
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 1}}};
    RTM_ROUTE_HANDLE probe = NULL;
    RTM_ROUTE_CHANGE_FLAGS flags;

    client.hop = NULL;
    must_succeed(RtmAddNextHop(client.entity, &hop, &client.hop, NULL), "RtmAddNextHop");
    putchar(READY);
    fflush(stdout);
    for (int order; (order = getchar()) != EOF;) {
        if (order == ADD_TABLE) {
            for (uint32_t i = 0; i < work.count; i++)
                client_add(&client, &work.adds[i]);
        } else if (probe) {
            must_succeed(RtmDeleteRouteToDest(client.entity, probe, &flags),
                         "RtmDeleteRouteToDest");
            probe = NULL;
        } else {
            probe = client_add(&client, &PROBE_NETWORK);
        }
    }
    return 0;
}
