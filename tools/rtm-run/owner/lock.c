/* Makes locks and finds those of others; reads and writes records. */
#include "rtm-run/owner/lock.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/un.h>
#include <unistd.h>

#include "rtm-run/netlink/dump.h"
#include "rtm-run/netlink/kroute.h"

/* A lock's port is a mark, the number's place and random bits, so that nobody can bind it first.
 */
#define PORT_MARK UINT32_C(0x40000000)
#define RANDOM_BITS 26
#define PRIVILEGED_GROUP (UINT32_C(1) << (RTNLGRP_IPV4_MROUTE_R - 1))

/* A socket that holds the name, or -1 if someone else does. */
static int bind_name(uint8_t protocol)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    const int length = sprintf(name.sun_path + 1, "rtm-run/%u", protocol);
    const size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length;
    const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (holder >= 0 && bind(holder, (const struct sockaddr *)&name, (socklen_t)size) == 0)
        return holder;
    if (errno != EADDRINUSE)
        die("cannot reserve a protocol number: %s", last_error());
    close(holder);
    return -1;
}

static struct mnl_socket *bind_port(uint8_t protocol)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
    uint32_t random;

    while (socket && getrandom(&random, sizeof random, 0) > 0) {
        const uint32_t port = PORT_MARK | (uint32_t)(protocol - FIRST_PROTOCOL) << RANDOM_BITS |
                              random >> (32 - RANDOM_BITS);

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

/* Of two that lock at once, at least one sees the other. */
bool lock_take(struct lock *lock, uint8_t protocol, bool needs_name)
{
    *lock = (struct lock){.protocol = protocol, .name = bind_name(protocol)};
    if (lock->name < 0 && needs_name)
        return false;
    lock->socket = bind_port(protocol);
    if (has_rival(mnl_socket_get_portid(lock->socket)))
        lock_release(lock);
    return lock->socket != NULL;
}

void lock_release(struct lock *lock)
{
    if (!lock->socket)
        return;
    mnl_socket_close(lock->socket);
    lock->socket = NULL;
    if (lock->name >= 0)
        close(lock->name);
}

struct record_reader {
    struct message_visitor visitor;
    struct record *records;
};

static void take_record(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct kroute kroute;

    if (!kroute_parse(message, &kroute) || kroute.table != KEPT_TABLE || kroute.type != RTN_THROW ||
        !is_protocol_of_runs(kroute.protocol))
        return;

    struct record *record =
        &((struct record_reader *)visitor)->records[kroute.protocol - FIRST_PROTOCOL];

    *record = (struct record){.exists = true, .metric = kroute.metric};
    memcpy(&record->owner, kroute.prefix.bytes, sizeof record->owner);
}

void records_read(struct record records[PROTOCOL_COUNT])
{
    struct record_reader reader = {{take_record}, records};

    memset(records, 0, PROTOCOL_COUNT * sizeof *records);

    const int32_t error =
        dump_whole((struct dump_subject){RTM_GETROUTE, AF_INET, KEPT_TABLE}, &reader.visitor);

    if (error != 0)
        die("cannot read which routes are kept: %s", strerror(error));
}

static int32_t change_record(struct mnl_socket *socket, enum request_kind kind, uint8_t protocol,
                             const struct record *record)
{
    const struct krt_params params = {
        .table = KEPT_TABLE, .metric = record->metric, .protocol = protocol};
    struct prefix address = {FAMILY_IPV4, 32, {0}};

    memcpy(address.bytes, &record->owner, sizeof record->owner);
    return netlink_change(socket, kind, &params, &address, &(struct nexthops){.type = ROUTE_NONE});
}

void record_write(struct mnl_socket *socket, uint8_t protocol, const struct record *record)
{
    const int32_t error = change_record(socket, REQUEST_ADD, protocol, record);

    if (error != 0 && error != EEXIST)
        say("cannot mark the routes as ours in table %u, so another run may remove them once this "
            "one has ended: %s",
            KEPT_TABLE, strerror(error));
}

void record_remove(struct mnl_socket *socket, uint8_t protocol, const struct record *record)
{
    change_record(socket, REQUEST_DELETE, protocol, record);
}
