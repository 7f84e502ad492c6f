#include "names.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Of the conversions' "Name", such as ethernet_3. */
    TYPED_NAME_BYTES = 32,
};

/* How well a link fits a key. */
enum fit {
    FITS_NOT,
    FITS_BUT_FOR_CASE,
    FITS,
};

typedef enum fit link_test(const struct helper_link *link, const void *key);

struct guid_text guid_text_of(const struct helper_link *link)
{
    const uint8_t *b = link->guid;
    struct guid_text text;

    snprintf(text.chars, sizeof text.chars,
             "{%02X%02X%02X%02X-%02X%02X-%02X%02X-%02X%02X-%02X%02X%02X%02X%02X%02X}", b[3], b[2],
             b[1], b[0], b[5], b[4], b[7], b[6], b[8], b[9], b[10], b[11], b[12], b[13], b[14],
             b[15]);
    return text;
}

size_t text_to_wide(const char *text, WCHAR *wide, size_t capacity)
{
    WCHAR whole[HELPER_NAME_BYTES];
    const size_t size = (size_t)MultiByteToWideChar(CP_UTF8, 0, text, -1, whole, ARRAYSIZE(whole));
    const size_t length = size == 0 ? 0 : min(size, capacity) - 1;

    memcpy(wide, whole, length * sizeof *wide);
    wide[length] = L'\0';
    return length;
}

size_t text_to_ansi(const char *text, char *ansi, size_t capacity)
{
    WCHAR wide[HELPER_NAME_BYTES];
    int length = (int)text_to_wide(text, wide, ARRAYSIZE(wide));
    int size = 0;

    for (; length > 0 && size == 0; length--)
        size = WideCharToMultiByte(CP_ACP, 0, wide, length, ansi, (int)capacity - 1, NULL, NULL);
    ansi[size] = '\0';
    return (size_t)size;
}

void device_name_of(const struct helper_link *link, WCHAR *name)
{
    const size_t length = text_to_wide("\\DEVICE\\TCPIP_", name, MAX_ADAPTER_NAME);

    text_to_wide(guid_text_of(link).chars, name + length, MAX_ADAPTER_NAME - length);
}

static void typed_name_of(const struct helper_link *link, char name[TYPED_NAME_BYTES])
{
    static const char *const words[] = {[HELPER_TYPE_OTHER] = "other",
                                        [HELPER_TYPE_ETHERNET] = "ethernet",
                                        [HELPER_TYPE_PPP] = "ppp",
                                        [HELPER_TYPE_LOOPBACK] = "loopback"};
    const uint32_t number = luid_of_link(link).Info.NetLuidIndex;

    if (link->type < ARRAYSIZE(words) && words[link->type])
        snprintf(name, TYPED_NAME_BYTES, "%s_%u", words[link->type], number);
    else
        snprintf(name, TYPED_NAME_BYTES, "iftype%u_%u", link->type, number);
}

/* ---- Searches */

static enum fit fit_of(const WCHAR *name, const WCHAR *key)
{
    if (wcscmp(name, key) == 0)
        return FITS;
    return CompareStringOrdinal(name, -1, key, -1, TRUE) == CSTR_EQUAL ? FITS_BUT_FOR_CASE
                                                                       : FITS_NOT;
}

static enum fit has_alias(const struct helper_link *link, const void *key)
{
    WCHAR alias[HELPER_NAME_BYTES];

    text_to_wide(link->alias, alias, ARRAYSIZE(alias));
    return fit_of(alias, key);
}

static enum fit has_device_name(const struct helper_link *link, const void *key)
{
    WCHAR name[MAX_ADAPTER_NAME];

    device_name_of(link, name);
    return fit_of(name, key);
}

static enum fit has_typed_name(const struct helper_link *link, const void *key)
{
    char name[TYPED_NAME_BYTES];

    typed_name_of(link, name);
    return _stricmp(name, key) == 0 ? FITS : FITS_NOT;
}

static enum fit has_guid(const struct helper_link *link, const void *key)
{
    return memcmp(link->guid, key, sizeof link->guid) == 0 ? FITS : FITS_NOT;
}

static DWORD find(const char *call, link_test *test, const void *key, struct helper_link *found)
{
    struct rows links = rows_of(HELPER_LINK);
    enum fit best = FITS_NOT;

    if (!key)
        return refuse(call, "the name or the GUID is NULL");

    const DWORD error = ask_about(call, HELPER_LIST_LINKS, FAMILY_ANY, 0, &links);

    for (uint32_t i = 0; i < links.count && best != FITS; i++) {
        const struct helper_link *link = rows_at(&links, i);
        const enum fit fit = test(link, key);

        if (fit > best) {
            *found = *link;
            best = fit;
        }
    }
    rows_free(&links);
    if (error != NO_ERROR)
        return error;
    return best == FITS_NOT ? refuse(call, "no interface has that name or GUID") : NO_ERROR;
}

DWORD link_by_device_name(const char *call, const WCHAR *name, struct helper_link *link)
{
    return find(call, has_device_name, name, link);
}

DWORD link_by_guid(const char *call, const GUID *guid, struct helper_link *link)
{
    return find(call, has_guid, guid, link);
}

/* ---- To a LUID */

static DWORD find_luid(const char *call, link_test *test, const void *key, NET_LUID *luid)
{
    struct helper_link link = {0};

    if (!luid)
        return refuse(call, "the place for the LUID is NULL");

    const DWORD error = find(call, test, key, &link);

    *luid = luid_of_link(&link);
    return error;
}

DWORD WINAPI ConvertInterfaceAliasToLuid(const WCHAR *alias, NET_LUID *luid)
{
    return find_luid(__func__, has_alias, alias, luid);
}

DWORD WINAPI ConvertInterfaceGuidToLuid(const GUID *guid, NET_LUID *luid)
{
    return find_luid(__func__, has_guid, guid, luid);
}

DWORD WINAPI ConvertInterfaceNameToLuidA(const char *name, NET_LUID *luid)
{
    const DWORD error = find_luid(__func__, has_typed_name, name, luid);

    return error == ERROR_INVALID_PARAMETER && luid ? ERROR_INVALID_NAME : error;
}

DWORD WINAPI ConvertInterfaceNameToLuidW(const WCHAR *name, NET_LUID *luid)
{
    char narrow[TYPED_NAME_BYTES];

    if (!name || !WideCharToMultiByte(CP_UTF8, 0, name, -1, narrow, sizeof narrow, NULL, NULL))
        narrow[0] = '\0';
    return ConvertInterfaceNameToLuidA(narrow, luid);
}

DWORD WINAPI ConvertInterfaceIndexToLuid(NET_IFINDEX index, NET_LUID *luid)
{
    struct helper_link link = {0};

    if (!luid)
        return refuse(__func__, "the place for the LUID is NULL");

    const DWORD error = ask_for_link(__func__, HELPER_LIST_LINKS, index, &link);

    *luid = luid_of_link(&link);
    return error;
}

/* ---- From a LUID */

/* The link is zeroed if there is none. */
static DWORD link_by_luid(const char *call, const NET_LUID *luid, const void *output,
                          struct helper_link *link)
{
    *link = (struct helper_link){0};
    if (!luid || !output)
        return refuse(call, "the LUID, or the place for the result, is NULL");
    return ask_for_link(call, HELPER_LIST_LINKS, index_of(*luid, 0), link);
}

static DWORD give_text(const char *text, WCHAR *wide, size_t capacity)
{
    if (capacity < (size_t)MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0))
        return ERROR_NOT_ENOUGH_MEMORY;
    text_to_wide(text, wide, capacity);
    return NO_ERROR;
}

DWORD WINAPI ConvertInterfaceLuidToAlias(const NET_LUID *luid, WCHAR *alias, SIZE_T capacity)
{
    struct helper_link link;
    const DWORD error = link_by_luid(__func__, luid, alias, &link);

    return error != NO_ERROR ? error : give_text(link.alias, alias, capacity);
}

DWORD WINAPI ConvertInterfaceLuidToGuid(const NET_LUID *luid, GUID *guid)
{
    struct helper_link link;
    const DWORD error = link_by_luid(__func__, luid, guid, &link);

    if (luid && guid)
        memcpy(guid, link.guid, sizeof *guid);
    return error;
}

DWORD WINAPI ConvertInterfaceLuidToIndex(const NET_LUID *luid, NET_IFINDEX *index)
{
    struct helper_link link;
    const DWORD error = link_by_luid(__func__, luid, index, &link);

    if (luid && index)
        *index = link.index;
    return error;
}

DWORD WINAPI ConvertInterfaceLuidToNameA(const NET_LUID *luid, char *name, SIZE_T capacity)
{
    struct helper_link link;
    char whole[TYPED_NAME_BYTES];
    const DWORD error = link_by_luid(__func__, luid, name, &link);

    if (error != NO_ERROR)
        return error;
    typed_name_of(&link, whole);
    if (capacity <= strlen(whole))
        return ERROR_NOT_ENOUGH_MEMORY;
    memcpy(name, whole, strlen(whole) + 1);
    return NO_ERROR;
}

DWORD WINAPI ConvertInterfaceLuidToNameW(const NET_LUID *luid, WCHAR *name, SIZE_T capacity)
{
    struct helper_link link;
    char whole[TYPED_NAME_BYTES];
    const DWORD error = link_by_luid(__func__, luid, name, &link);

    typed_name_of(&link, whole);
    return error != NO_ERROR ? error : give_text(whole, name, capacity);
}

/* ---- To and from an index */

NET_IFINDEX WINAPI if_nametoindex(const char *name)
{
    struct helper_link link = {0};

    find(__func__, has_typed_name, name, &link);
    return link.index;
}

char *WINAPI if_indextoname(NET_IFINDEX index, char *name)
{
    struct helper_link link;

    if (!name || ask_for_link(__func__, HELPER_LIST_LINKS, index, &link) != NO_ERROR)
        return NULL;
    typed_name_of(&link, name);
    return name;
}

DWORD WINAPI GetAdapterIndex(WCHAR *name, ULONG *index)
{
    struct helper_link link = {0};

    if (!index)
        return refuse(__func__, "the place for the index is NULL");

    const DWORD error = link_by_device_name(__func__, name, &link);

    if (error == NO_ERROR)
        *index = link.index;
    return error;
}
