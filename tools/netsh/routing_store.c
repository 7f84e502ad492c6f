/* Each list is one type of entry in an info block. The block's other entries are left alone. */
#include "routing_store.h"

#include <ipinfoid.h>
#include <mprapi.h>
#include <mprerror.h>
#include <stdlib.h>
#include <wchar.h>

#include "ip-common/reasons.h"
#include "lib/router/admin.h"
#include "lib/router/block.h"

#define MPRAPI_CALLS(EACH)                     \
    EACH(MprAdminBufferFree)                   \
    EACH(MprAdminInterfaceGetHandle)           \
    EACH(MprAdminInterfaceTransportGetInfo)    \
    EACH(MprAdminInterfaceTransportSetInfo)    \
    EACH(MprAdminServerConnect)                \
    EACH(MprAdminTransportGetInfo)             \
    EACH(MprAdminTransportSetInfo)             \
    EACH(MprConfigBufferFree)                  \
    EACH(MprConfigGetFriendlyName)             \
    EACH(MprConfigInterfaceCreate)             \
    EACH(MprConfigInterfaceEnum)               \
    EACH(MprConfigInterfaceGetHandle)          \
    EACH(MprConfigInterfaceTransportAdd)       \
    EACH(MprConfigInterfaceTransportGetHandle) \
    EACH(MprConfigInterfaceTransportGetInfo)   \
    EACH(MprConfigServerConnect)               \
    EACH(MprConfigTransportGetHandle)          \
    EACH(MprConfigTransportGetInfo)            \
    EACH(MprConfigTransportSetInfo)

#define DECLARE_CALL(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define FIND_CALL(name) \
    complete &= (mpr.name = (__typeof__(name) *)(void (*)(void))GetProcAddress(dll, #name)) != NULL;

static struct {
    MPRAPI_CALLS(DECLARE_CALL)
} mpr;

/* Our mprapi.dll's handles need no closing. */
static HANDLE configuration;
static MPR_SERVER_HANDLE server;
static HANDLE editing;

static bool load_mprapi(void)
{
    HMODULE dll = LoadLibraryW(L"mprapi.dll");
    bool complete = true;

    if (!dll || is_wines_own(dll))
        return false;
    MPRAPI_CALLS(FIND_CALL)
    return complete;
}

DWORD router_open(struct problem *hint)
{
    if (!configuration && !load_mprapi())
        return refuse(ERROR_NOT_SUPPORTED, hint, "'routing ip' takes install.sh --router");

    const DWORD status = mpr.MprConfigServerConnect(NULL, &configuration);
    if (status != NO_ERROR)
        return status;
    editing = CreateMutexW(NULL, FALSE, L"Global\\netsh-routing-ip");
    if (!editing)
        return GetLastError();
    WaitForSingleObject(editing, INFINITE);
    if (mpr.MprAdminServerConnect(NULL, &server) != NO_ERROR)
        server = NULL;
    return NO_ERROR;
}

void router_close(void)
{
    ReleaseMutex(editing);
    CloseHandle(editing);
}

bool router_runs(void)
{
    return server != NULL;
}

static MPR_INTERFACE_0 interface_named(const char *link_name)
{
    MPR_INTERFACE_0 link = {.fEnabled = TRUE, .dwIfType = ROUTER_IF_TYPE_DEDICATED};

    if (link_name && !to_wide(link_name, link.wszInterfaceName, MAX_INTERFACE_NAME_LEN))
        link.wszInterfaceName[0] = L'\0';
    return link;
}

/* With no name it is the global block. `*block` stays NULL for an interface that has none. */
static DWORD fetch_block(enum router_copy copy, const char *link_name, BYTE **block)
{
    MPR_INTERFACE_0 link = interface_named(link_name);
    HANDLE transport = NULL;
    DWORD size = 0;
    DWORD status;

    *block = NULL;
    if (copy == ROUTER_RUNNING && !link_name)
        return mpr.MprAdminTransportGetInfo(server, PID_IP, block, &size, NULL, NULL);
    if (!link_name) {
        status = mpr.MprConfigTransportGetHandle(configuration, PID_IP, &transport);
        return status != NO_ERROR ? status
                                  : mpr.MprConfigTransportGetInfo(configuration, transport, block,
                                                                  &size, NULL, NULL, NULL);
    }
    if (copy == ROUTER_RUNNING) {
        status = mpr.MprAdminInterfaceGetHandle(server, link.wszInterfaceName, &link.hInterface, 0);
        if (status == NO_ERROR)
            status = mpr.MprAdminInterfaceTransportGetInfo(server, link.hInterface, PID_IP, block,
                                                           &size);
    } else {
        status =
            mpr.MprConfigInterfaceGetHandle(configuration, link.wszInterfaceName, &link.hInterface);
        if (status == NO_ERROR)
            status = mpr.MprConfigInterfaceTransportGetHandle(configuration, link.hInterface,
                                                              PID_IP, &transport);
        if (status == NO_ERROR)
            status = mpr.MprConfigInterfaceTransportGetInfo(configuration, link.hInterface,
                                                            transport, block, &size);
    }
    return status == ERROR_NO_SUCH_INTERFACE ? NO_ERROR : status;
}

static void free_block(enum router_copy copy, BYTE *block)
{
    if (block)
        (copy == ROUTER_RUNNING ? mpr.MprAdminBufferFree : mpr.MprConfigBufferFree)(block);
}

static DWORD send_block(enum router_copy copy, const char *link_name, BYTE *block, DWORD size)
{
    MPR_INTERFACE_0 link = interface_named(link_name);
    HANDLE handle = NULL;
    DWORD status;

    if (copy == ROUTER_RUNNING && !link_name)
        return mpr.MprAdminTransportSetInfo(server, PID_IP, block, size, NULL, 0);
    if (!link_name) {
        status = mpr.MprConfigTransportGetHandle(configuration, PID_IP, &handle);
        return status != NO_ERROR ? status
                                  : mpr.MprConfigTransportSetInfo(configuration, handle, block,
                                                                  size, NULL, 0, NULL);
    }
    if (copy == ROUTER_RUNNING) {
        status = mpr.MprAdminInterfaceGetHandle(server, link.wszInterfaceName, &handle, FALSE);
        return status != NO_ERROR
                   ? status
                   : mpr.MprAdminInterfaceTransportSetInfo(server, handle, PID_IP, block, size);
    }
    status = mpr.MprConfigInterfaceCreate(configuration, 0, (BYTE *)&link, &handle);
    return status != NO_ERROR ? status
                              : mpr.MprConfigInterfaceTransportAdd(configuration, handle, PID_IP,
                                                                   NULL, block, size, &handle);
}

static uint32_t entries_in(const BYTE *block)
{
    return block ? block_entry_count(block) : 0;
}

/* The running router keeps the types that a block does not name. The registry takes it whole. */
static DWORD write_entry(enum router_copy copy, const char *link_name, struct info_entry entry)
{
    BYTE *old = NULL;
    DWORD status = copy == ROUTER_STORED ? fetch_block(copy, link_name, &old) : NO_ERROR;
    struct info_entry *entries = calloc(entries_in(old) + 1, sizeof *entries);
    size_t count = 0;

    for (uint32_t i = 0; entries && i < entries_in(old); i++) {
        if (block_entry(old, i).type != entry.type)
            entries[count++] = block_entry(old, i);
    }
    if (entries && (entry.item_count > 0 || copy == ROUTER_RUNNING))
        entries[count++] = entry;

    const uint32_t size = entries ? block_measure(entries, count) : 0;
    BYTE *block = size > 0 && size <= ADMIN_MAX_BLOCK ? malloc(size) : NULL;
    if (status == NO_ERROR && !block)
        status = ERROR_NOT_ENOUGH_MEMORY;
    if (status == NO_ERROR) {
        block_write(entries, count, block);
        status = send_block(copy, link_name, block, size);
    }
    free(block);
    free(entries);
    free_block(copy, old);
    return status;
}

static DWORD take_routes(const BYTE *block, struct static_routes *routes)
{
    *routes = (struct static_routes){.at = malloc(sizeof *routes->at)};
    for (uint32_t i = 0; routes->at && i < entries_in(block); i++) {
        const struct info_entry entry = block_entry(block, i);

        if (entry.type != IP_ROUTE_INFO || entry.item_size == 0)
            continue;
        if (entry.item_size != sizeof *routes->at)
            return ERROR_INVALID_DATA;

        MIB_IPFORWARDROW *larger =
            realloc(routes->at, (routes->count + entry.item_count + 1) * sizeof *larger);
        if (!larger)
            return ERROR_NOT_ENOUGH_MEMORY;
        memcpy(&larger[routes->count], entry.data, entry.item_count * sizeof *larger);
        *routes = (struct static_routes){larger, routes->count + entry.item_count};
    }
    return routes->at ? NO_ERROR : ERROR_NOT_ENOUGH_MEMORY;
}

DWORD router_read_routes(enum router_copy copy, const char *link_name, struct static_routes *routes)
{
    BYTE *block;
    DWORD status = fetch_block(copy, link_name, &block);

    *routes = (struct static_routes){0};
    if (status == NO_ERROR)
        status = take_routes(block, routes);
    free_block(copy, block);
    return status;
}

DWORD router_write_routes(enum router_copy copy, const char *link_name,
                          const struct static_routes *routes)
{
    return write_entry(copy, link_name,
                       (struct info_entry){IP_ROUTE_INFO, sizeof *routes->at,
                                           (uint32_t)routes->count, (const uint8_t *)routes->at});
}

/* The entry is a count, and then that many pairs. */
static DWORD take_preferences(const struct info_entry *entry, struct preferences *preferences)
{
    const uint64_t size = (uint64_t)entry->item_size * entry->item_count;
    uint32_t count = 0;

    if (entry->type != IP_PROT_PRIORITY_INFO || size == 0)
        return NO_ERROR;
    memcpy(&count, entry->data, size < sizeof count ? 0 : sizeof count);
    if (sizeof count + (uint64_t)count * sizeof *preferences->at > size)
        return ERROR_INVALID_DATA;

    struct preference *larger =
        realloc(preferences->at, (preferences->count + count + 1) * sizeof *larger);
    if (!larger)
        return ERROR_NOT_ENOUGH_MEMORY;
    memcpy(&larger[preferences->count], &entry->data[sizeof count], count * sizeof *larger);
    preferences->at = larger;
    preferences->count += count;
    return NO_ERROR;
}

DWORD router_read_preferences(enum router_copy copy, struct preferences *preferences)
{
    BYTE *block = NULL;

    *preferences = (struct preferences){.at = malloc(sizeof *preferences->at)};

    DWORD status = preferences->at ? fetch_block(copy, NULL, &block) : ERROR_NOT_ENOUGH_MEMORY;
    for (uint32_t i = 0; status == NO_ERROR && i < entries_in(block); i++) {
        const struct info_entry entry = block_entry(block, i);

        status = take_preferences(&entry, preferences);
    }
    free_block(copy, block);
    return status;
}

DWORD router_write_preferences(enum router_copy copy, const struct preferences *preferences)
{
    const uint32_t count = (uint32_t)preferences->count;
    const uint32_t size = (uint32_t)(sizeof count + count * sizeof *preferences->at);
    uint8_t *data = malloc(size);

    if (!data)
        return ERROR_NOT_ENOUGH_MEMORY;
    memcpy(data, &count, sizeof count);
    memcpy(&data[sizeof count], preferences->at, size - sizeof count);

    const DWORD status =
        write_entry(copy, NULL, (struct info_entry){IP_PROT_PRIORITY_INFO, size, count > 0, data});
    free(data);
    return status;
}

DWORD router_visit_stored_links(DWORD (*visit)(const char *link_name))
{
    BYTE *buffer = NULL;
    DWORD count = 0;
    DWORD total = 0;
    DWORD status =
        mpr.MprConfigInterfaceEnum(configuration, 0, &buffer, UINT32_MAX, &count, &total, NULL);
    MPR_INTERFACE_0 *links = (MPR_INTERFACE_0 *)buffer;

    for (DWORD i = 0; status == NO_ERROR && i < count; i++) {
        wchar_t *listed = links[i].wszInterfaceName;
        wchar_t friendly[MAX_INTERFACE_NAME_LEN + 1];
        const bool has_friendly = mpr.MprConfigGetFriendlyName(configuration, listed, friendly,
                                                               sizeof friendly) == NO_ERROR;
        const struct narrow name = to_narrow(has_friendly ? friendly : listed);

        status = visit(name.text);
    }
    free_block(ROUTER_STORED, buffer);
    return status == ERROR_NO_MORE_ITEMS ? NO_ERROR : status;
}

/* Our mprapi.dll has no MIB calls, so this one question goes straight to the router's pipe. */
DWORD router_read_table(struct static_routes *routes)
{
    struct admin_request request = {
        .version = ADMIN_VERSION, .verb = ADMIN_GET_ROUTES, .transport = PID_IP};
    const DWORD capacity = sizeof(struct admin_reply) + ADMIN_MAX_BLOCK;
    struct admin_reply *reply = malloc(capacity);
    DWORD size = 0;
    DWORD status;

    *routes = (struct static_routes){0};
    if (!reply)
        return ERROR_NOT_ENOUGH_MEMORY;
    if (!CallNamedPipeW(ADMIN_PIPE, &request, sizeof request, reply, capacity, &size,
                        ADMIN_ROUTER_MILLISECONDS))
        status = GetLastError();
    else if (size >= sizeof *reply && reply->status != NO_ERROR)
        status = reply->status;
    else if (size < sizeof *reply ||
             block_check((const BYTE *)&reply[1], size - sizeof *reply) != BLOCK_SOUND)
        status = RPC_S_PROTOCOL_ERROR;
    else
        status = take_routes((const BYTE *)&reply[1], routes);
    free(reply);
    return status;
}
