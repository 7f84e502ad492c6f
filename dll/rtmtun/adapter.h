/*
 * rtmtun.dll gives programs Wintun's API, on a TUN link that rtm-run makes.
 *
 * A `struct rtmtun_adapter` is one connection to rtm-run (lib/wire/tunnel.h). Its thread reads the
 * answers, and so is the first to learn that the adapter has gone. A `struct rtmtun_session`
 * (session.c) is the client's end of the rings (lib/wire/rings.h), and its thread turns the pump's
 * bell into the read event. keys.h keeps the registry's list of adapters.
 */
#ifndef RTMTUN_ADAPTER_H
#define RTMTUN_ADAPTER_H

#include "lib/wire/tunnel.h"
#include "rtmtun/include/rtmtun.h"

/* Gives a Windows error, or 0. `answer` gets the answer's item, if there is one. */
DWORD adapter_ask(struct rtmtun_adapter *adapter, const struct tunnel_message *question,
                  struct tunnel_message *answer);
/* A session keeps its adapter's memory, since a program may close the two in either order. */
void adapter_hold(struct rtmtun_adapter *adapter);
void adapter_release(struct rtmtun_adapter *adapter);

#endif
