/* Takes a protocol number, and deletes the routes whose number no live run holds. */
#include "protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "kernel_route.h"

/* A socket that holds the number, or -1 if another run does. */
static int hold(uint32_t protocol)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    const int length = sprintf(name.sun_path + 1, "rtm-run/%u", protocol);
    const size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length;
    const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (holder >= 0 && bind(holder, (const struct sockaddr *)&name, (socklen_t)size) == 0)
        return holder;
    if (errno != EADDRINUSE)
        fail("cannot reserve a protocol number: %s", last_error());
    close(holder);
    return -1;
}

struct sweep {
    struct route_visitor visitor;
    struct mnl_socket *deleter; /* the dump has the other socket */
    bool tried[PROTOCOL_COUNT];
    int holders[PROTOCOL_COUNT];
    uint32_t found;
    uint32_t refused;
    struct batch batch;
};

struct refusal_count {
    struct refusal_listener listener;
    uint32_t count;
};

static void count_refusal(struct refusal_listener *listener, const struct refusal *refusal)
{
    (void)refusal;
    ((struct refusal_count *)listener)->count++;
}

static void send_deletions(struct sweep *sweep)
{
    struct refusal_count refusals = {{count_refusal}, 0};

    batch_send(&sweep->batch, sweep->deleter, &refusals.listener);
    sweep->refused += refusals.count;
}

static void delete_if_left(struct route_visitor *visitor, const struct kernel_route *route)
{
    struct sweep *sweep = (struct sweep *)visitor;
    const uint32_t number = (uint32_t)route->placement.protocol - FIRST_PROTOCOL;

    if (number >= PROTOCOL_COUNT)
        return;
    if (!sweep->tried[number])
        sweep->holders[number] = hold(route->placement.protocol);
    sweep->tried[number] = true;
    if (sweep->holders[number] < 0)
        return;
    sweep->found++;
    batch_add(&sweep->batch, REQUEST_DELETE, &route->placement, &route->prefix, &route->action);
    if (sweep->batch.count == BATCH_REQUESTS)
        send_deletions(sweep);
}

/* A dump can miss routes while others are deleted, so it is repeated until nothing more goes. */
static void remove_leftovers(struct mnl_socket *socket, struct sweep *sweep)
{
    uint32_t removed = 0;

    do {
        sweep->found = 0;
        sweep->refused = 0;
        kernel_routes_dump(socket, &sweep->visitor);
        send_deletions(sweep);
        removed += sweep->found - sweep->refused;
    } while (sweep->found > sweep->refused);
    if (removed > 0)
        say("removed %u route%s that a killed rtm-run left", removed, removed == 1 ? "" : "s");
}

uint8_t protocol_acquire(struct mnl_socket *socket)
{
    struct sweep sweep = {.visitor = {delete_if_left}, .deleter = netlink_open(0)};
    uint32_t own = 0;

    while ((sweep.holders[own] = hold(FIRST_PROTOCOL + own)) < 0) {
        if (++own == PROTOCOL_COUNT)
            fail("%d are running in this network namespace, and that is the most", PROTOCOL_COUNT);
    }
    sweep.tried[own] = true;
    remove_leftovers(socket, &sweep);
    for (uint32_t number = 0; number < PROTOCOL_COUNT; number++) {
        if (number != own && sweep.tried[number] && sweep.holders[number] >= 0)
            close(sweep.holders[number]);
    }
    mnl_socket_close(sweep.deleter);
    return (uint8_t)(FIRST_PROTOCOL + own);
}
