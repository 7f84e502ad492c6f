/* The router's keys in the registry, which both architectures share. */
#ifndef MPRAPI_STORED_H
#define MPRAPI_STORED_H

#include "common.h"

#define SERVICE_KEY L"System\\CurrentControlSet\\Services\\RemoteAccess"
#define MANAGERS_KEY SERVICE_KEY L"\\RouterManagers"
#define INTERFACES_KEY SERVICE_KEY L"\\Interfaces"

/* A path under HKEY_LOCAL_MACHINE, with room for two names below the keys above. */
struct key {
    wchar_t path[sizeof MANAGERS_KEY / sizeof(wchar_t) + (size_t)2 * NAME_SIZE];
};

struct key subkey(const wchar_t *parent, const wchar_t *name);

/* Gives the name of `parent`'s subkey number `index`. ERROR_NO_MORE_ITEMS follows the last. */
DWORD stored_child(const wchar_t *parent, DWORD index, wchar_t name[NAME_SIZE]);

bool stored_key_exists(const struct key *key);

/* Names the transport's key under `parent`. IP and IPv6 have a name even before they have a key. */
DWORD stored_find_transport(const wchar_t *parent, DWORD id, wchar_t name[NAME_SIZE]);

/* The same, but it makes the key if need be, under the `wanted` name if it has a choice. */
DWORD stored_add_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted,
                           wchar_t name[NAME_SIZE]);

/* These allocate. A missing value is an empty block or string, and a bad one ERROR_INVALID_DATA. */
DWORD stored_read_block(const struct key *key, const wchar_t *value, BYTE **block, DWORD *size);
DWORD stored_read_text(const struct key *key, const wchar_t *value, wchar_t **text);

/* These make the key if it is missing. */
DWORD stored_write_block(const struct key *key, const wchar_t *value, const BYTE *block,
                         DWORD size);
DWORD stored_write_text(const struct key *key, const wchar_t *value, DWORD type,
                        const wchar_t *text);

#endif
