/*
 * A RIP neighbour for tests, which shares no code with the router.
 *
 *   neighbour send FROM PORT TO    sends each line of hex digits on standard input to TO's port 520
 *   neighbour listen ADDRESS       describes what others send from port 520 on that address's link
 *   neighbour record ADDRESS       prints the same datagrams as lines of hex digits
 *   neighbour shrink PID FD BYTES  gives a socket of that process the buffer that rmem_max=BYTES
 * would
 */
#define _DEFAULT_SOURCE

#include <arpa/inet.h>
#include <ctype.h>
#include <err.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    RIP_PORT = 520
};

struct entry {
    uint16_t family, tag;
    struct in_addr address, mask, next_hop;
    uint32_t metric;
};

struct datagram {
    struct iphdr ip; /* the router sends no IP options */
    struct udphdr udp;
    uint8_t command, version;
    uint16_t zero;
    struct entry entries[100];
};

static void must(bool succeeded, const char *what)
{
    if (!succeeded)
        err(1, "%s", what);
}

static struct sockaddr_in endpoint(const char *address, unsigned long port)
{
    struct sockaddr_in result = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};

    must(inet_aton(address, &result.sin_addr), address);
    return result;
}

static size_t decode_hex(const char *line, uint8_t *bytes)
{
    size_t size = 0;

    for (; *line; line++) {
        if (isxdigit((unsigned char)line[0]) && isxdigit((unsigned char)line[1])) {
            bytes[size++] = (uint8_t)strtoul((char[]){line[0], line[1], 0}, NULL, 16);
            line++;
        }
    }
    return size;
}

static void send_lines(struct sockaddr_in from, struct sockaddr_in to)
{
    static char line[8192];
    static uint8_t bytes[sizeof line / 2];
    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    const int no = 0, yes = 1;

    must(!setsockopt(sender, SOL_SOCKET, SO_BROADCAST, &yes, sizeof yes), "setsockopt");
    must(!bind(sender, (struct sockaddr *)&from, sizeof from), "bind");
    must(!setsockopt(sender, IPPROTO_IP, IP_MULTICAST_IF, &from.sin_addr, sizeof from.sin_addr) &&
             !setsockopt(sender, IPPROTO_IP, IP_MULTICAST_LOOP, &no, sizeof no),
         "setsockopt");
    while (fgets(line, sizeof line, stdin)) {
        const size_t size = decode_hex(line, bytes);

        must(sendto(sender, bytes, size, 0, (struct sockaddr *)&to, sizeof to) >= 0, "sendto");
        usleep(200); /* as a router would, or a long table would overflow the receiver's buffer */
    }
}

static bool is_key(const struct entry *entry)
{
    return entry->family == 0xFFFF && ntohs(entry->tag) == 3;
}

static void print_entry(const struct entry *entry)
{
    if (is_key(entry)) {
        printf("key %u size %u sequence %u\n", ntohl(entry->address.s_addr) >> 8 & 0xFF,
               ntohl(entry->address.s_addr) & 0xFF, ntohl(entry->mask.s_addr));
        return;
    }
    if (entry->family == 0xFFFF) {
        printf("password %.16s type %u\n", (const char *)entry + 4, ntohs(entry->tag));
        return;
    }
    printf("%s/%d metric %u", inet_ntoa(entry->address), __builtin_popcount(entry->mask.s_addr),
           ntohl(entry->metric));
    if (entry->next_hop.s_addr)
        printf(" via %s", inet_ntoa(entry->next_hop));
    if (entry->tag)
        printf(" tag %u", ntohs(entry->tag));
    if (ntohs(entry->family) != AF_INET)
        printf(" family %u", ntohs(entry->family));
    printf("\n");
}

static void print_datagram(const struct datagram *datagram, size_t size)
{
    size_t count = (size - offsetof(struct datagram, entries)) / sizeof(struct entry);
    struct timespec now;

    if (count > 0 && is_key(datagram->entries)) /* the rest is its trailer */
        count = (ntohl(datagram->entries[0].address.s_addr) >> 16) / sizeof(struct entry);
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%s v%u", datagram->command == 1 ? "request" : "response", datagram->version);
    printf(" from %s", inet_ntoa((struct in_addr){datagram->ip.saddr}));
    printf(" to %s:%u ttl %u entries %zu at %lld\n",
           inet_ntoa((struct in_addr){datagram->ip.daddr}), ntohs(datagram->udp.dest),
           datagram->ip.ttl, count, (long long)now.tv_sec * 1000 + now.tv_nsec / 1000000);
    for (size_t i = 0; i < count; i++)
        print_entry(&datagram->entries[i]);
}

static void print_hex(const struct datagram *datagram, size_t size)
{
    for (size_t i = offsetof(struct datagram, command); i < size; i++)
        printf("%02x", ((const uint8_t *)datagram)[i]);
    printf("\n");
}

/* A raw socket gets a copy of every datagram, and leaves port 520 to the senders. */
static void listen_at(struct in_addr address, void (*print)(const struct datagram *, size_t))
{
    const struct ip_mreq group = {endpoint("224.0.0.9", 0).sin_addr, address};
    const int tap = socket(AF_INET, SOCK_RAW, IPPROTO_UDP);
    const int room = 4 << 20;
    struct datagram datagram;

    must(!setsockopt(tap, IPPROTO_IP, IP_ADD_MEMBERSHIP, &group, sizeof group) &&
             !setsockopt(tap, SOL_SOCKET, SO_RCVBUF, &room, sizeof room),
         "setsockopt");
    puts("listening");
    for (;;) {
        fflush(stdout);
        const ssize_t size = read(tap, &datagram, sizeof datagram);

        must(size >= 0, "read");
        if ((size_t)size >= offsetof(struct datagram, entries) &&
            ntohs(datagram.udp.source) == RIP_PORT)
            print(&datagram, (size_t)size);
    }
}

static void shrink(long pid, long descriptor, int bytes)
{
    const int theirs =
        (int)syscall(SYS_pidfd_getfd, syscall(SYS_pidfd_open, pid, 0), descriptor, 0);

    must(theirs >= 0, "pidfd_getfd");
    must(!setsockopt(theirs, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes), "setsockopt");
}

int main(int argc, char **argv)
{
    if (argc == 5 && !strcmp(argv[1], "send"))
        send_lines(endpoint(argv[2], strtoul(argv[3], NULL, 10)), endpoint(argv[4], RIP_PORT));
    else if (argc == 3 && !strcmp(argv[1], "listen"))
        listen_at(endpoint(argv[2], 0).sin_addr, print_datagram);
    else if (argc == 3 && !strcmp(argv[1], "record"))
        listen_at(endpoint(argv[2], 0).sin_addr, print_hex);
    else if (argc == 5 && !strcmp(argv[1], "shrink"))
        shrink(strtol(argv[2], NULL, 10), strtol(argv[3], NULL, 10),
               (int)strtol(argv[4], NULL, 10));
    else
        errx(2, "usage: neighbour send FROM PORT TO | neighbour listen|record ADDRESS | neighbour "
                "shrink PID FD BYTES");
    return 0;
}
