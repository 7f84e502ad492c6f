/*
 * RIPv2 (RFC 2453) as a routing-protocol DLL. It keeps no routes, route timers or change flags of
 * its own: rtm.dll's table holds them all.
 *
 * The router manager describes each interface to protocol.c, which keeps it as a `struct iface`.
 * Each subnet of an interface where RIP should run becomes a `struct network`, with a socket of its
 * own. `struct router` is the state that all files share, and `struct table` is our registration
 * with rtm.dll.
 *
 * A route arrives as a `struct entry` in a `struct packet`. input.c checks who sent it, and learn.c
 * stores it in the table as that neighbour's `struct offer`. An offer is inactive and in no view,
 * so nothing forwards by it, and RIP's timeout is its time to live. Whenever a destination changes,
 * learn.c reads our routes to it into a `struct dest`, and makes the `struct best` route from the
 * offers. That route is in the views, competes with other protocols', and may have several hops.
 *
 * announce.c reads each destination's winning route, whoever owns it, into a `struct announcement`,
 * and makes of that an entry for each network. A regular update walks the whole table, and a
 * triggered update takes only the table's changes. To announce a destination also arms its
 * hold-down. So when its last route goes, the table keeps the destination for RIP's
 * garbage-collection time, during which it is announced with metric 16.
 *
 * Three kinds of thread enter this DLL. The manager's threads (protocol.c) and our worker
 * (router.c) hold router.lock for all that they do. rtm.dll's threads (table.c) only wake the
 * worker or write to the log, and take no lock, so waiting for them can never deadlock.
 *
 * Below, each file uses only those before it. packet.c, settings.c and parse.c come before them
 * all, and need nothing of Windows, so that they can be fuzzed natively.
 */
#ifndef RIP_RIP_H
#define RIP_RIP_H

#define MPR50 1 /* the router version that routprot.h describes */

#include "settings.h"

/* MinGW's stock headers compile only in this order, and after Winsock's. */
#include <iprtrmib.h>
#include <routprot.h>
#include <rtmv2.h>

#define NEVER UINT64_MAX /* a time; the others are GetTickCount64's */

enum {
    MAX_OFFERS = 32, /* for one destination */
    MAX_REQUESTS = 5,
    STEP_PAUSE_MS = 1,
};

struct router {
    SRWLOCK lock;
    struct settings settings;
    SUPPORT_FUNCTIONS manager;
    struct iface *ifaces;
    struct network *networks;
    HANDLE wake;          /* set when a datagram has come, the table has changed, or we must stop */
    HANDLE worker;        /* NULL unless the protocol is started */
    bool start_completed; /* from StartComplete on */
    bool stopping;
    bool triggering;        /* a triggered update has begun, and not ended */
    RTM_ENUM_HANDLE update; /* how far the regular update has come, or NULL between two */
    uint64_t next_update;
    uint64_t next_trigger; /* no triggered update begins before this */
    uint64_t pause_ends;   /* 0 unless the router is paused */
    uint64_t restart_ends; /* 0 unless a graceful restart is listening */
    uint64_t next_request; /* when that restart asks the neighbours again, or NEVER */
};

struct table {
    RTM_ENTITY_HANDLE entity;
    RTM_NOTIFY_HANDLE changes;     /* of winning routes, for triggered updates */
    RTM_NOTIFY_HANDLE any_changes; /* of any route, for choosing among offers */
    UINT max_hops;
    UINT batch;            /* the most handles to ask for in one call */
    RTM_ROUTE_INFO *route; /* room for a route with `max_hops`, used under router.lock */
};

/* One of our addresses. If any member changes, its network is closed and another is opened. */
struct binding {
    ULONG iface_index;
    ip4_addr address;
    struct prefix subnet;
    ip4_addr peer; /* the far end of a point-to-point interface, or 0 */
    DWORD error;   /* the last one logged for opening a network here */
    bool left_out; /* and the log has said so */
};

struct iface {
    struct iface *next;
    ULONG index;
    struct iface_settings settings; /* as given: 0 is the protocol's default */
    bool named;                     /* the manager has a block for it */
    bool loopback;
    bool enabled;
    bool unplugged;
    size_t binding_count;
    struct binding *bindings;
};

struct endpoint {
    ip4_addr address;
    uint16_t port;
};

/* The requests for the whole table that a network has yet to answer. */
struct requests {
    size_t count;
    struct endpoint waiting[MAX_REQUESTS];
    RTM_ENUM_HANDLE walk; /* of the answer that is being sent, or NULL */
    struct endpoint to;
    size_t sent; /* destinations in that answer so far */
    uint64_t rest_ends;
    uint64_t next_unsigned; /* no unsigned request is heeded before this */
};

/* A router that has offered routes on a network, or sent it an authenticated response. */
struct neighbour {
    struct neighbour *next;
    ip4_addr address;
    RTM_ROUTE_LIST_HANDLE offers;
    uint32_t offer_count; /* includes those that have expired since the last count */
    uint64_t next_count;
    bool reported; /* the log has said that it is at its limit */
};

struct datagram {
    struct datagram *next;
    struct endpoint from;
    size_t size;
    uint8_t bytes[RIP_MAX_DATAGRAM + 1]; /* one more, to notice a datagram that is too long */
};

/* What has been read from a socket and not yet handled, the oldest first. */
struct backlog {
    struct datagram *first, *last;
    size_t count;
};

struct network {
    struct network *next;
    struct binding local;
    struct network_settings settings;
    SOCKET socket;
    struct backlog backlog;
    struct neighbour *neighbours; /* their offers go when the network closes */
    size_t neighbour_count;
    uint64_t next_sweep;  /* of the neighbours that have no offer left */
    struct packet unsent; /* the response that announce.c is filling */
    struct requests requests;
};

struct offer {
    RTM_ROUTE_HANDLE handle; /* NULL if the offer is not in the table */
    RTM_NEXTHOP_HANDLE neighbour;
    RTM_NEXTHOP_HANDLE gateway; /* where packets go: most often the neighbour */
    uint32_t metric;            /* with the network's cost */
    uint8_t advertised;         /* the neighbour's own metric */
    uint16_t tag;
    DWORD heard; /* GetTickCount's time */
};

struct best {
    RTM_ROUTE_HANDLE handle; /* NULL if the route is not in the table */
    RTM_NEXTHOP_HANDLE neighbour;
    uint32_t metric; /* RIP_INFINITY if there is no such route */
    uint16_t tag;
    USHORT path_count;
    RTM_NEXTHOP_HANDLE gateways[MAX_PATHS];
};

/* Our routes to one prefix. Each handle is a reference, which keeps the route's hops alive too. */
struct dest {
    struct prefix prefix;
    struct best best;
    size_t offer_count;
    struct offer offers[MAX_OFFERS];
};

struct hop {
    ULONG iface_index;
    ip4_addr gateway;
};

struct announcement {
    struct prefix prefix;
    uint32_t metric; /* RIP_INFINITY if there is no route, or none that we pass on */
    uint16_t tag;
    enum source source;
    ULONG preference;
    size_t hop_count;
    struct hop hops[MAX_PATHS];
};

/* Who hears an announcement: one network or, if `network` is NULL, every active one. */
struct recipients {
    struct network *network;
    struct endpoint to;
    bool withdraw_all; /* every route is to be called unreachable */
};

/* ---- rip.c: the shared state, and the log */

extern struct router router;
extern _Atomic enum log_level log_threshold;

/* Writes to the host's standard error. Any thread may call it. */
void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* Logs an event that a neighbour can cause at will, but not often enough to fill a disk. */
void log_rate_limited(const char *format, ...) PRINTF_LIKE(1, 2);

/* ---- keys.c: digests and sequence numbers */

/* The packets of a burst all differ, so they can share a number. That makes 32 bits last. */
void sequence_begin_burst(void);
uint32_t sequence_number(void);

/*
 * Remembers a packet whose digest is right, or returns why it is a replay. Each socket of an
 * interface gets a copy of a multicast. So if the sender's last good packet came through another
 * socket that is still open, a refused packet is most likely such a copy, and *is_copy is set.
 * A sender may count anew once we hold no route of its (RFC 4822, section 2.3.2).
 */
const char *replay_check(const struct binding *heard_on, ip4_addr address,
                         const struct auth_seq *seq, bool holds_routes, bool *is_copy);

void keys_close(void);

/* ---- table.c: our routes and next hops in rtm.dll */

extern struct table table;

DWORD table_open(void);
void table_close(void);

/* How many items a call delivered. A portable client also takes those that come with the end. */
UINT table_delivered(DWORD status, UINT count);

RTM_NET_ADDRESS net_address_of(struct prefix prefix);
struct prefix prefix_of(const RTM_NET_ADDRESS *address);

/* All of a route's next hops. The structure declares only the first. */
RTM_NEXTHOP_HANDLE *hops_of(RTM_ROUTE_INFO *route);

/* All zeros if the hop cannot be read. */
struct hop hop_read(RTM_NEXTHOP_HANDLE handle);

/* A next hop is known by its address and interface. Ours also note which network made them. */
RTM_NEXTHOP_INFO hop_describe(struct network *network, ip4_addr address);

/* A walk of all destinations, in address order. It is NULL if it cannot begin, and once ended. */
RTM_ENUM_HANDLE walk_begin(void);
void walk_end(RTM_ENUM_HANDLE *walk);

void dest_read(struct prefix prefix, struct dest *dest);
void dest_release(struct dest *dest);

/* Each adds the route, or updates it if it has a handle. */
DWORD offer_store(struct prefix prefix, const struct offer *offer, RTM_ROUTE_LIST_HANDLE list);
DWORD best_store(struct prefix prefix, const struct best *best);

/* Deletes the route, gives up the reference, and sets the handle to NULL. */
void route_delete(RTM_ROUTE_HANDLE *route);

/* Counts no further than `most`, which is also the result if the list cannot be read. */
uint32_t list_count(RTM_ROUTE_LIST_HANDLE list, uint32_t most);

/* Deletes the list, and every route in it. */
void list_delete(RTM_ROUTE_LIST_HANDLE list);

/* Deletes every next hop that was learned on the network. */
void hops_delete(const struct network *network);

/* ---- neighbour.c: how many routes each neighbour has here */

/* Finds or adds the neighbour. NULL if there is no room. */
struct neighbour *neighbour_take(struct network *network, ip4_addr address);

bool neighbour_has_room(struct neighbour *neighbour, uint32_t max_routes);
bool neighbour_is_known(const struct network *network, ip4_addr address);
bool neighbour_has_offers(const struct network *network, ip4_addr address);

/* Deletes the offer, and takes it off its neighbour's count. */
void offer_delete(struct offer *offer);

/* Deletes the network's neighbours, with their offers. */
void neighbours_delete(struct network *network);

/* ---- iface.c: interfaces, networks and their sockets */

struct iface *iface_find(ULONG index);

/* Replaces all the addresses. False if there is no memory. */
bool iface_bind(struct iface *iface, const IP_ADAPTER_BINDING_INFO *addresses);

/* Whether RIP is off there only because no setting asks for it. */
bool iface_is_left_out(const struct iface *iface);

bool is_own_address(ip4_addr address);

/* Makes the new network the first of router.networks. Fails with a Winsock or Windows error. */
DWORD network_open(const struct binding *local, const struct network_settings *settings);
void network_close(struct network *network);

/* Whether a neighbour at that address would be on this network. */
bool network_reaches(const struct network *network, ip4_addr address);

/* The subnets of an interface share its cable, so any of its sockets may hear any of them. */
struct network *network_of(ip4_addr neighbour, ULONG iface_index);

/* Gives the packet its sequence number, and sends it. */
void network_send(const struct network *network, struct endpoint to, struct packet *packet);

/* Moves what waits on the socket to the backlog, as far as that has room. */
void network_drain(struct network *network);

/* Takes the oldest datagram of the backlog, which the caller frees. NULL if there is none. */
struct datagram *network_next_datagram(struct network *network);

/* ---- announce.c: outgoing packets */

extern const struct recipients everyone;

/* What we would say of exactly that prefix. */
struct announcement announcement_of(struct prefix prefix);

/*
 * Sends a few packets from a walk or, if `walk` is NULL, from the table's changes. Adds the number
 * of destinations in them to *sent, and returns whether more may follow. RIP has no flow control,
 * so the caller pauses between two steps. The worker also reads every socket then.
 */
bool announce_step(RTM_ENUM_HANDLE walk, const struct recipients *recipients, size_t *sent);

/* Withdraws everything before it returns, so that neighbours need not wait for a timeout. */
void withdraw_all(struct network *network);

/* Asks the neighbours for their tables. */
void send_request(const struct network *network);

/* ---- kept.c: the routes that the system kept across a graceful restart */

void kept_read(void);
void kept_forget(void);

/* Whether a kept route to the prefix leads through a neighbour that has yet to speak. */
bool kept_holds_back(struct prefix prefix);

/* Once the wait has ended, gives each prefix that was held back. kept_due says when, or NEVER. */
bool kept_release(struct prefix *prefix);
uint64_t kept_due(void);

/* ---- learn.c: offers, and the choice among them */

/* Stores or withdraws a neighbour's offer. The entry is sound, and names the gateway to use. */
void learn_route(struct network *network, ip4_addr neighbour, struct prefix prefix,
                 const struct entry *entry);

/* Chooses anew wherever a route has come, changed or gone. True if some are left for later. */
bool choose_changed(void);

/* ---- input.c: incoming packets, and the answers to requests */

/* Handles datagrams that have come. True if some are left for later. */
bool input_read(struct network *network);

/* Has the whole table sent there. Routers that wait at the same time get one multicast. */
const char *request_queue(struct network *network, struct endpoint from);

/* Sends a part of an answer if one is due. Returns when the next part is, or NEVER. */
uint64_t request_step(struct network *network, uint64_t now);

/* ---- router.c: the worker, its timers, and where RIP runs */

/* Opens and closes networks to match the interface. A paused router does so when it goes on. */
void iface_refresh(struct iface *iface);
void iface_delete(struct iface *iface);

DWORD router_start(void);
void router_begin(void);
void router_update_now(void);

/*
 * Neither listens nor speaks for a while. A manager makes one change in several calls, and the
 * operator asked for none of the states between them.
 */
void router_pause(uint32_t milliseconds);

/* Drops router.lock while it waits for the worker. */
void router_stop(void);

#endif
