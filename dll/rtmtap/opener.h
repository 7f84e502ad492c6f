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
/*
 * Whether no program has a handle to that FILE_OBJECT any more. Wine holds a closing back while the
 * driver works on the opening, so a program's next opening can reach the driver first.
 */
bool opener_has_closed(void *file);

#endif
