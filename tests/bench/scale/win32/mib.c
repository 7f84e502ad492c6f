/*
 * bench-mib.dll: a protocol that times rtmhost's MIB, and then ends the process. The variables
 * BENCH_ROW, BENCH_COUNT and BENCH_LINK name the row, the number of routes and their interface.
 */
#include "programs/rtmhost/win32/stock.h"

#include "bench/meters.h"

enum {
    GATEWAY = 0x010200c0, /* 192.0.2.1 */
};

struct message {
    DWORD id;
    DWORD unused;
    MIB_IPFORWARDROW row;
};

static SUPPORT_FUNCTIONS support;

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    must_hold(value != NULL, name);
    return value;
}

/* The step is prime to every count that is a power of ten, so the order is not the addresses'. */
static DWORD network_numbered(uint32_t number, uint32_t count)
{
    return htonl(0x0a000000 + ((uint32_t)(number * UINT64_C(7919) % count) << 8));
}

static void create_all(uint32_t count, DWORD link)
{
    for (uint32_t i = 0; i < count; i++) {
        struct message message = {.id = IP_FORWARDROW,
                                  .row = {.dwForwardDest = network_numbered(i, count),
                                          .dwForwardMask = htonl(0xffffff00),
                                          .dwForwardNextHop = GATEWAY,
                                          .dwForwardIfIndex = link}};

        must_hold(support.MIBEntryCreate(IPRTRMGR_PID, sizeof message, &message) == NO_ERROR,
                  "MIBEntryCreate");
    }
}

/* Gives how many of the rows were network management's. */
static uint32_t walk(void)
{
    DWORD query[5] = {IP_FORWARDROW};
    struct message answer;
    DWORD size = sizeof answer;
    DWORD status = support.MIBEntryGetFirst(IPRTRMGR_PID, sizeof query, query, &size, &answer);
    uint32_t count = 0;

    while (status == NO_ERROR) {
        count += answer.row.dwForwardProto == PROTO_IP_NETMGMT;
        query[1] = answer.row.dwForwardDest;
        query[2] = answer.row.dwForwardProto;
        query[4] = answer.row.dwForwardNextHop;
        status = support.MIBEntryGetNext(IPRTRMGR_PID, sizeof query, query, &size, &answer);
    }
    must_hold(status == ERROR_NO_MORE_ITEMS, "the end of the walk");
    return count;
}

static void delete_all(uint32_t count, DWORD link)
{
    for (uint32_t i = 0; i < count; i++) {
        DWORD query[] = {IP_FORWARDROW, network_numbered(i, count), htonl(0xffffff00), link,
                         GATEWAY};

        must_hold(support.MIBEntryDelete(IPRTRMGR_PID, sizeof query, query) == NO_ERROR,
                  "MIBEntryDelete");
    }
}

static DWORD WINAPI measure(void *unused)
{
    const char *row = variable("BENCH_ROW");
    const uint32_t count = strtoul(variable("BENCH_COUNT"), NULL, 10);
    const DWORD link = strtoul(variable("BENCH_LINK"), NULL, 10);
    double began = seconds_now();

    (void)unused;
    create_all(count, link);
    print_figure(row, "create ns", lap(&began, count));
    must_hold(walk() == count, "a row for each route");
    print_figure(row, "walk ns", lap(&began, count));
    delete_all(count, link);
    print_figure(row, "delete ns", lap(&began, count));
    must_hold(walk() == 0, "no row at the end");
    exit(EXIT_SUCCESS);
}

// cppcheck-suppress constParameter ; the signature is routprot.h's
static DWORD WINAPI start(HANDLE notification, SUPPORT_FUNCTIONS *functions, void *info,
                          ULONG version, ULONG size, ULONG count)
{
    (void)notification, (void)info, (void)version, (void)size, (void)count;
    support = *functions;
    return NO_ERROR;
}

static DWORD WINAPI start_measuring(void)
{
    must_hold(CloseHandle(CreateThread(NULL, 0, measure, NULL, 0, NULL)), "a thread");
    return NO_ERROR;
}

static DWORD WINAPI stop(void)
{
    return NO_ERROR;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is routprot.h's
static DWORD WINAPI get_event_message(ROUTING_PROTOCOL_EVENTS *kind, MESSAGE *body)
{
    (void)kind, (void)body;
    return ERROR_NO_MORE_ITEMS;
}

DWORD WINAPI RegisterProtocol(MPR_ROUTING_CHARACTERISTICS *routing,
                              MPR_SERVICE_CHARACTERISTICS *service)
{
    (void)service;
    routing->fSupportedFunctionality = RF_ROUTING;
    routing->pfnStartProtocol = start;
    routing->pfnStartComplete = start_measuring;
    routing->pfnStopProtocol = stop;
    routing->pfnGetEventMessage = get_event_message;
    return NO_ERROR;
}
