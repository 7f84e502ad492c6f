/* The peer: DPDK's rte_rib and rte_rib6, natively. */
#include <rte_config.h>

#include <rte_eal.h>
#include <rte_rib.h>
#include <rte_rib6.h>

#include "bench/peer/start.h"

const struct subject_traits subject_traits = {.name = "DPDK rte_rib"};

/* One of them is NULL. */
static struct rte_rib *rib4;
static struct rte_rib6 *rib6;

/* A binary trie needs up to one inner node for each prefix. */
void subject_open(const struct networks *networks)
{
    const int max_nodes = 2 * (int)networks->count;

    if (networks->address_bits == 32)
        rib4 = rte_rib_create("bench", 0, &(struct rte_rib_conf){.max_nodes = max_nodes});
    else
        rib6 = rte_rib6_create("bench", 0, &(struct rte_rib6_conf){.max_nodes = max_nodes});
    require(rib4 || rib6, "creating the table");
}

void subject_add(uint32_t index, const struct network *network)
{
    if (rib4)
        require(rte_rib_set_nh(rte_rib_insert(rib4, ipv4_of(network), network->length), index) == 0,
                "add");
    else
        require(rte_rib6_set_nh(rte_rib6_insert(rib6, network->bytes, network->length), index) == 0,
                "add");
}

void subject_delete(uint32_t index, const struct network *network)
{
    (void)index;
    if (rib4)
        rte_rib_remove(rib4, ipv4_of(network), network->length);
    else
        rte_rib6_remove(rib6, network->bytes, network->length);
}

uint32_t subject_lookup(const struct network *address)
{
    uint8_t length = 0;

    if (rib4)
        rte_rib_get_depth(rte_rib_lookup(rib4, ipv4_of(address)), &length);
    else
        rte_rib6_get_depth(rte_rib6_lookup(rib6, address->bytes), &length);
    return length;
}

uint64_t subject_walk(uint32_t batch_size)
{
    static const uint8_t everything[16];
    struct rte_rib_node *node4 = NULL;
    struct rte_rib6_node *node6 = NULL;
    uint64_t lengths = 0;
    uint8_t length = 0;

    (void)batch_size;
    while (rib4 && (node4 = rte_rib_get_nxt(rib4, 0, 0, node4, RTE_RIB_GET_NXT_ALL)) != NULL) {
        rte_rib_get_depth(node4, &length);
        lengths += length;
    }
    while (rib6 &&
           (node6 = rte_rib6_get_nxt(rib6, everything, 0, node6, RTE_RIB6_GET_NXT_ALL)) != NULL) {
        rte_rib6_get_depth(node6, &length);
        lengths += length;
    }
    return lengths;
}

void subject_close(void)
{
    rte_rib_free(rib4);
    rte_rib6_free(rib6);
    rte_eal_cleanup();
}
