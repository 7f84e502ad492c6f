/* The process that opens a device. Its adapter belongs to its run, and not to the driver's. */
#ifndef RTMTAP_OPENER_H
#define RTMTAP_OPENER_H

#include "lib/wire/tunnel.h"

/* The texts are empty if they cannot be found. */
struct opener {
    char channel[WIRE_MAX_FOLDER]; /* its WIRE_VARIABLE */
    char program[TUNNEL_PROGRAM_BYTES];
};

struct opener opener_find(uint32_t process_id);

#endif
