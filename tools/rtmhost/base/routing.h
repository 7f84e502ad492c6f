/* The Windows headers of a router manager, in the one order in which they compile. */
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
