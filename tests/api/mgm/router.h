/*
 * The router that every test of the group manager starts with.
 *
 * Protocol A has the interfaces 1 and 11, B has 2 and 12, C has 3, and IGMP has 4. IGMP2 is a
 * second IGMP, which is not yet registered. The multicast route to the sources S and T leads to
 * NEIGHBOUR on interface 1.
 *
 * Every callback is recorded. On x86, A's and IGMP's are stdcall and the others' cdecl.
 */
#ifndef MGM_ROUTER_H
#define MGM_ROUTER_H

#include "harness/suite.h"

#include <mgm.h>

#define ROUTER_TEST(behaviour, basis)        \
    static void behaviour##_on_router(void); \
    DEFINE_TEST(behaviour, basis, AF_INET)   \
    {                                        \
        router_start();                      \
        behaviour##_on_router();             \
        router_stop();                       \
    }                                        \
    static void behaviour##_on_router(void)
#define MGM_DOCUMENTED(behaviour) ROUTER_TEST(behaviour, BASIS_DOCUMENTED)
#define MGM_INFERRED(behaviour) ROUTER_TEST(behaviour, BASIS_INFERRED)

/* In network order, on the little-endian machines that the DLL is for. */
#define IP(a, b, c, d) ((DWORD)(a) | (DWORD)(b) << 8 | (DWORD)(c) << 16 | (DWORD)(d) << 24)
#define ANY 0
#define HOST_MASK IP(255, 255, 255, 255)
/* Each pair sorts one way as written, and the other way as little-endian numbers. */
#define S IP(10, 1, 0, 9)
#define T IP(10, 1, 1, 1)
#define G IP(232, 0, 0, 9)
#define H IP(239, 0, 0, 1)
#define NEIGHBOUR IP(192, 0, 2, 1)
#define OTHER_NEIGHBOUR IP(192, 0, 2, 2)
#define UNROUTED IP(10, 9, 0, 1)

enum who {
    A,
    B,
    C,
    IGMP,
    IGMP2,
    CLIENT_COUNT
};

enum {
    /* A test may leave interfaces below this taken, with no next hop or with either neighbour. */
    INDEX_LIMIT = 16,
    PACKET_LENGTH = 1000,
    HEADER_SIZE = 28
};

enum alert_type {
    RPF,
    CREATION,
    JOIN_ALERT,
    PRUNE_ALERT,
    MFE_JOIN,
    MFE_PRUNE,
    LOCAL_JOIN,
    LOCAL_LEAVE,
    DISABLE,
    ENABLE,
    ALERT_TYPES
};

/* A callback's arguments, as far as it has them. */
struct alert {
    enum who to;
    enum alert_type type;
    DWORD source;
    DWORD group;
    DWORD index;
    DWORD next_hop;
    DWORD *timeout;
    DWORD count; /* of `outgoing`, or of the bytes of `packet` */
    MGM_IF_ENTRY *outgoing;
    const BYTE *packet;
    DWORD *new_index;
    DWORD *new_next_hop;
    DWORD *neighbour;
    RTM_DEST_INFO *route;
};

typedef void alert_handler(const struct alert *alert);

extern HANDLE clients[CLIENT_COUNT];
extern const DWORD protocol_ids[CLIENT_COUNT];
extern RTM_ROUTE_HANDLE source_route;

void router_start(void);
void router_stop(void);

ROUTING_PROTOCOL_CONFIG recording_config(enum who who);
void enrol(enum who who);
/* Releases its interfaces and deregisters. */
void retire(enum who who);
void take(enum who who, DWORD index);
void give_up(enum who who, DWORD index);
DWORD try_add_member(enum who who, DWORD source, DWORD group, DWORD index, DWORD flags);
DWORD try_delete_member(enum who who, DWORD source, DWORD group, DWORD index, DWORD flags);
void add_member(enum who who, DWORD source, DWORD group, DWORD index);
void delete_member(enum who who, DWORD source, DWORD group, DWORD index);
void write_header(BYTE header[HEADER_SIZE], DWORD source, DWORD group);
DWORD try_packet(DWORD source, DWORD group, DWORD index);
void send_packet(DWORD source, DWORD group, DWORD index);

/* The callbacks since the last look, such as "B:join(*,G) A:mfe-prune(S,G)@1". */
struct text heard(void);
void forget_alerts(void);
/* From now on callbacks are only counted. */
void count_only(void);
unsigned alert_count(enum alert_type type);
/* Runs inside that callback of that client: the next time only, or every time. */
void react_once(enum who who, enum alert_type type, alert_handler *handler);
void react_always(enum who who, enum alert_type type, alert_handler *handler);
void reset_recording(void);

/* An address by its name above, or as "*". A flow is "(S,G)", and an interface "2" or "2/N". */
struct text address_text(DWORD address);
struct text flow_text(DWORD source, DWORD group);
struct text iface_text(DWORD index, DWORD next_hop);

union mfe_buffer {
    MIB_IPMCAST_MFE plain;
    MIB_IPMCAST_MFE_STATS stats;
    MIB_IPMCAST_MFE_STATS_EX extended;
    BYTE bytes[1024];
};
#define MFE_KEY(source, group) (&(MIB_IPMCAST_MFE){.dwGroup = (group), .dwSource = (source)})

bool has_mfe(DWORD source, DWORD group);
MIB_IPMCAST_MFE read_mfe(DWORD source, DWORD group);
MIB_IPMCAST_MFE_STATS_EX read_stats(DWORD source, DWORD group);
/* The outgoing interfaces; and each with its count of packets, as "2=5". */
struct text outgoing(DWORD source, DWORD group);
struct text packets_out(DWORD source, DWORD group);
struct text joined_flows(MGM_ENUM_TYPES type);

#endif
