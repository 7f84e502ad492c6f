/*
 * The router's keys in the registry, which both architectures share; docs/mprapi.md lists them. An
 * interface's key has a number, and holds either of the interface's names: Linux's, or its GUID.
 */
#ifndef LIB_ROUTER_REGISTRY_H
#define LIB_ROUTER_REGISTRY_H

#include <wchar.h>

#include "lib/router/block.h"
#include "lib/router/buffer.h"

#define SERVICE_NAME L"RemoteAccess"
#define SERVICE_KEY L"System\\CurrentControlSet\\Services\\" SERVICE_NAME
#define MANAGERS_KEY SERVICE_KEY L"\\RouterManagers"
#define INTERFACES_KEY SERVICE_KEY L"\\Interfaces"

/* The values that hold blocks, in a transport's key. */
#define GLOBAL_VALUE L"GlobalInfo"
#define CLIENT_VALUE L"GlobalInterfaceInfo"
#define INTERFACE_VALUE L"InterfaceInfo"

enum {
    NAME_SIZE = 257, /* MAX_INTERFACE_NAME_LEN and a terminator */
    GUID_TEXT_SIZE = sizeof "{00000000-0000-0000-0000-000000000000}",
};

/* A path under HKEY_LOCAL_MACHINE, with room for two names below the keys above. */
struct key {
    wchar_t path[sizeof MANAGERS_KEY / sizeof(wchar_t) + (size_t)2 * NAME_SIZE];
};

struct stored_interface {
    struct key key;
    wchar_t name[NAME_SIZE]; /* empty if the key has no usable name */
};

struct stored_value {
    uint8_t *data; /* NULL after a failure */
    DWORD size;
    const char *fault; /* why it is not a block, if it could be read */
};

struct key subkey(const wchar_t *parent, const wchar_t *name);
bool key_exists(const wchar_t *path);

/* Gives the name of `parent`'s subkey number `index`. ERROR_NO_MORE_ITEMS follows the last. */
DWORD key_child(const wchar_t *parent, DWORD index, wchar_t name[NAME_SIZE]);

/* The name of the key of IPv4 or IPv6. NULL for another transport. */
const wchar_t *transport_name(DWORD transport);
DWORD registry_make_transport(const struct key *key, DWORD transport);

/* A missing value is an empty string or block, and a bad one ERROR_INVALID_DATA. */
DWORD registry_read_text(const struct key *key, const wchar_t *name, wchar_t **text);
DWORD registry_read_block(const struct key *key, const wchar_t *name, struct stored_value *value);

/* Writing makes the key if it is missing. A malformed block is ERROR_INVALID_PARAMETER. */
DWORD registry_write_text(const struct key *key, const wchar_t *name, DWORD type,
                          const wchar_t *text);
DWORD registry_write_block(const struct key *key, const wchar_t *name, const uint8_t *block,
                           DWORD size);

/* Reads the interface number `index`, as key_child counts. */
DWORD registry_interface(DWORD index, struct stored_interface *stored);

/* Finds an interface by either of its names, or returns ERROR_NO_SUCH_INTERFACE. */
DWORD registry_find_interface(const wchar_t *name, struct stored_interface *stored);

/* The same, but an interface that is not stored is added. */
DWORD registry_add_interface(const wchar_t *name, struct stored_interface *stored);

/* Whether `name` is there, is not empty, and fits NAME_SIZE. */
bool is_name(const wchar_t *name);

/* Gives a link's GUID for its name, or its name for its GUID. */
DWORD link_other_name(const wchar_t *name, bool is_guid, wchar_t other[NAME_SIZE]);

/* Gives the GUID or the name, as asked, or else `name` itself if the machine has no such link. */
void link_name_as(const wchar_t *name, bool as_guid, wchar_t result[NAME_SIZE]);

/* In braces and in upper case, as the router names interfaces. */
void guid_to_text(const GUID *guid, char text[GUID_TEXT_SIZE]);
void guid_to_name(const GUID *guid, wchar_t name[GUID_TEXT_SIZE]);

#endif
