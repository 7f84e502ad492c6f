#include "rtm-run/owner/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

/* A port has this bit, the number's place, and random bits so that nobody can bind it first. */
#define PORT_MARK UINT32_C(0x40000000)
#define RANDOM_BITS 26
#define PRIVILEGED_GROUP GROUP_BIT(RTNLGRP_IPV4_MROUTE_R)

enum {
    TURN_PATIENCE_MS = 200
};

static uint32_t first_port_of(uint8_t protocol)
{
    return PORT_MARK | (uint32_t)(protocol - FIRST_PROTOCOL) << RANDOM_BITS;
}

static struct mnl_socket *bind_port(uint8_t protocol)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
    uint32_t random;

    while (socket && getrandom(&random, sizeof random, 0) > 0) {
        const uint32_t port = first_port_of(protocol) | random >> (32 - RANDOM_BITS) | 1;

        if (mnl_socket_bind(socket, PRIVILEGED_GROUP, (pid_t)port) == 0)
            return socket;
        if (errno != EADDRINUSE)
            break;
    }
    die("cannot reserve a protocol number: %s", last_error());
}

/* A line has a socket's address, its netlink protocol, its port and its groups. */
static bool is_rival(char *line, uint32_t own_port)
{
    char *at = line + strcspn(line, " ");
    const unsigned long protocol = strtoul(at, &at, 10);
    const unsigned long port = strtoul(at, &at, 10);
    const unsigned long groups = strtoul(at, &at, 16);

    return protocol == NETLINK_ROUTE && groups == PRIVILEGED_GROUP && port != own_port &&
           port >> RANDOM_BITS == own_port >> RANDOM_BITS;
}

static bool has_rival(uint32_t own_port)
{
    FILE *sockets = fopen("/proc/net/netlink", "re");

    if (sockets) {
        char line[256];
        bool found = false;

        while (!found && fgets(line, sizeof line, sockets))
            found = is_rival(line, own_port);
        fclose(sockets);
        return found;
    }
    die("cannot read /proc/net/netlink, which lists the other runs: %s", last_error());
}

/* The ports of locks are odd, so the first one is nobody's. */
bool protocol_is_locked(uint8_t protocol)
{
    return has_rival(first_port_of(protocol));
}

int await_turn_among_runs(void)
{
    const int network = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
    const uint64_t deadline = now_ms() + TURN_PATIENCE_MS;

    while (flock(network, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && now_ms() < deadline)
        usleep(1000);
    return network;
}

/* Each run binds before it looks, so of two that lock at once, at least one sees the other. */
struct mnl_socket *lock_protocol(uint8_t protocol)
{
    struct mnl_socket *lock = bind_port(protocol);

    if (!has_rival(mnl_socket_get_portid(lock)))
        return lock;
    mnl_socket_close(lock);
    return NULL;
}

bool seize(struct seizure *seizure, uint8_t protocol, struct mnl_socket *(*lock)(uint8_t))
{
    const uint32_t place = (uint32_t)protocol - FIRST_PROTOCOL;

    if (!is_protocol_of_runs(protocol))
        return false;
    if (!seizure->was_tried[place])
        seizure->locks[place] = lock(protocol);
    seizure->was_tried[place] = true;
    return seizure->locks[place] != NULL;
}

void seizure_end(const struct seizure *seizure)
{
    for (uint32_t place = 0; place < PROTOCOL_COUNT; place++) {
        if (seizure->locks[place])
            mnl_socket_close(seizure->locks[place]);
    }
}
