#include "recorder.h"

enum {
    QUEUE_SIZE = 1024,
    SAVED_SIZE = 300, /* more than a manager is likely to offer at first */
};

DWORD own_id;
SUPPORT_FUNCTIONS *support;

static char quirks[256];
static DWORD manager_thread;
static HANDLE event;
static SRWLOCK queue_lock = SRWLOCK_INIT;
static struct {
    ROUTING_PROTOCOL_EVENTS kind;
    MESSAGE body;
} queue[QUEUE_SIZE];
static size_t posted;
static size_t taken;

static bool has_quirk(const char *word)
{
    return strstr(quirks, word) != NULL;
}

static DWORD fail_if(const char *quirk)
{
    EXPECT(GetCurrentThreadId() == manager_thread);
    return has_quirk(quirk) ? ERROR_CAN_NOT_COMPLETE : NO_ERROR;
}

static bool has_file(const char *what)
{
    char name[64];

    snprintf(name, sizeof name, "%s.%lu", what, own_id);
    return GetFileAttributesA(name) != INVALID_FILE_ATTRIBUTES;
}

static void block_in(const char *call)
{
    while (has_file(call))
        Sleep(20);
}

static DWORD judge(const BYTE *info)
{
    EXPECT(GetCurrentThreadId() == manager_thread);
    return info[0] == BAD_DATA || has_file("stubborn") ? ERROR_INVALID_DATA : NO_ERROR;
}

static const char *show_info(const BYTE *info, ULONG version, ULONG size, ULONG count)
{
    static char text[64];

    EXPECT(version == 1 && count == 1 && (UINT_PTR)info % 8 == 0 && is_zero(&info[size], 256));
    snprintf(text, sizeof text, "%lu:", size);
    for (ULONG i = 0; i < size && i < 16; i++)
        APPEND(text, "%02x", info[i]);
    return text;
}

void post_message(ROUTING_PROTOCOL_EVENTS kind, DWORD index, DWORD status)
{
    AcquireSRWLockExclusive(&queue_lock);
    queue[posted].kind = kind;
    queue[posted++].body.UpdateCompleteMessage =
        (UPDATE_COMPLETE_MESSAGE){index, RF_DEMAND_UPDATE_ROUTES, status};
    ReleaseSRWLockExclusive(&queue_lock);
    SetEvent(event);
}

static DWORD WINAPI get_event_message(ROUTING_PROTOCOL_EVENTS *kind, MESSAGE *body)
{
    EXPECT(GetCurrentThreadId() == manager_thread);
    block_in("GetEventMessage");
    AcquireSRWLockExclusive(&queue_lock);
    const bool any = taken < posted;
    if (any) {
        *kind = queue[taken].kind;
        *body = queue[taken++].body;
    }
    ReleaseSRWLockExclusive(&queue_lock);
    return any ? NO_ERROR : ERROR_NO_MORE_ITEMS;
}

static DWORD WINAPI hang_when_another_leaves(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type,
                                             PVOID first, PVOID second)
{
    (void)entity;
    (void)first;
    (void)second;
    if (type == RTM_ENTITY_DEREGISTERED)
        Sleep(INFINITE);
    return NO_ERROR;
}

static void cling_to_the_table(void)
{
    RTM_ENTITY_INFO info = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = own_id};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity = NULL;

    EXPECT(RtmRegisterEntity(&info, NULL, hang_when_another_leaves, FALSE, &profile, &entity) ==
           NO_ERROR);
}

static DWORD WINAPI start(HANDLE notification, SUPPORT_FUNCTIONS *functions, void *info,
                          ULONG version, ULONG size, ULONG count)
{
    static int is_serving;

    event = notification;
    support = functions;
    SetEvent(event);
    EXPECT(WaitForSingleObject(event, 0) == WAIT_OBJECT_0);
    EXPECT(WaitForSingleObject(event, 0) == WAIT_TIMEOUT);
    record("%lu Start %s", own_id, show_info(info, version, size, count));
    block_in("StartProtocol");
    if (has_quirk("clingy"))
        cling_to_the_table();
    /* cppcheck-suppress leakReturnValNotUsed */
    if (has_quirk("plug-in") && !LoadLibraryA("neighbour.dll"))
        return ERROR_MOD_NOT_FOUND;
    if (judge(info) != NO_ERROR)
        return judge(info);
    if (fail_if("no-start") == NO_ERROR && !is_serving++)
        CloseHandle(CreateThread(NULL, 0, serve_commands, NULL, 0, NULL));
    return fail_if("no-start");
}

static DWORD WINAPI start_complete(void)
{
    record("%lu StartComplete", own_id);
    return fail_if("no-complete");
}

static DWORD WINAPI stop_slowly(void *unused)
{
    (void)unused;
    Sleep(200);
    record("%lu finished", own_id);
    post_message(ROUTER_STOPPED, 0, 0);
    return 0;
}

static DWORD WINAPI stop(void)
{
    record("%lu Stop", own_id);
    block_in("StopProtocol");
    if (has_quirk("hang"))
        Sleep(INFINITE);
    if (has_quirk("slow-stop"))
        CloseHandle(CreateThread(NULL, 0, stop_slowly, NULL, 0, NULL));
    return has_quirk("slow-stop") || has_quirk("never-stop") ? ERROR_PROTOCOL_STOP_PENDING
                                                             : fail_if("bad-stop");
}

static DWORD WINAPI add_interface(LPWSTR name, ULONG index, NET_INTERFACE_TYPE type, DWORD media,
                                  WORD access, WORD connection, void *info, ULONG version,
                                  ULONG size, ULONG count)
{
    EXPECT(type == PERMANENT && wcslen(name) == 38 && name[0] == L'{' &&
           wcstoul(&name[1], NULL, 16) == index);
    record("%lu Add %lu type %lu,%u,%u %s", own_id, index, media, access, connection,
           show_info(info, version, size, count));
    block_in("AddInterface");
    return index == 1 ? fail_if("no-loopback") : judge(info);
}

static DWORD WINAPI delete_interface(ULONG index)
{
    record("%lu Delete %lu", own_id, index);
    return fail_if("no-delete");
}

/* Reads by offset, as a DLL built with other headers would. Link-local addresses are random. */
static void show_addresses(ULONG index, BOOL active, const BYTE *list)
{
    const int family = has_quirk("ipv6") ? AF_INET6 : AF_INET;
    const DWORD *words = (const DWORD *)list;
    char text[512] = "";
    char part[64];

    for (DWORD i = 0; i < words[0]; i++) {
        const DWORD *entry = family == AF_INET ? &words[6 + 2 * i] : &words[8 + 5 * i];

        EXPECT(index == 1 || has_local_route(family, entry));
        inet_ntop(family, entry, part, sizeof part);
        APPEND(text, " %s/", strncmp(part, "fe80:", 5) == 0 ? "link-local" : part);
        if (family == AF_INET)
            APPEND(text, "%s", inet_ntop(family, &entry[1], part, sizeof part));
        else
            APPEND(text, "%lu", entry[4]);
    }
    if (words[1] != 0)
        APPEND(text, " to %s", inet_ntop(family, &words[1], part, sizeof part));

    const DWORD mtu = words[family == AF_INET ? 2 : 5];
    if (mtu != (index == 1 ? 65536 : 1500))
        APPEND(text, " mtu %lu", mtu);
    record("%lu Addresses %lu %s%s", own_id, index, active ? "active" : "idle", text);
}

static DWORD WINAPI interface_status(ULONG index, BOOL active, DWORD type, void *info)
{
    static const char *const names[] = {NULL, "Enabled", "Disabled", "MediaPresent", "MediaAbsent"};

    if (type == RIS_INTERFACE_ADDRESS_CHANGE)
        show_addresses(index, active, info);
    else
        record("%lu %s %lu %s", own_id, names[type], index, active ? "active" : "idle");
    return fail_if("no-status");
}

static DWORD WINAPI get_interface_info(ULONG index, void *info, ULONG *capacity, ULONG *version,
                                       ULONG *size, ULONG *count)
{
    const ULONG needed = index == 0 ? SAVED_SIZE : 3;
    const bool fits = *capacity >= needed;

    *capacity = *size = needed;
    *version = *count = 1;
    if (fits)
        memset(info, 0xA0 + (int)index, needed);
    return fits ? fail_if("no-get") : ERROR_INSUFFICIENT_BUFFER;
}

static DWORD WINAPI get_global_info(void *info, ULONG *capacity, ULONG *version, ULONG *size,
                                    ULONG *count)
{
    return get_interface_info(0, info, capacity, version, size, count);
}

static DWORD WINAPI set_global_info(void *info, ULONG version, ULONG size, ULONG count)
{
    record("%lu SetGlobal %s", own_id, show_info(info, version, size, count));
    block_in("SetGlobalInfo");
    return judge(info);
}

static DWORD WINAPI set_interface_info(ULONG index, void *info, ULONG version, ULONG size,
                                       ULONG count)
{
    record("%lu SetInterface %lu %s", own_id, index, show_info(info, version, size, count));
    return judge(info);
}

static DWORD WINAPI update_routes(ULONG index)
{
    record("%lu Update %lu", own_id, index);
    return fail_if("no-update");
}

/* Each MIB function answers with a number of its own, plus its input's size and first byte. */
#define MIB_WRITER(name, number)                       \
    static DWORD WINAPI name(ULONG size, void *input)  \
    {                                                  \
        return (number) + size + ((BYTE *)input)[0]++; \
    }
#define MIB_READER(name, number)                                                  \
    static DWORD WINAPI name(ULONG size, void *input, ULONG *out_size, void *out) \
    {                                                                             \
        *out_size = 4;                                                            \
        *(DWORD *)out = own_id;                                                   \
        return (number) + size + ((BYTE *)input)[0]++;                            \
    }
MIB_WRITER(mib_create, 100)
MIB_WRITER(mib_delete, 200)
MIB_WRITER(mib_set, 300)
MIB_READER(mib_get, 400)
MIB_READER(mib_get_first, 500)
MIB_READER(mib_get_next, 600)

static void fill_in_optional(MPR_ROUTING_CHARACTERISTICS *routing)
{
    routing->pfnStartComplete = start_complete;
    routing->pfnAddInterface = add_interface;
    routing->pfnDeleteInterface = delete_interface;
    routing->pfnInterfaceStatus = interface_status;
    routing->pfnGetGlobalInfo = get_global_info;
    routing->pfnSetGlobalInfo = set_global_info;
    routing->pfnGetInterfaceInfo = get_interface_info;
    routing->pfnSetInterfaceInfo = set_interface_info;
    routing->pfnUpdateRoutes = update_routes;
    routing->pfnMibCreateEntry = mib_create;
    routing->pfnMibDeleteEntry = mib_delete;
    routing->pfnMibSetEntry = mib_set;
    routing->pfnMibGetEntry = mib_get;
    routing->pfnMibGetFirstEntry = mib_get_first;
    routing->pfnMibGetNextEntry = mib_get_next;
}

DWORD WINAPI RegisterProtocol(MPR_ROUTING_CHARACTERISTICS *routing,
                              MPR_SERVICE_CHARACTERISTICS *service)
{
    char name[32];

    snprintf(name, sizeof name, "QUIRKS_%lu", routing->dwProtocolId);
    quirks[0] = '\0';
    GetEnvironmentVariableA(name, quirks, sizeof quirks);
    own_id = routing->dwProtocolId;
    manager_thread = GetCurrentThreadId();
    record("%lu Register version %lx flags %lx", own_id, routing->dwVersion,
           routing->fSupportedFunctionality);
    EXPECT(is_zero((BYTE *)routing + 12, 500) && is_zero((BYTE *)service + 8, 504));
    if (has_quirk("refuse"))
        return ERROR_NOT_SUPPORTED;

    if (!has_quirk("all-interfaces"))
        routing->fSupportedFunctionality &= ~(DWORD)RF_ADD_ALL_INTERFACES;
    routing->pfnStartProtocol = has_quirk("lacks-start") ? NULL : start;
    routing->pfnStopProtocol = has_quirk("lacks-stop") ? NULL : stop;
    routing->pfnGetEventMessage = has_quirk("lacks-events") ? NULL : get_event_message;
    if (!has_quirk("bare"))
        fill_in_optional(routing);
    if (has_quirk("mute"))
        routing->pfnGetGlobalInfo = NULL;
    if (has_quirk("version-6")) {
        routing->dwVersion = 0x600;
        memset(&routing[1], 0xCC, 5 * sizeof(UINT_PTR));
    }
    if (has_quirk("version-7"))
        routing->dwVersion = 0x601;
    return NO_ERROR;
}
