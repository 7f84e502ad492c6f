/* A link is one subnet of one interface on which RIP runs, with its socket. */
#ifndef RIP_LINK_H
#define RIP_LINK_H

#include "settings.h"
#include "system.h"

typedef struct {
    Address address;
    uint16_t port;
} Endpoint;

/* Our address on a link. If any of this changes, the link is closed and another is opened. */
typedef struct {
    ULONG interface_index;
    Address address; /* ours */
    Prefix subnet;
    Address far_end; /* of a point-to-point interface, or 0 */
} LocalAddress;

enum {
    MAX_ASKERS = 5
};

/* The whole tables that a link owes. Only answer.c looks inside. */
typedef struct {
    size_t count;
    Endpoint waiting[MAX_ASKERS];
    RTM_ENUM_HANDLE cursor; /* of the answer that is being sent, or NULL */
    Endpoint to;
    size_t said;
    ULONGLONG rest_ends;
} Answers;

typedef struct Link {
    struct Link *next;
    LocalAddress local;
    LinkSettings settings;
    SOCKET socket;
    RTM_ROUTE_LIST_HANDLE routes; /* those learned here */
    Packet unsent;                /* the response that output.c is filling */
    Answers answers;
} Link;

extern Link *links;

/* Sets *opened, and adds it to the links. Fails with a Winsock or Windows error. */
DWORD link_open(const LocalAddress *local, const LinkSettings *settings, Link **opened);

/* Its offers go with it. */
void link_close(Link *link);

/* Whether a neighbour at that address would be on this link. */
bool link_reaches(const Link *link, Address address);

void link_send(const Link *link, Endpoint to, const Packet *packet);

/* False if nothing waits. An oversized datagram is cut to CAPACITY. */
bool link_receive(const Link *link, uint8_t *bytes, size_t capacity, size_t *size, Endpoint *from);

#endif
