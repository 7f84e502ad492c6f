/*
 * What every part of rtmhost stands on. This file has the Windows headers of a router manager, in
 * the one order in which they compile.
 *
 * A `struct interfaces` (interfaces.h) lists the machine's links at one moment, each with its
 * addresses. The local routes are made from those, and a static route waits until one of them can
 * carry it. A `struct watch` (watchdog.h) notes the call that a thread has made into a protocol's
 * DLL, so that the watchdog can name a call that does not return. log.h has the log.
 */
#ifndef RTMHOST_BASE_ROUTING_H
#define RTMHOST_BASE_ROUTING_H

#define MPR50 1

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <mprerror.h>
#include <raserror.h>
#include <routprot.h>
#include <rtmv2.h>

#undef interface /* COM makes it a keyword */

#endif
