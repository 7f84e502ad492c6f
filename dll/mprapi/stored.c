/* Reads and writes the keys that rtmhost reads when it starts. docs/mprapi.md lists them. */
#include "stored.h"

#include <stdio.h>

#include <rtinfo.h>

struct key subkey(const wchar_t *parent, const wchar_t *name)
{
    struct key key;

    (void)swprintf(key.path, ARRAYSIZE(key.path), L"%ls\\%ls", parent, name);
    return key;
}

DWORD stored_child(const wchar_t *parent, DWORD index, wchar_t name[NAME_SIZE])
{
    HKEY key = NULL;
    LSTATUS status = RegOpenKeyExW(HKEY_LOCAL_MACHINE, parent, 0, KEY_READ, &key);

    if (status != NO_ERROR)
        return status == ERROR_FILE_NOT_FOUND ? ERROR_NO_MORE_ITEMS : (DWORD)status;
    status = RegEnumKeyW(key, index, name, NAME_SIZE);
    RegCloseKey(key);
    return (DWORD)status;
}

bool stored_key_exists(const struct key *key)
{
    HKEY opened = NULL;

    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, key->path, 0, KEY_READ, &opened) != NO_ERROR)
        return false;
    RegCloseKey(opened);
    return true;
}

DWORD stored_find_transport(const wchar_t *parent, DWORD id, wchar_t name[NAME_SIZE])
{
    if (id == PID_IP || id == PID_IPV6) {
        wcscpy(name, id == PID_IP ? L"Ip" : L"Ipv6");
        return NO_ERROR;
    }
    for (DWORD i = 0;; i++) {
        const DWORD status = stored_child(parent, i, name);
        DWORD found = 0;
        DWORD size = sizeof found;

        if (status != NO_ERROR)
            return status == ERROR_NO_MORE_ITEMS ? ERROR_UNKNOWN_PROTOCOL_ID : status;

        const struct key key = subkey(parent, name);
        if (RegGetValueW(HKEY_LOCAL_MACHINE, key.path, L"ProtocolId", RRF_RT_REG_DWORD, NULL,
                         &found, &size) == NO_ERROR &&
            found == id)
            return NO_ERROR;
    }
}

/* A new transport must not take over another's key, or reach outside `parent`. */
static DWORD name_new_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted,
                                wchar_t name[NAME_SIZE])
{
    if (wanted &&
        (!is_name(wanted) || wcslen(wanted) > MAX_TRANSPORT_NAME_LEN || wcschr(wanted, L'\\')))
        return ERROR_INVALID_PARAMETER;
    if (wanted || id == PID_IPX)
        wcscpy(name, wanted ? wanted : L"Ipx");
    else
        (void)swprintf(name, NAME_SIZE, L"%lu", id);

    const struct key key = subkey(parent, name);
    return _wcsicmp(name, L"Ip") == 0 || _wcsicmp(name, L"Ipv6") == 0 || stored_key_exists(&key)
               ? ERROR_ALREADY_EXISTS
               : NO_ERROR;
}

DWORD stored_add_transport(const wchar_t *parent, DWORD id, const wchar_t *wanted,
                           wchar_t name[NAME_SIZE])
{
    DWORD status = stored_find_transport(parent, id, name);

    if (status == ERROR_UNKNOWN_PROTOCOL_ID)
        status = name_new_transport(parent, id, wanted, name);
    if (status != NO_ERROR)
        return status;

    const struct key key = subkey(parent, name);
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key.path, L"ProtocolId", REG_DWORD, &id,
                                  sizeof id);
}

/* A missing value reads as no bytes. Two zero bytes follow the data, to end a string. */
static DWORD read_value(const struct key *key, const wchar_t *value, DWORD types, BYTE **data,
                        DWORD *size)
{
    LSTATUS status = ERROR_MORE_DATA;

    *data = NULL;
    *size = 0;
    while (status == ERROR_MORE_DATA) { /* more than twice only if another program is writing */
        buffer_free(*data);
        *data = buffer_allocate((size_t)*size + sizeof(wchar_t));
        status = *data
                     ? RegGetValueW(HKEY_LOCAL_MACHINE, key->path, value, types, NULL, *data, size)
                     : ERROR_NOT_ENOUGH_MEMORY;
    }
    if (status == ERROR_FILE_NOT_FOUND) {
        *size = 0;
        return NO_ERROR;
    }
    if (status != NO_ERROR)
        withdraw_block(data, size);
    return status == ERROR_UNSUPPORTED_TYPE ? ERROR_INVALID_DATA : (DWORD)status;
}

DWORD stored_read_block(const struct key *key, const wchar_t *value, BYTE **block, DWORD *size)
{
    DWORD status = read_value(key, value, RRF_RT_REG_BINARY, block, size);

    if (status == NO_ERROR && *size == 0) {
        void *empty = NULL;

        buffer_free(*block);
        status = MprInfoCreate(RTR_INFO_BLOCK_VERSION, &empty);
        *block = empty;
        *size = MprInfoBlockQuerySize(empty);
    } else if (status == NO_ERROR && !is_block(*block, *size)) {
        /* The MprInfo calls would believe its size, and read past the buffer. */
        withdraw_block(block, size);
        status = ERROR_INVALID_DATA;
    }
    return status;
}

DWORD stored_read_text(const struct key *key, const wchar_t *value, wchar_t **text)
{
    BYTE *data = NULL;
    DWORD size = 0;
    const DWORD status =
        read_value(key, value, RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND, &data, &size);

    *text = (wchar_t *)data;
    return status;
}

DWORD stored_write_block(const struct key *key, const wchar_t *value, const BYTE *block, DWORD size)
{
    if (!is_block(block, size))
        return ERROR_INVALID_PARAMETER;
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key->path, value, REG_BINARY, block, size);
}

DWORD stored_write_text(const struct key *key, const wchar_t *value, DWORD type,
                        const wchar_t *text)
{
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key->path, value, type, text,
                                  (DWORD)((wcslen(text) + 1) * sizeof *text));
}
