/* Reads and writes the router's values, and finds an interface's key by either of its names. */
#include "lib/router/registry.h"

#include <mprerror.h>
#include <stdio.h>

#include "lib/router/links.h"

struct key subkey(const wchar_t *parent, const wchar_t *name)
{
    struct key key;

    (void)swprintf(key.path, ARRAYSIZE(key.path), L"%ls\\%ls", parent, name);
    return key;
}

DWORD key_child(const wchar_t *parent, DWORD index, wchar_t name[NAME_SIZE])
{
    HKEY key = NULL;
    LSTATUS status = RegOpenKeyExW(HKEY_LOCAL_MACHINE, parent, 0, KEY_READ, &key);

    if (status != NO_ERROR)
        return status == ERROR_FILE_NOT_FOUND ? ERROR_NO_MORE_ITEMS : (DWORD)status;
    status = RegEnumKeyW(key, index, name, NAME_SIZE);
    RegCloseKey(key);
    return (DWORD)status;
}

bool key_exists(const wchar_t *path)
{
    HKEY key = NULL;

    return RegOpenKeyExW(HKEY_LOCAL_MACHINE, path, 0, KEY_READ, &key) == NO_ERROR &&
           RegCloseKey(key) == NO_ERROR;
}

const wchar_t *transport_name(DWORD transport)
{
    if (transport == TRANSPORT_IPV4)
        return L"Ip";
    return transport == TRANSPORT_IPV6 ? L"Ipv6" : NULL;
}

DWORD registry_make_transport(const struct key *key, DWORD transport)
{
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key->path, L"ProtocolId", REG_DWORD,
                                  &transport, sizeof transport);
}

/* Zeros follow the data: enough to end a string, or to hold an empty block. */
static DWORD read_value(const struct key *key, const wchar_t *name, DWORD types,
                        struct stored_value *value)
{
    LSTATUS status = ERROR_MORE_DATA;

    *value = (struct stored_value){0};
    while (status == ERROR_MORE_DATA) { /* more than twice only if another program is writing */
        buffer_free(value->data);
        value->data = buffer_allocate((size_t)value->size + EMPTY_BLOCK_SIZE);
        status = value->data ? RegGetValueW(HKEY_LOCAL_MACHINE, key->path, name, types, NULL,
                                            value->data, &value->size)
                             : ERROR_NOT_ENOUGH_MEMORY;
    }
    if (status == ERROR_FILE_NOT_FOUND) {
        value->size = 0;
        return NO_ERROR;
    }
    if (status != NO_ERROR) {
        buffer_free(value->data);
        *value = (struct stored_value){0};
    }
    return status == ERROR_UNSUPPORTED_TYPE ? ERROR_INVALID_DATA : (DWORD)status;
}

DWORD registry_read_text(const struct key *key, const wchar_t *name, wchar_t **text)
{
    struct stored_value value;
    const DWORD status =
        read_value(key, name, RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND, &value);

    *text = (wchar_t *)value.data;
    return status;
}

DWORD registry_read_block(const struct key *key, const wchar_t *name, struct stored_value *value)
{
    const DWORD status = read_value(key, name, RRF_RT_REG_BINARY, value);

    if (status != NO_ERROR)
        return status;
    if (value->size == 0) {
        block_write(&(struct block_edit){0}, value->data);
        value->size = EMPTY_BLOCK_SIZE;
    }

    const char *fault = block_fault(value->data, value->size);
    if (!fault)
        return NO_ERROR;
    buffer_free(value->data);
    *value = (struct stored_value){.fault = fault};
    return ERROR_INVALID_DATA;
}

DWORD registry_write_text(const struct key *key, const wchar_t *name, DWORD type,
                          const wchar_t *text)
{
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key->path, name, type, text,
                                  (DWORD)((wcslen(text) + 1) * sizeof *text));
}

DWORD registry_write_block(const struct key *key, const wchar_t *name, const uint8_t *block,
                           DWORD size)
{
    if (block_fault(block, size))
        return ERROR_INVALID_PARAMETER;
    return (DWORD)RegSetKeyValueW(HKEY_LOCAL_MACHINE, key->path, name, REG_BINARY, block, size);
}

void guid_to_text(const GUID *guid, char text[GUID_TEXT_SIZE])
{
    const BYTE *tail = guid->Data4;

    (void)snprintf(text, GUID_TEXT_SIZE, "{%08lX-%04X-%04X-%02X%02X-%02X%02X%02X%02X%02X%02X}",
                   guid->Data1, guid->Data2, guid->Data3, tail[0], tail[1], tail[2], tail[3],
                   tail[4], tail[5], tail[6], tail[7]);
}

bool is_name(const wchar_t *name)
{
    return name && name[0] != L'\0' && wcsnlen(name, NAME_SIZE) < NAME_SIZE;
}

void guid_to_name(const GUID *guid, wchar_t name[GUID_TEXT_SIZE])
{
    char text[GUID_TEXT_SIZE];

    guid_to_text(guid, text);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, name, GUID_TEXT_SIZE);
}

DWORD link_other_name(const wchar_t *name, bool is_guid, wchar_t other[NAME_SIZE])
{
    MIB_IF_TABLE2 *table = NULL;
    DWORD status = links_list_all(&table, NULL);

    if (status != NO_ERROR)
        return status;
    status = ERROR_NOT_FOUND;
    for (size_t i = 0; i < table->NumEntries && status == ERROR_NOT_FOUND; i++) {
        const MIB_IF_ROW2 *row = table->Table + i;
        wchar_t guid[GUID_TEXT_SIZE];

        guid_to_name(&row->InterfaceGuid, guid);
        if (is_guid ? _wcsicmp(name, guid) == 0 : wcscmp(name, row->Alias) == 0) {
            wcscpy(other, is_guid ? row->Alias : guid);
            status = NO_ERROR;
        }
    }
    FreeMibTable(table);
    return status;
}

void link_name_as(const wchar_t *name, bool as_guid, wchar_t result[NAME_SIZE])
{
    const bool is_guid = name[0] == L'{';

    if (is_guid == as_guid || link_other_name(name, is_guid, result) != NO_ERROR)
        wcscpy(result, name);
}

DWORD registry_interface(DWORD index, struct stored_interface *stored)
{
    const DWORD status = key_child(INTERFACES_KEY, index, stored->name);
    DWORD size = sizeof stored->name;

    if (status != NO_ERROR)
        return status;
    stored->key = subkey(INTERFACES_KEY, stored->name);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, stored->key.path, L"InterfaceName", RRF_RT_REG_SZ, NULL,
                     stored->name, &size) != NO_ERROR)
        stored->name[0] = L'\0';
    return NO_ERROR;
}

/* Linux's names differ by case, and GUIDs do not. */
static bool same_name(const wchar_t *a, const wchar_t *b)
{
    return (a[0] == L'{' ? _wcsicmp(a, b) : wcscmp(a, b)) == 0;
}

DWORD registry_find_interface(const wchar_t *name, struct stored_interface *stored)
{
    wchar_t other[NAME_SIZE];

    if (!is_name(name))
        return ERROR_INVALID_PARAMETER;
    link_name_as(name, name[0] != L'{', other);
    for (DWORD i = 0;; i++) {
        const DWORD status = registry_interface(i, stored);

        if (status != NO_ERROR)
            return status == ERROR_NO_MORE_ITEMS ? ERROR_NO_SUCH_INTERFACE : status;
        if (same_name(stored->name, name) || same_name(stored->name, other))
            return NO_ERROR;
    }
}

/* Takes the lowest free number. Of two programs that try the same one, only one makes the key. */
DWORD registry_add_interface(const wchar_t *name, struct stored_interface *stored)
{
    struct key *key = &stored->key;
    DWORD disposition = REG_OPENED_EXISTING_KEY;
    DWORD status = registry_find_interface(name, stored);

    if (status != ERROR_NO_SUCH_INTERFACE)
        return status;
    for (DWORD number = 0; disposition != REG_CREATED_NEW_KEY; number++) {
        HKEY made = NULL;

        (void)swprintf(key->path, ARRAYSIZE(key->path), L"%ls\\%lu", INTERFACES_KEY, number);
        status = (DWORD)RegCreateKeyExW(HKEY_LOCAL_MACHINE, key->path, 0, NULL, 0, KEY_WRITE, NULL,
                                        &made, &disposition);
        if (status != NO_ERROR)
            return status;
        RegCloseKey(made);
    }

    /* Linux's name is stored, because Wine makes the GUID from the index, which may not last. */
    link_name_as(name, false, stored->name);
    return registry_write_text(key, L"InterfaceName", REG_SZ, stored->name);
}
