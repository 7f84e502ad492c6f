/* Constants of Linux's, which MinGW's headers lack. */
#ifndef IPHLPAPI_BASE_LINUX_H
#define IPHLPAPI_BASE_LINUX_H

enum {
    LINK_NAME_BYTES = 16
};

/* The states of a neighbour, as in neighbour.h. */
enum {
    NUD_INCOMPLETE = 0x01,
    NUD_REACHABLE = 0x02,
    NUD_STALE = 0x04,
    NUD_DELAY = 0x08,
    NUD_PROBE = 0x10,
    NUD_FAILED = 0x20,
    NUD_NOARP = 0x40,
    NUD_PERMANENT = 0x80,
};

#endif
