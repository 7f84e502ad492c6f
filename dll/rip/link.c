/* Opens a link's UDP socket, joins RIP's multicast group, and sends and receives datagrams. */
#include "link.h"

#include "learn.h"
#include "log.h"
#include "router.h"
#include "sequence.h"
#include "table.h"

#include <stdlib.h>

enum {
    BUFFER_BYTES = 4 << 20 /* a whole table comes in one burst; the system may grant less */
};

Link *links;

static struct sockaddr_in socket_address(Endpoint endpoint)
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

/* On Windows, and so under Wine, a socket that is bound to an address hears the multicasts of that
 * address's interface, and of no other. Wine binds it to the whole interface, so two subnets of
 * one interface have to share the port. */
static bool set_up_socket(SOCKET socket, Address address)
{
    const struct sockaddr_in local = socket_address((Endpoint){address, RIP_PORT});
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

DWORD link_open(const LocalAddress *local, const LinkSettings *settings, Link **opened)
{
    Link *link = malloc(sizeof *link);
    if (!link)
        return ERROR_NOT_ENOUGH_MEMORY;

    *link = (Link){
        .next = links,
        .local = *local,
        .settings = *settings,
        .socket = socket(AF_INET, SOCK_DGRAM, IPPROTO_UDP),
        .unsent.command = RIP_RESPONSE,
    };
    const bool ready =
        link->socket != INVALID_SOCKET && set_up_socket(link->socket, local->address);
    const DWORD error = ready ? learn_begin(link) : (DWORD)WSAGetLastError();
    if (error) {
        closesocket(link->socket);
        free(link);
        return error;
    }
    *opened = links = link;
    return NO_ERROR;
}

void link_close(Link *link)
{
    Link **position = &links;

    while (*position != link)
        position = &(*position)->next;
    *position = link->next;

    if (link->answers.cursor)
        RtmDeleteEnumHandle(table.entity, link->answers.cursor);
    learn_end(link);
    closesocket(link->socket);
    free(link);
}

bool link_reaches(const Link *link, Address address)
{
    return subnet_has_host(link->local.subnet, address) ||
           (address != 0 && address == link->local.far_end);
}

void link_send(const Link *link, Endpoint to, const Packet *packet)
{
    const Authentication *authentication = &link->settings.authentication;
    const uint32_t sequence = authentication->key_count > 0 ? sequence_number() : 0;
    const struct sockaddr_in remote = socket_address(to);
    uint8_t bytes[RIP_MAX_DATAGRAM];

    const size_t size = packet_write(packet, authentication, sequence, bytes);
    if (size == 0) {
        log_rate_limited("cannot send from %s: the system cannot compute a digest",
                         address_text(link->local.address).text);
        return;
    }
    /* What is lost here is made good by the next regular update. */
    if (sendto(link->socket, (const char *)bytes, (int)size, 0, (const struct sockaddr *)&remote,
               sizeof remote) == SOCKET_ERROR)
        log_line(LOG_ROUTES, "cannot send from %s: error %d",
                 address_text(link->local.address).text, WSAGetLastError());
}

bool link_receive(const Link *link, uint8_t *bytes, size_t capacity, size_t *size, Endpoint *from)
{
    struct sockaddr_in remote = {0};
    int remote_size = sizeof remote;

    const int received = recvfrom(link->socket, (char *)bytes, (int)capacity, 0,
                                  (struct sockaddr *)&remote, &remote_size);
    /* After any other error, Winsock sets the event again if a datagram waits. */
    if (received == SOCKET_ERROR && WSAGetLastError() != WSAEMSGSIZE)
        return false;

    *size = received == SOCKET_ERROR ? capacity : (size_t)received;
    *from = (Endpoint){ntohl(remote.sin_addr.s_addr), ntohs(remote.sin_port)};
    return true;
}
