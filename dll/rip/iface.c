/* The interfaces' addresses, and the UDP socket of each network. */
#include "rip.h"

#include <stdlib.h>

enum {
    BUFFER_BYTES = 4 << 20, /* a whole table comes in one burst; the system may grant less */
    MAX_BACKLOG = 8192,     /* datagrams: a table of 160,000 routes or more */
};

struct iface *iface_find(ULONG index)
{
    struct iface *iface = router.ifaces;

    while (iface && iface->index != index)
        iface = iface->next;
    return iface;
}

bool iface_bind(struct iface *iface, const IP_ADAPTER_BINDING_INFO *addresses)
{
    const IP_LOCAL_BINDING *given = addresses->Address;
    struct binding *bindings = calloc((size_t)addresses->AddressCount + 1, sizeof *bindings);
    size_t count = 0;

    if (!bindings)
        return false;
    for (ULONG i = 0; i < addresses->AddressCount; i++) {
        struct binding local = {
            .iface_index = iface->index,
            .address = ntohl(given[i].Address),
            .subnet.address = ntohl(given[i].Address & given[i].Mask),
        };
        /* Among several addresses, the peer belongs to the one that has no subnet. */
        if (addresses->AddressCount == 1 || given[i].Mask == UINT32_MAX)
            local.peer = ntohl(addresses->RemoteAddress);
        if (length_of_mask(ntohl(given[i].Mask), &local.subnet.length) &&
            prefix_is_routable((struct prefix){local.address, 32}))
            bindings[count++] = local;
    }
    free(iface->bindings);
    iface->bindings = bindings;
    iface->binding_count = count;
    return true;
}

bool iface_is_left_out(const struct iface *iface)
{
    return !iface->named && router.settings.iface.mode == 0;
}

bool is_own_address(ip4_addr address)
{
    for (const struct iface *iface = router.ifaces; iface; iface = iface->next) {
        for (size_t i = 0; i < iface->binding_count; i++) {
            if (iface->bindings[i].address == address)
                return true;
        }
    }
    return false;
}

static struct sockaddr_in socket_address(struct endpoint endpoint)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET,
        .sin_port = htons(endpoint.port),
        .sin_addr.s_addr = htonl(endpoint.address),
    };
}

static bool set_option(SOCKET socket, int level, int name, DWORD value)
{
    return setsockopt(socket, level, name, (const char *)&value, sizeof value) == 0;
}

/*
 * In Winsock, a socket that is bound to an address hears the multicasts of that address's
 * interface, and of no other. Wine binds the socket to the whole interface, so two subnets of one
 * interface have to share the port.
 */
static bool set_up_socket(SOCKET socket, ip4_addr address)
{
    const struct sockaddr_in local = socket_address((struct endpoint){address, RIP_PORT});
    const struct ip_mreq group = {.imr_multiaddr.s_addr = htonl(RIP_GROUP),
                                  .imr_interface = local.sin_addr};

    set_option(socket, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, BUFFER_BYTES);
    return set_option(socket, SOL_SOCKET, SO_REUSEADDR, TRUE) &&
           bind(socket, (const struct sockaddr *)&local, sizeof local) == 0 &&
           set_option(socket, IPPROTO_IP, IP_MULTICAST_IF, htonl(address)) &&
           set_option(socket, IPPROTO_IP, IP_MULTICAST_TTL, 1) &&
           set_option(socket, IPPROTO_IP, IP_MULTICAST_LOOP, FALSE) &&
           !setsockopt(socket, IPPROTO_IP, IP_ADD_MEMBERSHIP, (const char *)&group, sizeof group) &&
           WSAEventSelect(socket, router.wake, FD_READ) == 0;
}

DWORD network_open(const struct binding *local, const struct network_settings *settings)
{
    struct network *network = malloc(sizeof *network);
    if (!network)
        return ERROR_NOT_ENOUGH_MEMORY;

    *network = (struct network){
        .next = router.networks,
        .local = *local,
        .settings = *settings,
        .socket = socket(AF_INET, SOCK_DGRAM, IPPROTO_UDP),
        .unsent.command = RIP_RESPONSE,
    };
    if (network->socket == INVALID_SOCKET || !set_up_socket(network->socket, local->address)) {
        const DWORD error = (DWORD)WSAGetLastError();

        closesocket(network->socket);
        free(network);
        return error;
    }
    router.networks = network;
    return NO_ERROR;
}

void network_close(struct network *network)
{
    struct network **position = &router.networks;

    while (*position != network)
        position = &(*position)->next;
    *position = network->next;

    walk_end(&network->requests.walk);
    neighbours_delete(network);
    hops_delete(network);
    while (network->backlog.first)
        free(network_next_datagram(network));
    closesocket(network->socket);
    free(network);
}

bool network_reaches(const struct network *network, ip4_addr address)
{
    const struct prefix subnet = network->local.subnet;
    const ip4_addr host_bits = ~mask_of_length(subnet.length);
    const ip4_addr host = address & host_bits;

    if (address != 0 && address == network->local.peer)
        return true;
    /* No host has the subnet's first address or its last, except in a /31 (RFC 3021). */
    return prefix_contains(subnet, address) &&
           (subnet.length >= 31 || (host != 0 && host != host_bits));
}

struct network *network_of(ip4_addr neighbour, ULONG iface_index)
{
    for (struct network *network = router.networks; network; network = network->next) {
        if (network->local.iface_index == iface_index && network_reaches(network, neighbour))
            return network;
    }
    return NULL;
}

void network_send(const struct network *network, struct endpoint to, struct packet *packet)
{
    const struct sockaddr_in remote = socket_address(to);
    uint8_t bytes[RIP_MAX_DATAGRAM];

    if (network->settings.auth.key_count > 0)
        packet->seq.sequence = sequence_number();
    const size_t size = packet_write(packet, &network->settings.auth, bytes);
    if (size == 0) {
        log_rate_limited("cannot send from %s: the system cannot compute a digest",
                         address_text(network->local.address).text);
        return;
    }
    /* The next regular update makes good a packet that is lost here. */
    if (sendto(network->socket, (const char *)bytes, (int)size, 0, (const struct sockaddr *)&remote,
               sizeof remote) == SOCKET_ERROR) {
        const int error = WSAGetLastError();

        log_line(LOG_ROUTES, "cannot send from %s: error %d",
                 address_text(network->local.address).text, error);
    }
}

/* False if nothing waits. */
static bool receive(SOCKET socket, struct datagram *datagram)
{
    struct sockaddr_in remote = {0};
    int remote_size = sizeof remote;

    const int received = recvfrom(socket, (char *)datagram->bytes, sizeof datagram->bytes, 0,
                                  (struct sockaddr *)&remote, &remote_size);
    /* A long datagram is cut short. After any other error, Winsock sets the event if more wait. */
    if (received == SOCKET_ERROR && WSAGetLastError() != WSAEMSGSIZE)
        return false;
    datagram->next = NULL;
    datagram->size = received == SOCKET_ERROR ? sizeof datagram->bytes : (size_t)received;
    datagram->from = (struct endpoint){ntohl(remote.sin_addr.s_addr), ntohs(remote.sin_port)};
    return true;
}

void network_drain(struct network *network)
{
    struct backlog *backlog = &network->backlog;

    while (backlog->count < MAX_BACKLOG) {
        struct datagram *datagram = malloc(sizeof *datagram);

        if (!datagram || !receive(network->socket, datagram)) {
            free(datagram);
            return;
        }
        *(backlog->first ? &backlog->last->next : &backlog->first) = datagram;
        backlog->last = datagram;
        backlog->count++;
    }
}

struct datagram *network_next_datagram(struct network *network)
{
    struct datagram *datagram = network->backlog.first;

    if (datagram) {
        network->backlog.first = datagram->next;
        network->backlog.count--;
    }
    return datagram;
}
