/* The limit: DPDK's rte_fib and rte_fib6, which only map an address to a number. */
#include <string.h>

#include <rte_config.h>

#include <rte_eal.h>
#include <rte_fib.h>
#include <rte_fib6.h>

#include "bench/peer/start.h"

const struct subject_traits subject_traits = {"DPDK rte_fib", .only_looks_up = true};

/* One of them is NULL. */
static struct rte_fib *fib4;
static struct rte_fib6 *fib6;

void subject_open(const struct networks *networks)
{
    const int routes = (int)networks->count;

    if (networks->address_bits == 32)
        fib4 = rte_fib_create("bench", 0,
                              &(struct rte_fib_conf){.type = RTE_FIB_DIR24_8,
                                                     .max_routes = routes,
                                                     .dir24_8 = {RTE_FIB_DIR24_8_2B, 32000}});
    else
        fib6 = rte_fib6_create("bench", 0,
                               &(struct rte_fib6_conf){.type = RTE_FIB6_TRIE,
                                                       .max_routes = routes,
                                                       .trie = {RTE_FIB6_TRIE_4B, 500000}});
    require(fib4 || fib6, "creating the table");
}

/* The number is the prefix's length, so that answers can be checked. */
void subject_add(uint32_t index, const struct network *network)
{
    (void)index;
    require((fib4 ? rte_fib_add(fib4, ipv4_of(network), network->length, network->length)
                  : rte_fib6_add(fib6, network->bytes, network->length, network->length)) == 0,
            "add");
}

uint32_t subject_lookup(const struct network *address)
{
    uint64_t length = 0;

    if (fib4) {
        uint32_t ipv4 = ipv4_of(address);

        rte_fib_lookup_bulk(fib4, &ipv4, &length, 1);
    } else {
        uint8_t ipv6[1][RTE_FIB6_IPV6_ADDR_SIZE];

        memcpy(ipv6[0], address->bytes, sizeof ipv6[0]);
        rte_fib6_lookup_bulk(fib6, ipv6, &length, 1);
    }
    return (uint32_t)length;
}

void subject_delete(uint32_t index, const struct network *network)
{
    (void)index;
    require((fib4 ? rte_fib_delete(fib4, ipv4_of(network), network->length)
                  : rte_fib6_delete(fib6, network->bytes, network->length)) == 0,
            "delete");
}

uint64_t subject_walk(uint32_t batch_size)
{
    (void)batch_size;
    require(false, "walking, which rte_fib cannot do,");
    return 0;
}

void subject_close(void)
{
    rte_fib_free(fib4);
    rte_fib6_free(fib6);
    rte_eal_cleanup();
}
