/* What the meter tells the Windows program, a byte at a time. That says READY once, first. */
#ifndef BENCH_KERNEL_ORDERS_H
#define BENCH_KERNEL_ORDERS_H

#include "harness/networks.h"

enum order {
    READY = 'r',
    ADD_TABLE = 't',
    TOGGLE_PROBE = 'p', /* adds it, or deletes it again */
};

/* In none of the Internet's tables. */
#define PROBE_NETWORK ((struct network){{203, 0, 113, 77}, 32})

#endif
