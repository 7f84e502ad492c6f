/* MinGW's stock headers, in the one order in which they compile. */
#ifndef RIP_SYSTEM_H
#define RIP_SYSTEM_H

#define MPR50 1 /* the router version that routprot.h describes */

#include <winsock2.h>

#include <windows.h>
#include <ws2tcpip.h>

#include <iprtrmib.h>

#include <routprot.h>
#include <rtmv2.h>

#endif
