/* The declarations of IP Helper. MinGW has the new calls only if ws2tcpip.h comes first. */
#ifndef IPHLPAPI_API_H
#define IPHLPAPI_API_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

#include <stdint.h>

/* A word of COM's, and a name in the wire's structures. */
#undef interface

/* For the calls that olsrd declares as returning 64 bits: it clears the top half of RAX. */
static inline DWORD widened(DWORD error)
{
    uintptr_t wide = error;

    __asm__ volatile("" : "+a"(wide));
    return (DWORD)wide;
}

#endif
