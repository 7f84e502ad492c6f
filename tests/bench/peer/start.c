#include "bench/peer/start.h"

#include <stdio.h>
#include <stdlib.h>

#include <rte_config.h>

#include <rte_eal.h>

void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "DPDK: %s failed\n", what);
    exit(EXIT_FAILURE);
}

uint32_t ipv4_of(const struct network *network)
{
    const uint8_t *bytes = network->bytes;

    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

void subject_start(const struct networks *networks)
{
    char *arguments[] = {"bench",       "--no-huge", "--no-pci",         "--no-telemetry",
                         "--no-shconf", "-m2048",    "--log-level=error"};

    (void)networks;
    require(rte_eal_init(sizeof arguments / sizeof arguments[0], arguments) >= 0, "start");
}
