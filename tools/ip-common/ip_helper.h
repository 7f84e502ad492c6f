/* IP Helper's headers, in the order that declares all of its calls, and whose DLL is loaded. */
#ifndef IP_COMMON_IP_HELPER_H
#define IP_COMMON_IP_HELPER_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <stdbool.h>
#include <string.h>

#undef interface /* COM makes it a keyword */

#define IP_HELPER_MISSING \
    "the iphlpapi.dll in use is Wine's, which cannot change routes: run install.sh --ip-helper"

/* Wine marks each of its own DLLs after the DOS header. */
static inline bool is_wines_own(HMODULE module)
{
    static const char mark[] = "Wine builtin DLL";

    return memcmp((const char *)module + sizeof(IMAGE_DOS_HEADER), mark, sizeof mark) == 0;
}

#endif
