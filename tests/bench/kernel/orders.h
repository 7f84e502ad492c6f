/*
 * What the meter tells the Windows program, a byte at a time. Each order is answered with a
 * uint32_t once it is carried out; that is 0 unless it says otherwise here.
 */
#ifndef BENCH_KERNEL_ORDERS_H
#define BENCH_KERNEL_ORDERS_H

#include "harness/networks.h"

enum order {
    PLAN = 'n', /* reads the route file */
    REGISTER = 'r',
    COUNT_DESTS = 'd', /* answers how many the table has */
    ADD_TABLE = 't',
    ADD_TABLE_SORTED = 's',
    TOGGLE_PROBE = 'p',    /* adds it, or deletes it again */
    FLAP_UNUSED_HOP = 'f', /* sets its DOWN flag, or clears it again */
    TELL_CPU_MS = 'c',     /* answers how much of the processor it has used */
    SUBSCRIBE = 'w',       /* then answers again whenever a callback hears of the probe */
    /* bench-helper.exe takes PLAN and these instead. */
    ADD_FEW = 'a', /* FEW_ROUTES, 10.0.0.0/24 and those after it */
    LOOK_UP_ONCE = 'o',
    LOOK_UP = 'l',        /* ROUND_TRIPS times; answers how many were shorter than the table has */
    ASK_FOR_ECHOES = 'e', /* ROUND_TRIPS times */
    READ_TABLE = 'g',     /* answers how many rows it has */
    /* Each of these lists the adapters ADAPTER_CALLS times, by our DLL or by Wine's. */
    OUR_ADDRESSES = 'A',
    OUR_INFO = 'I',
    WINES_ADDRESSES = 'B',
    WINES_INFO = 'J',
};

enum {
    FEW_ROUTES = 400,
    ADAPTER_CALLS = 10,
    ROUND_TRIPS = 20000,
    ECHO_BYTES = 128, /* about a question's size, and an answer's */
};

#define ECHO_UP "/tmp/echo.up"
#define ECHO_DOWN "/tmp/echo.down"

/* In none of the Internet's tables. */
#define PROBE_NETWORK ((struct network){{203, 0, 113, 77}, 32})

/* On two of the links that kernel.sh makes. */
#define TABLE_GATEWAY ((const uint8_t[]){192, 0, 2, 1})
#define PROBE_GATEWAY ((const uint8_t[]){198, 51, 100, 1})
#define UNUSED_GATEWAY ((const uint8_t[]){192, 0, 2, 3})

#endif
