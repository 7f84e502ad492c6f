/* What the two subjects from DPDK share. */
#ifndef BENCH_PEER_START_H
#define BENCH_PEER_START_H

#include "bench/subject.h"

void require(bool holds, const char *what);
uint32_t ipv4_of(const struct network *network);

#endif
