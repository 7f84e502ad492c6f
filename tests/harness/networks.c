#define _POSIX_C_SOURCE 200809L
#include "harness/networks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

static void *check_allocation(void *memory)
{
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *must_allocate(size_t count, size_t size)
{
    return check_allocation(calloc(count ? count : 1, size));
}

int network_compare(const struct network *a, const struct network *b)
{
    for (size_t i = 0; i < sizeof a->bytes; i++) {
        if (a->bytes[i] != b->bytes[i])
            return a->bytes[i] - b->bytes[i];
    }
    return a->length - b->length;
}

static int compare_items(const void *a, const void *b)
{
    return network_compare(a, b);
}

static uint8_t byte_mask(uint32_t length, uint32_t index)
{
    if (length <= index * 8)
        return 0;
    return length >= index * 8 + 8 ? 0xff : (uint8_t)(0xff00 >> length % 8);
}

struct network network_around(const struct network *address, uint32_t length)
{
    struct network network = {.length = (uint8_t)length};

    for (uint32_t i = 0; i * 8 < length; i++)
        network.bytes[i] = address->bytes[i] & byte_mask(length, i);
    return network;
}

struct network network_address(const struct network *network, uint32_t address_bits,
                               const uint8_t host[16])
{
    struct network address = {.length = (uint8_t)address_bits};

    for (uint32_t i = 0; i * 8 < address_bits; i++)
        address.bytes[i] =
            (uint8_t)(network->bytes[i] | (host[i] & ~byte_mask(network->length, i)));
    return address;
}

struct network network_random_address(const struct network *network, uint32_t address_bits,
                                      struct random *random)
{
    uint8_t host[16];

    for (size_t i = 0; i < sizeof host; i++)
        host[i] = (uint8_t)random_next(random);
    return network_address(network, address_bits, host);
}

void networks_settle(struct networks *networks)
{
    uint32_t kept = 0;

    qsort(networks->items, networks->count, sizeof *networks->items, compare_items);
    memset(networks->has_length, 0, sizeof networks->has_length);
    for (uint32_t i = 0; i < networks->count; i++) {
        if (kept > 0 && network_compare(&networks->items[kept - 1], &networks->items[i]) == 0)
            continue;
        networks->has_length[networks->items[i].length] = true;
        networks->items[kept++] = networks->items[i];
    }
    networks->count = kept;
}

static uint32_t random_length(uint32_t address_bits, struct random *random)
{
    static const uint8_t ipv4[] = {24, 24, 24, 24, 24, 24, 24, 24, 24, 24,
                                   24, 24, 23, 23, 22, 22, 21, 20, 19, 16};
    static const uint8_t ipv6[] = {48, 48, 48, 48, 48, 48, 48, 48, 48, 48,
                                   47, 46, 44, 44, 40, 40, 36, 32, 32, 29};

    /* A few of every other length, but none so short that it would hide all misses. */
    if (random_below(random, 500) == 0)
        return 8 + random_below(random, address_bits - 7);
    return (address_bits == 32 ? ipv4 : ipv6)[random_below(random, sizeof ipv4)];
}

struct networks networks_generate(uint32_t address_bits, uint32_t count, uint64_t seed)
{
    const struct network unicast =
        address_bits == 32 ? (struct network){{0}, 0} : (struct network){{0x20}, 4};
    struct networks networks = {
        address_bits, count, must_allocate(count, sizeof(struct network)), {0}};
    struct random random = {seed};
    struct network holder = unicast;

    /* Prefixes come in clusters, as they are handed out to the holder of a larger block. */
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || random_below(&random, 24) == 0) {
            holder = network_random_address(&unicast, address_bits, &random);
            holder = network_around(&holder, address_bits == 32 ? 16 : 38);
            /* IP Helper takes no route to the loopback's addresses. */
            if (holder.bytes[0] == 127)
                holder.bytes[0] = 126;
        }

        const struct network address = network_random_address(&holder, address_bits, &random);

        networks.items[i] = network_around(&address, random_length(address_bits, &random));
    }
    networks_settle(&networks);
    return networks;
}

/* 32 or 128 for a prefix of that family, otherwise 0. */
static uint32_t parse_network(char *text, struct network *network)
{
    const uint32_t address_bits = strchr(text, ':') ? 128 : 32;
    char *slash = strchr(text, '/');
    char *end = NULL;
    struct network address = {0};

    if (!slash)
        return 0;
    *slash = '\0';

    const unsigned long length = strtoul(slash + 1, &end, 10);

    if (end == slash + 1 || *end || length > address_bits ||
        inet_pton(address_bits == 32 ? AF_INET : AF_INET6, text, address.bytes) != 1)
        return 0;
    *network = network_around(&address, (uint32_t)length);
    return address_bits;
}

struct networks networks_read(const char *path, uint32_t address_bits)
{
    uint32_t capacity = 1024;
    struct networks networks = {
        address_bits, 0, must_allocate(capacity, sizeof(struct network)), {0}};
    FILE *file = fopen(path, "rb");
    char line[1024];

    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    for (uint32_t number = 1; fgets(line, sizeof line, file); number++) {
        char *word = line + strspn(line, " \t");

        word[strcspn(word, " \t\r\n#")] = '\0';
        if (!*word)
            continue;
        if (networks.count == capacity) {
            capacity *= 2;
            networks.items =
                check_allocation(realloc(networks.items, capacity * sizeof *networks.items));
        }

        const uint32_t found_bits = parse_network(word, &networks.items[networks.count]);

        if (found_bits == 0) {
            fprintf(stderr, "%s:%u: expected a prefix, such as 192.0.2.0/24\n", path, number);
            exit(EXIT_FAILURE);
        }
        networks.count += found_bits == address_bits;
    }
    fclose(file);
    networks_settle(&networks);
    return networks;
}

uint32_t *shuffled_indexes(uint32_t count, struct random *random)
{
    uint32_t *indexes = must_allocate(count, sizeof *indexes);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = random_below(random, i + 1);

        indexes[i] = indexes[other];
        indexes[other] = i;
    }
    return indexes;
}

const struct network *oracle_longest(const struct networks *networks, const struct network *address,
                                     uint32_t length)
{
    for (uint32_t bits = length + 1; bits-- > 0;) {
        if (!networks->has_length[bits])
            continue;

        const struct network wanted = network_around(address, bits);
        const struct network *found =
            bsearch(&wanted, networks->items, networks->count, sizeof wanted, compare_items);

        if (found)
            return found;
    }
    return NULL;
}
