/* Each list is one type of entry in an info block. The block's other entries are left alone. */
#include "routing_store.h"

#include <mprerror.h>

#include "lib/base/wine_module.h"
#include "lib/router/admin.h"

static HANDLE editing;
static bool runs;

/* Our mprapi.dll shows that the router is installed. Without that, nothing would read the edits. */
DWORD router_open(struct problem *hint)
{
    HMODULE mprapi = LoadLibraryW(L"mprapi.dll");

    if (!mprapi || is_wines_own(mprapi))
        return refuse(ERROR_NOT_SUPPORTED, hint, "'routing ip' takes rtm-install --router");
    editing = CreateMutexW(NULL, FALSE, L"Global\\netsh-routing-ip");
    if (!editing)
        return GetLastError();
    WaitForSingleObject(editing, INFINITE);
    runs = admin_router_runs();
    return NO_ERROR;
}

void router_close(void)
{
    ReleaseMutex(editing);
    CloseHandle(editing);
}

bool router_runs(void)
{
    return runs;
}

static DWORD ask(enum admin_verb verb, const wchar_t *name, const uint8_t *block, uint8_t **answer)
{
    const struct admin_call call = {
        .verb = verb, .transport = TRANSPORT_IPV4, .interface_name = name, .block = block};

    return admin_ask(&call, answer);
}

/* Here and in write_entry, `name` is an interface's, or NULL for the global block. */
static DWORD fetch_block(enum router_copy copy, const wchar_t *name, uint8_t **block)
{
    struct stored_interface link;
    struct stored_value value;

    if (copy == ROUTER_RUNNING)
        return ask(name ? ADMIN_GET_INTERFACE : ADMIN_GET_GLOBAL, name, NULL, block);

    DWORD status = name ? registry_find_interface(name, &link) : NO_ERROR;
    if (status != NO_ERROR)
        return status;

    const struct key key = family_key(name ? &link.key : NULL, FAMILY_IPV4);
    status = registry_read_block(&key, name ? INTERFACE_VALUE : GLOBAL_VALUE, &value);
    *block = value.data;
    return status;
}

/* An entry of no items removes those of its type. */
static DWORD write_entry(enum router_copy copy, const wchar_t *name, struct info_entry entry)
{
    struct stored_interface link;

    if (copy == ROUTER_RUNNING) {
        uint8_t *block = block_build(&(struct block_edit){.entries = &entry, .count = 1});
        const DWORD status =
            block_size(block) <= ADMIN_MAX_BLOCK
                ? ask(name ? ADMIN_SET_INTERFACE : ADMIN_SET_GLOBAL, name, block, NULL)
                : ERROR_NOT_ENOUGH_MEMORY;

        buffer_free(block);
        return status;
    }

    const DWORD status = name ? registry_add_interface(name, &link) : NO_ERROR;
    return status != NO_ERROR
               ? status
               : registry_replace_entry(name ? &link.key : NULL, FAMILY_IPV4, entry.type,
                                        entry.item_count > 0 ? &entry : NULL);
}

/* Frees `block`. Returns `status`, which is that of fetching it, unless an entry is malformed. */
static DWORD take_lists(DWORD status, uint8_t *block, struct forward_rows *routes,
                        struct preferences *preferences)
{
    for (uint32_t i = 0; status == NO_ERROR && i < block_entry_count(block); i++) {
        const struct info_entry entry = block_entry(block, i);

        if (routes ? !entry_read_routes(&entry, routes)
                   : !entry_read_preferences(&entry, preferences))
            status = ERROR_INVALID_DATA;
    }
    buffer_free(block);
    return status;
}

static bool to_name(const char *link_name, wchar_t name[NAME_SIZE])
{
    return to_wide(link_name, name, NAME_SIZE - 1) && is_name(name);
}

DWORD router_read_routes(enum router_copy copy, const char *link_name, struct forward_rows *routes)
{
    wchar_t name[NAME_SIZE];
    uint8_t *block = NULL;
    const DWORD status =
        to_name(link_name, name) ? fetch_block(copy, name, &block) : ERROR_INVALID_PARAMETER;

    return status == ERROR_NO_SUCH_INTERFACE ? NO_ERROR : take_lists(status, block, routes, NULL);
}

DWORD router_write_routes(enum router_copy copy, const char *link_name,
                          const struct forward_rows *routes)
{
    const struct info_entry entry = {IP_ROUTE_INFO, sizeof *routes->at, (uint32_t)routes->count,
                                     (const uint8_t *)routes->at};
    wchar_t name[NAME_SIZE];

    return to_name(link_name, name) ? write_entry(copy, name, entry) : ERROR_INVALID_PARAMETER;
}

DWORD router_read_preferences(enum router_copy copy, struct preferences *preferences)
{
    uint8_t *block = NULL;
    const DWORD status = fetch_block(copy, NULL, &block);

    return take_lists(status, block, NULL, preferences);
}

DWORD router_write_preferences(enum router_copy copy, const struct preferences *preferences)
{
    const uint32_t count = (uint32_t)preferences->count;
    struct bytes data = {0};

    bytes_append(&data, &count, sizeof count);
    bytes_append(&data, preferences->at, count * sizeof *preferences->at);

    const DWORD status = write_entry(
        copy, NULL,
        (struct info_entry){IP_PROT_PRIORITY_INFO, (uint32_t)data.count, count > 0, data.at});
    ARRAY_CLEAR(&data);
    return status;
}

DWORD router_visit_stored_links(DWORD (*visit)(const char *link_name))
{
    struct stored_interface link;
    wchar_t name[NAME_SIZE];
    DWORD status = NO_ERROR;

    for (DWORD i = 0; status == NO_ERROR; i++) {
        status = registry_interface(i, &link);
        if (status == NO_ERROR && link.name[0] != L'\0') {
            link_name_as(link.name, false, name);
            status = visit(to_narrow(name).text);
        }
    }
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

DWORD router_read_table(struct forward_rows *routes)
{
    uint8_t *block = NULL;
    const DWORD status = ask(ADMIN_GET_ROUTES, NULL, NULL, &block);

    return take_lists(status, block, routes, NULL);
}
