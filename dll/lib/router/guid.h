/* A GUID as the router names interfaces: in braces, in upper case. */
#ifndef LIB_ROUTER_GUID_H
#define LIB_ROUTER_GUID_H

#include <stdio.h>
#include <windows.h>

enum {
    GUID_TEXT_SIZE = sizeof "{00000000-0000-0000-0000-000000000000}"
};

static inline void guid_to_text(const GUID *guid, char text[GUID_TEXT_SIZE])
{
    const BYTE *tail = guid->Data4;

    (void)snprintf(text, GUID_TEXT_SIZE, "{%08lX-%04X-%04X-%02X%02X-%02X%02X%02X%02X%02X%02X}",
                   guid->Data1, guid->Data2, guid->Data3, tail[0], tail[1], tail[2], tail[3],
                   tail[4], tail[5], tail[6], tail[7]);
}

#endif
