/*
 * The clients that every test of RTMv1 starts with, and short ways to write routes of either
 * family.
 *
 * `alice` and `bob` have events, and protocols that rank alike. RTMv2's fixture is there too. Tests
 * tell routes apart by their cost, which is IP's metric or IPX's ticks. Network number n is the
 * IPX network n, or the nth /24 of IP.
 */
#ifndef RTMV1_CLIENTS_H
#define RTMV1_CLIENTS_H

#include "api/rtmv1/signals.h"
#include "harness/suite.h"

#include <rtm.h>

enum {
    IP = RTM_PROTOCOL_FAMILY_IP,
    IPX = RTM_PROTOCOL_FAMILY_IPX,
    ALICE_PROTOCOL = 2001,
    BOB_PROTOCOL = 2002,
    CAROL_PROTOCOL = 2003,
    THIS_NETWORK = RTM_ONLY_THIS_NETWORK,
    THIS_INTERFACE = RTM_ONLY_THIS_INTERFACE,
    THIS_PROTOCOL = RTM_ONLY_THIS_PROTOCOL,
    BEST_ROUTES = RTM_ONLY_BEST_ROUTES,
};

/* The members that the two families share can be read through either. */
union any_route {
    RTM_IP_ROUTE ip;
    RTM_IPX_ROUTE ipx;
};

struct client {
    HANDLE handle;
    HANDLE signal;
};

extern DWORD tested_family;
extern struct client alice;
extern struct client bob;

#define DEFINE_V1_TEST(behaviour, basis, family_, suffix) \
    static void behaviour(void);                          \
    DEFINE_TEST(behaviour##suffix, basis, AF_INET)        \
    {                                                     \
        clients_setup(family_);                           \
        behaviour();                                      \
        clients_teardown();                               \
    }
#define FOR_IP(basis, behaviour) \
    DEFINE_V1_TEST(behaviour, BASIS_##basis, IP, _in_ip) static void behaviour(void)
#define FOR_IPX(basis, behaviour) \
    DEFINE_V1_TEST(behaviour, BASIS_##basis, IPX, _in_ipx) static void behaviour(void)
#define FOR_BOTH(basis, behaviour)                         \
    DEFINE_V1_TEST(behaviour, BASIS_##basis, IPX, _in_ipx) \
    DEFINE_TEST(behaviour##_in_ip, BASIS_##basis, AF_INET) \
    {                                                      \
        clients_setup(IP);                                 \
        behaviour();                                       \
        clients_teardown();                                \
    }                                                      \
    static void behaviour(void)

void clients_setup(DWORD protocol_family);
/* Deregisters whichever of the two is still there. */
void clients_teardown(void);

struct client client_join(DWORD protocol, DWORD flags);
void client_leave(struct client *client);

/* For calls that return no error code: they give this value, and set that last error. */
#define GIVES(call, value, error) \
    (reset_last_error(), EXPECT((call) == (value)), EXPECT_EQ(GetLastError(), error))

struct sketch {
    uint32_t network;
    uint16_t cost;
    DWORD interface_id;
    uint8_t next_hop; /* the address's last byte */
    DWORD protocol;
};
#define SKETCH(...) ((union any_route[]){route_from(&(struct sketch){.network = __VA_ARGS__})})
union any_route route_from(const struct sketch *sketch);
size_t route_size(void);
uint32_t network_of(const union any_route *route);
uint32_t cost_of(const union any_route *route);
DWORD ipv4(uint8_t a, uint8_t b, uint8_t c, uint8_t d);

/*
 * What became of a best route is written "+5" or "-5" if it is the first or was the last, "5>3" if
 * it changed, and "=" if not. A deletion does not tell the previous cost, so it gives "-" or ">3".
 * These also expect the buffers that the flags do not name to be untouched.
 */
#define PUT(client, ...) put_route((client).handle, SKETCH(__VA_ARGS__), INFINITE)
#define DROP(client, ...) drop_route((client).handle, SKETCH(__VA_ARGS__))
struct text put_route(HANDLE client, union any_route *route, DWORD time_to_live);
struct text drop_route(HANDLE client, union any_route *route);
/* Empties the client's queue. */
struct text messages_of(struct client client);

/* The best route to the network, which must have one. */
union any_route best_route(uint32_t network);
/* These give costs: of what an enumeration has left, sorted; the same of a new one; in the table's
 * order. */
struct text rest_of(HANDLE enumeration);
struct text enumerate(DWORD flags, union any_route *criteria);
struct text in_order(DWORD flags, union any_route *criteria);

#endif
