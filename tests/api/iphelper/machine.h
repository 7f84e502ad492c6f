/*
 * The fixture: the machine's own table, and one interface of it, "home".
 *
 * A test that changes anything is a ..._CHANGE, and runs only under --change. Its routes and
 * addresses lie in 198.18.0.0/15 and 2001:db8:7e57::/48, or are default routes of a metric that
 * loses to any other. They are deleted after each test, even a failed one, and home's settings are
 * put back.
 */
#ifndef IPHELPER_MACHINE_H
#define IPHELPER_MACHINE_H

#include <stdatomic.h>
#include <stdlib.h>

#include "addresses.h"
#include "harness/catalogue.h"
#include "harness/expect.h"
#include "harness/guard.h"

#define CHANGING(behaviour, basis, family) \
    DEFINE_OPTIONAL_TEST(behaviour, basis, family, "--change")
#define DOCUMENTED_IPV4(behaviour) DEFINE_TEST(behaviour, BASIS_DOCUMENTED, AF_INET)
#define DOCUMENTED_CHANGE(behaviour) CHANGING(behaviour, BASIS_DOCUMENTED, 0)
#define DOCUMENTED_CHANGE_IPV4(behaviour) CHANGING(behaviour, BASIS_DOCUMENTED, AF_INET)
#define INFERRED_CHANGE(behaviour) CHANGING(behaviour, BASIS_INFERRED, 0)
#define INFERRED_CHANGE_IPV4(behaviour) CHANGING(behaviour, BASIS_INFERRED, AF_INET)
#define INFERRED_CHANGE_IPV6(behaviour) CHANGING(behaviour, BASIS_INFERRED, AF_INET6)

/* IP Helper promises nothing about the last error, so OK and FAILS are not for it. */
#define SUCCEEDS(call) EXPECT_EQ(call, NO_ERROR)
#define EXPECT_ADDRESS(actual, wanted) \
    EXPECT_TEXT(spell_address(actual), spell_address(wanted).chars)
#define EXPECT_KEY(actual, wanted) EXPECT_TEXT(spell_key(actual), spell_key(wanted).chars)

enum {
    NO_SUCH_INDEX = 0x7e57e5,
    NO_SUCH_FAMILY = AF_APPLETALK,
    ROUTE_METRIC = 10,
    LOSING_METRIC = 9876,
};

struct home {
    NET_IFINDEX index;
    NET_LUID luid;
    SOCKADDR_INET address; /* of the test's family */
    UINT8 subnet_length;
};

extern ADDRESS_FAMILY family;
extern struct home home;

/* ---- Addresses of the test's family */

SOCKADDR_INET either(const char *ipv4, const char *ipv6);
SOCKADDR_INET on_link(void);
/* A neighbour of home, from 1 up, in the order of their addresses. */
SOCKADDR_INET gateway(uint8_t number);
/* A /24 or a /64, and an address in it. */
IP_ADDRESS_PREFIX net(uint8_t number);
SOCKADDR_INET inside(uint8_t number);
IP_ADDRESS_PREFIX host(SOCKADDR_INET address);
/* The number of the net that holds the prefix, or -1. */
int net_number(const IP_ADDRESS_PREFIX *prefix);
NET_IFINDEX loopback_index(void);
NET_LUID no_such_luid(void);

/* ---- Rows, which these only fill in: over home, through gateway 1, at ROUTE_METRIC */

MIB_IPFORWARD_ROW2 row_to(uint8_t number);
MIB_IPFORWARD_ROW2 losing_default_row(uint8_t gateway_number);
MIB_IPFORWARDROW old_row_to(uint8_t number);

/* ---- Calls that must succeed */

/* Creates row_to(number), and gives it. */
MIB_IPFORWARD_ROW2 add(uint8_t number);
/* What the table has under the row's key. */
MIB_IPFORWARD_ROW2 stored(MIB_IPFORWARD_ROW2 key);
MIB_IPFORWARDROW stored_old(MIB_IPFORWARD_ROW2 key);
MIB_IPFORWARD_ROW2 best_to(SOCKADDR_INET destination);
/* How many rows GetIpForwardTable2 lists with that prefix. */
uint32_t rows_with(IP_ADDRESS_PREFIX prefix);
/* Home's row, fit to be given to SetIpInterfaceEntry. */
MIB_IPINTERFACE_ROW home_row(void);
void set_home_metric(ULONG metric);

/* What GetIpForwardEntry2 returns for the row's key. */
DWORD look_for(MIB_IPFORWARD_ROW2 key);

/* Gives something that must not happen the time to. A slow machine can only hide a fault. */
void let_time_pass(void);

#endif
