/*
 * rtmtun.dll gives programs Wintun's API, on a TUN link that rtm-run makes. lib/tunnel does the
 * work. adapter.c and session.c have the exports, and keys.h keeps the registry's list of adapters.
 */
#ifndef RTMTUN_ADAPTER_H
#define RTMTUN_ADAPTER_H

#include "lib/tunnel/handle.h"
#include "rtmtun/include/rtmtun.h"

struct rtmtun_adapter {
    struct handle_observer observer; /* comes first, so that it leads to the adapter */
    struct handle *handle;
    uint32_t index;
    HANDLE claim; /* on the keys, if this handle has created the adapter */
};

#endif
