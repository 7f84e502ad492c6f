/* The names by which Windows knows a link, and the search for a link by one of them. */
#ifndef IPHLPAPI_LINKS_NAMES_H
#define IPHLPAPI_LINKS_NAMES_H

#include "iphlpapi/ask/ask.h"

/* Linux knows the speed of few links, and programs pass over an adapter that has none. */
#define NOMINAL_BITS_A_SECOND 1000000000

enum {
    ONLY_COMPARTMENT = 1
};

struct guid_text {
    char chars[sizeof "{00000000-0000-0000-0000-000000000000}"];
};

/* In braces and capitals. */
struct guid_text guid_text_of(const struct helper_link *link);
/* \DEVICE\TCPIP_ and the GUID. It needs MAX_ADAPTER_NAME characters at most. */
void device_name_of(const struct helper_link *link, WCHAR *name);

/* These cut off what does not fit, and give the length. The second is for the system's code page.
 */
size_t text_to_wide(const char *text, WCHAR *wide, size_t capacity);
size_t text_to_ansi(const char *text, char *ansi, size_t capacity);

/* An unknown name or GUID, or NULL, is ERROR_INVALID_PARAMETER. */
DWORD link_by_device_name(const char *call, const WCHAR *name, struct helper_link *link);
DWORD link_by_guid(const char *call, const GUID *guid, struct helper_link *link);

#endif
