/* Checks of the support functions, on a machine with the loopback and `index` at 10.0.1.1/24. */
#include "recorder.h"

#include <stdint.h>

enum {
    NO_INTERFACE = 999,
    FULL_PROTOCOL = 9,  /* runs, and has MIB functions */
    BARE_PROTOCOL = 10, /* runs, and has none */
};

typedef DWORD(WINAPI *validate_ex)(DWORD, DWORD, DWORD, void *, GUID *, void *);

static union {
    MIB_OPAQUE_INFO info;
    BYTE bytes[8192];
} answer;
static DWORD answer_size;

#define ANSWER(type) ((type *)&answer.bytes[8])
#define QUERY(...) sizeof((DWORD[]){__VA_ARGS__}), ((DWORD[]){__VA_ARGS__})
#define ASK(call, ...)            \
    (answer_size = sizeof answer, \
     support->call(IPRTRMGR_PID, QUERY(__VA_ARGS__), &answer_size, &answer))

static void check_validation(void)
{
    void *const *slots = (void *const *)((BYTE *)support + 8);
    const validate_ex twelfth = (validate_ex)slots[11];
    RTM_NET_ADDRESS dest = {.AddressFamily = AF_INET, .NumBits = 32};
    union {
        RTM_ROUTE_INFO route;
        BYTE bytes[sizeof(RTM_ROUTE_INFO)];
    } got, wanted;

    EXPECT(support->dwVersion == 0x500 && is_zero(&slots[12], 504 - 12 * sizeof(void *)));
    memset(&got, 0xCC, sizeof got);
    wanted = got;
    wanted.route.PrefInfo.Preference = 120;
    EXPECT(support->ValidateRoute(PROTO_IP_RIP, &got, &dest) == NO_ERROR);
    EXPECT(memcmp(got.bytes, wanted.bytes, sizeof got) == 0);
    EXPECT(twelfth(PROTO_IP_OSPF, 0, 0x21, &got, NULL, &dest) == NO_ERROR);
    EXPECT(support->ValidateRoute(PROTO_IP_RIP, NULL, &dest) == ERROR_INVALID_PARAMETER);
    dest.NumBits = 33;
    EXPECT(support->ValidateRoute(PROTO_IP_RIP, &got, &dest) == ERROR_INVALID_PARAMETER);
    EXPECT(twelfth(PROTO_IP_RIP, 0, 0x21, &got, NULL, &dest) == ERROR_INVALID_PARAMETER);
    EXPECT(got.route.PrefInfo.Preference == 110);
    dest = (RTM_NET_ADDRESS){.AddressFamily = AF_INET6, .NumBits = 128};
    EXPECT(support->ValidateRoute(PROTO_IP_RIP, &got, &dest) == NO_ERROR);
    dest.NumBits = 129;
    EXPECT(support->ValidateRoute(PROTO_IP_RIP, &got, &dest) == ERROR_INVALID_PARAMETER);
}

static void check_dispatch(void)
{
    DWORD out = 0;
    DWORD size = 0;

    EXPECT(support->MIBEntryCreate(FULL_PROTOCOL, QUERY(0)) == 104);
    EXPECT(support->MIBEntryDelete(FULL_PROTOCOL, QUERY(0)) == 204);
    EXPECT(support->MIBEntrySet(FULL_PROTOCOL, QUERY(0)) == 304);
    EXPECT(support->MIBEntryGet(FULL_PROTOCOL, QUERY(0), &size, &out) == 404);
    EXPECT(support->MIBEntryGetFirst(FULL_PROTOCOL, QUERY(0), &size, &out) == 504);
    EXPECT(support->MIBEntryGetNext(FULL_PROTOCOL, QUERY(0, 0), &size, &out) == 608);
    EXPECT(out == FULL_PROTOCOL && size == 4);
    EXPECT(support->MIBEntryGet(BARE_PROTOCOL, QUERY(0), &size, &out) == ERROR_CAN_NOT_COMPLETE);
    EXPECT(support->MIBEntryGet(77, QUERY(0), &size, &out) == ERROR_INVALID_PARAMETER);
    EXPECT(support->MIBEntrySet(77, QUERY(0)) == ERROR_INVALID_PARAMETER);
}

void check_support_functions(DWORD index)
{
    check_validation();
    check_dispatch();
    EXPECT(support->DemandDialRequest(own_id, index) == ERROR_CAN_NOT_COMPLETE);
    EXPECT(support->DemandDialRequest(own_id, NO_INTERFACE) == ERROR_INVALID_PARAMETER);
    EXPECT(support->SetInterfaceReceiveType(own_id, index, IR_PROMISCUOUS_MULTICAST, TRUE) ==
           NO_ERROR);
    EXPECT(support->SetInterfaceReceiveType(own_id, NO_INTERFACE, IR_PROMISCUOUS, TRUE) ==
           ERROR_INVALID_PARAMETER);
    EXPECT(support->HasMulticastBoundary(index, inet_addr("239.1.1.1")) == FALSE);
    record("support checked");
}

static void check_interfaces(DWORD index)
{
    const MIB_IFROW *row = ANSWER(MIB_IFROW);

    EXPECT(ASK(MIBEntryGet, IF_NUMBER) == NO_ERROR && answer_size == 12 && *ANSWER(DWORD) == 2);
    EXPECT(ASK(MIBEntryGet, IF_TABLE) == NO_ERROR && answer.info.dwId == IF_TABLE);
    EXPECT(answer_size == 12 + 2 * sizeof *row && ANSWER(MIB_IFTABLE)->dwNumEntries == 2);
    EXPECT(ASK(MIBEntryGet, IF_ROW, index) == NO_ERROR && row->dwIndex == index);
    EXPECT(row->dwMtu == 1500 && row->dwPhysAddrLen == 6 && row->wszName[0] == L'{');
    EXPECT(row->dwOperStatus == IF_OPER_STATUS_OPERATIONAL);
    EXPECT(ASK(MIBEntryGetFirst, IF_ROW) == NO_ERROR && row->dwIndex == 1);
    EXPECT(ASK(MIBEntryGetNext, IF_ROW, 1) == NO_ERROR && row->dwIndex == index);
    EXPECT(ASK(MIBEntryGetNext, IF_ROW, index) == ERROR_NO_MORE_ITEMS);
    EXPECT(ASK(MIBEntryGet, IF_ROW, NO_INTERFACE) == ERROR_INVALID_PARAMETER);
    EXPECT(ASK(MIBEntryGet, IF_ROW) == ERROR_INVALID_PARAMETER);
    EXPECT(ASK(MIBEntryGet, IF_STATUS, index) == NO_ERROR &&
           ANSWER(MIB_IFSTATUS)->dwAdminStatus == MIB_IF_ADMIN_STATUS_UP);
}

static void check_addresses_and_counters(DWORD index)
{
    const MIB_IPADDRROW *row = ANSWER(MIB_IPADDRROW);
    const DWORD own = inet_addr("10.0.1.1");

    EXPECT(ASK(MIBEntryGet, IP_ADDRTABLE) == NO_ERROR && *ANSWER(DWORD) == 2);
    EXPECT(ASK(MIBEntryGet, IP_ADDRROW, own) == NO_ERROR && row->dwIndex == index &&
           row->dwMask == inet_addr("255.255.255.0"));
    EXPECT(ASK(MIBEntryGetFirst, IP_ADDRROW) == NO_ERROR && row->dwAddr == own);
    EXPECT(ASK(MIBEntryGetNext, IP_ADDRROW, own) == NO_ERROR && row->dwIndex == 1);
    EXPECT(ASK(MIBEntryGet, IP_STATS) == NO_ERROR && ANSWER(MIB_IPSTATS)->dwDefaultTTL == 64);
    EXPECT(ASK(MIBEntryGet, ICMP_STATS) == NO_ERROR && answer_size == 8 + sizeof(MIB_ICMP));
    EXPECT(ASK(MIBEntryGet, TCP_STATS) == NO_ERROR && answer_size == 8 + sizeof(MIB_TCPSTATS));
    EXPECT(ASK(MIBEntryGet, UDP_STATS) == NO_ERROR && answer_size == 8 + sizeof(MIB_UDPSTATS));
}

static void check_bad_queries(void)
{
    DWORD size = 11;

    memset(&answer, 0, sizeof answer);
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, QUERY(IP_ADDRTABLE), &size, &answer) ==
           ERROR_INSUFFICIENT_BUFFER);
    EXPECT(size == 12 + 2 * sizeof(MIB_IPADDRROW) && is_zero(&answer, sizeof answer));
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, QUERY(IP_ADDRTABLE), &size, NULL) ==
           ERROR_INSUFFICIENT_BUFFER);
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, QUERY(IP_ADDRTABLE), &size, &answer) == NO_ERROR);
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, QUERY(IF_NUMBER), NULL, &answer) ==
           ERROR_INVALID_PARAMETER);
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, 4, NULL, &size, &answer) == ERROR_INVALID_PARAMETER);
    EXPECT(support->MIBEntryGet(IPRTRMGR_PID, 3, &size, &size, &answer) == ERROR_INVALID_PARAMETER);
    EXPECT(ASK(MIBEntryGet, 5000) == ERROR_INVALID_PARAMETER);
    EXPECT(support->MIBEntrySet(IPRTRMGR_PID, QUERY(IP_FORWARDROW, 0)) == ERROR_INVALID_PARAMETER);
}

static DWORD create_route(DWORD dest, DWORD mask, DWORD gateway, DWORD index, DWORD metric)
{
    answer.info.dwId = IP_FORWARDROW;
    *ANSWER(MIB_IPFORWARDROW) = (MIB_IPFORWARDROW){.dwForwardDest = dest,
                                                   .dwForwardMask = mask,
                                                   .dwForwardNextHop = gateway,
                                                   .dwForwardIfIndex = index,
                                                   .dwForwardMetric1 = metric};
    return support->MIBEntryCreate(IPRTRMGR_PID, 8 + sizeof(MIB_IPFORWARDROW), &answer);
}

/* Leaves a route to 10.6.0.0/16. */
static void check_routes(DWORD index)
{
    const MIB_IPFORWARDROW *row = ANSWER(MIB_IPFORWARDROW);
    const DWORD dest = inet_addr("10.5.0.0");
    const DWORD mask = inet_addr("255.255.0.0");
    const DWORD gateway = inet_addr("10.0.1.9");

    EXPECT(ASK(MIBEntryGet, IP_FORWARDNUMBER) == NO_ERROR && *ANSWER(DWORD) == 6);
    EXPECT(create_route(dest, mask, gateway, index, 5) == NO_ERROR);
    EXPECT(create_route(dest, mask, gateway, index, 7) == NO_ERROR);
    EXPECT(create_route(gateway, mask, gateway, index, 1) == ERROR_INVALID_PARAMETER);
    EXPECT(create_route(dest, mask, gateway, NO_INTERFACE, 1) == ERROR_INVALID_PARAMETER);
    EXPECT(ASK(MIBEntryGet, IP_FORWARDTABLE) == NO_ERROR && answer_size == 12 + 7 * sizeof *row);
    EXPECT(ASK(MIBEntryGet, IP_FORWARDROW, dest, PROTO_IP_NETMGMT, 0, gateway) == NO_ERROR);
    EXPECT(row->dwForwardMask == mask && row->dwForwardMetric1 == 7 &&
           row->dwForwardType == MIB_IPROUTE_TYPE_INDIRECT);
    EXPECT(ASK(MIBEntryGetNext, IP_FORWARDROW, inet_addr("10.1.0.0")) == NO_ERROR &&
           row->dwForwardDest == dest);
    EXPECT(ASK(MIBEntryGet, BEST_ROUTE, inet_addr("10.5.6.7"), 0) == NO_ERROR &&
           row->dwForwardNextHop == gateway);
    EXPECT(ASK(MIBEntryGet, BEST_IF, inet_addr("10.5.6.7")) == NO_ERROR &&
           ANSWER(MIB_BEST_IF)->dwIfIndex == index);
    EXPECT(support->MIBEntryDelete(IPRTRMGR_PID,
                                   QUERY(IP_FORWARDROW, dest, mask, index, gateway)) == NO_ERROR);
    EXPECT(support->MIBEntryDelete(IPRTRMGR_PID, QUERY(IP_FORWARDROW, dest, mask, index,
                                                       gateway)) == ERROR_INVALID_PARAMETER);
    EXPECT(ASK(MIBEntryGet, BEST_IF, inet_addr("10.5.6.7")) == ERROR_CAN_NOT_COMPLETE);
    EXPECT(create_route(inet_addr("10.6.0.0"), mask, gateway, index, 5) == NO_ERROR);
}

void check_mib(DWORD index)
{
    check_interfaces(index);
    check_addresses_and_counters(index);
    check_bad_queries();
    check_routes(index);
    record("mib checked");
}

DWORD manage_route(const char *dest, DWORD length, const char *gateway, DWORD index, DWORD metric)
{
    const DWORD mask = htonl((DWORD)(UINT64_MAX << (32 - length)));

    if (metric != 0)
        return create_route(inet_addr(dest), mask, inet_addr(gateway), index, metric);
    return support->MIBEntryDelete(
        IPRTRMGR_PID, QUERY(IP_FORWARDROW, inet_addr(dest), mask, index, inet_addr(gateway)));
}

void walk_routes(void)
{
    DWORD status = ASK(MIBEntryGetFirst, IP_FORWARDROW, UINT32_MAX);

    while (status == NO_ERROR) {
        const MIB_IPFORWARDROW row = *ANSWER(MIB_IPFORWARDROW);
        const DWORD protocol = row.dwForwardProto;

        record("row %s/%d of %lu via %s", inet_ntop(AF_INET, &row.dwForwardDest, (char[16]){0}, 16),
               __builtin_popcount(row.dwForwardMask), protocol,
               inet_ntop(AF_INET, &row.dwForwardNextHop, (char[16]){0}, 16));
        EXPECT(ASK(MIBEntryGet, IP_FORWARDROW, row.dwForwardDest, protocol, 0,
                   row.dwForwardNextHop) == NO_ERROR);
        EXPECT(memcmp(ANSWER(MIB_IPFORWARDROW), &row, sizeof row) == 0);
        status = ASK(MIBEntryGetNext, IP_FORWARDROW, row.dwForwardDest, protocol, 0,
                     row.dwForwardNextHop);
    }
    EXPECT(status == ERROR_NO_MORE_ITEMS);
}
