/*
 * A puppet that is a client of Wintun's API, and loads wintun.dll as real ones do. A result is the
 * last error of a call that failed, or 0. A is the number of one of its adapters, from 0. In a
 * name, "-" is the empty one, and "*N" is N letters that take three bytes each in UTF-8.
 *
 *   load [PATH]                 loads the DLL, and finds its 14 functions
 *   create A NAME TYPE [N]      N is the GUID, or just its first field
 *   open A NAME, close A        and the like: start A CAPACITY, end A, version, delete-driver
 *   luid A                      says the type and the index
 *   find A NAME                 holds that IP Helper leads from the name and the GUID to that LUID;
 *                               says the GUID's first field, the type, MTU, state and description
 *   log on|off, logged          the second says the levels of the lines since the last time
 *   keys                        says what the registry has of each adapter
 *   pipe                        opens \??\pipe, minding the case
 *   wait A MS, wake A           waits for the read event, and sets it
 *   receive A                   takes a packet and holds it; says its size
 *   release A N                 releases the Nth that was taken, from 0
 *   drain A                     takes and releases all; says how many
 *   allocate A SIZE [MARK]      makes a UDP packet to 10.9.0.1:9000 that is full of the letter MARK
 *   send A N [FIRST-BYTE]       sends the Nth that was allocated
 *   last-burst A COUNT          lets so many packets go all at once, and ends the session
 *   reflect A THREADS           sends each packet back with its addresses swapped, from now on
 *   join                        waits for those threads, and gives the error that ended them
 *   dismiss A                   ends one such thread by setting the read event, and joins it
 *   overrun N SIZE              writes past the end of the Nth packet that was taken
 *   spoil A                     overwrites the size of a packet that it has sent
 */
#include "rtmtun/include/rtmtun.h"

#include <ws2ipdef.h>

#include <iphlpapi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

#include "harness/commands.h"

#define CONTROL_SET "SYSTEM\\CurrentControlSet\\"
#define NET_CLASS "{4D36E972-E325-11CE-BFC1-08002BE10318}"

enum {
    MAX_ADAPTERS = 80,
    MAX_PACKETS = 64,
    MAX_THREADS = 8,
    NAME_CHARS = 300,
};

NTSTATUS NTAPI NtOpenSymbolicLinkObject(HANDLE *link, ACCESS_MASK access,
                                        OBJECT_ATTRIBUTES *attributes);
NTSTATUS NTAPI RtlGUIDFromString(UNICODE_STRING *text, GUID *guid);

static struct {
    WINTUN_CREATE_ADAPTER_FUNC *CreateAdapter;
    WINTUN_OPEN_ADAPTER_FUNC *OpenAdapter;
    WINTUN_CLOSE_ADAPTER_FUNC *CloseAdapter;
    WINTUN_DELETE_DRIVER_FUNC *DeleteDriver;
    WINTUN_GET_ADAPTER_LUID_FUNC *GetAdapterLUID;
    WINTUN_GET_RUNNING_DRIVER_VERSION_FUNC *GetRunningDriverVersion;
    WINTUN_SET_LOGGER_FUNC *SetLogger;
    WINTUN_START_SESSION_FUNC *StartSession;
    WINTUN_END_SESSION_FUNC *EndSession;
    WINTUN_GET_READ_WAIT_EVENT_FUNC *GetReadWaitEvent;
    WINTUN_RECEIVE_PACKET_FUNC *ReceivePacket;
    WINTUN_RELEASE_RECEIVE_PACKET_FUNC *ReleaseReceivePacket;
    WINTUN_ALLOCATE_SEND_PACKET_FUNC *AllocateSendPacket;
    WINTUN_SEND_PACKET_FUNC *SendPacket;
} api;

static WINTUN_ADAPTER_HANDLE adapters[MAX_ADAPTERS];
static WINTUN_SESSION_HANDLE sessions[MAX_ADAPTERS];
static struct packets {
    BYTE *at[MAX_PACKETS];
    uint32_t count;
} received, allocated;
static HANDLE threads[MAX_THREADS];
static uint32_t thread_count;
static atomic_bool is_dismissed;
static char levels[64];

#define ADAPTER (adapters[number_of(words->at[0])])
#define SESSION (sessions[number_of(words->at[0])])
#define FIND(name) (api.name = (void *)GetProcAddress(dll, "Wintun" #name))

static uint32_t result_of(bool has_succeeded)
{
    return has_succeeded ? 0 : GetLastError() ? GetLastError() : UINT32_MAX;
}

static uint32_t do_load(const struct words *words)
{
    HMODULE dll =
        LoadLibraryExA(words->count ? words->at[0] : "wintun.dll", NULL,
                       LOAD_LIBRARY_SEARCH_APPLICATION_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);

    return result_of(dll && FIND(CreateAdapter) && FIND(OpenAdapter) && FIND(CloseAdapter) &&
                     FIND(DeleteDriver) && FIND(GetAdapterLUID) && FIND(GetRunningDriverVersion) &&
                     FIND(SetLogger) && FIND(StartSession) && FIND(EndSession) &&
                     FIND(GetReadWaitEvent) && FIND(ReceivePacket) && FIND(ReleaseReceivePacket) &&
                     FIND(AllocateSendPacket) && FIND(SendPacket));
}

static const WCHAR *name_of(const char *word, WCHAR name[NAME_CHARS])
{
    memset(name, 0, NAME_CHARS * sizeof *name);
    if (word[0] == '*')
        wmemset(name, L'\x20AC', number_of(word + 1));
    else if (word[0] != '-')
        MultiByteToWideChar(CP_UTF8, 0, word, -1, name, NAME_CHARS);
    return name;
}

static uint32_t do_create(const struct words *words)
{
    GUID guid = {0, 0xABCD, 0xEF01, {2, 3, 4, 5, 6, 7, 8, 9}};
    WCHAR name[NAME_CHARS];
    WCHAR type[NAME_CHARS];
    UNICODE_STRING text;

    RtlInitUnicodeString(&text, name_of(words->at[3], name));
    if (words->at[3][0] == '{')
        RtlGUIDFromString(&text, &guid);
    else
        guid.Data1 = number_of(words->at[3]);
    ADAPTER = api.CreateAdapter(name_of(words->at[1], name), name_of(words->at[2], type),
                                words->count > 3 ? &guid : NULL);
    return result_of(ADAPTER);
}

static uint32_t do_open(const struct words *words)
{
    WCHAR name[NAME_CHARS];

    ADAPTER = api.OpenAdapter(name_of(words->at[1], name));
    return result_of(ADAPTER);
}

static uint32_t do_close(const struct words *words)
{
    api.CloseAdapter(ADAPTER);
    ADAPTER = NULL;
    return 0;
}

static uint32_t do_start(const struct words *words)
{
    WINTUN_SESSION_HANDLE session = api.StartSession(ADAPTER, number_of(words->at[1]));

    if (session)
        SESSION = session;
    return result_of(session);
}

static uint32_t do_end(const struct words *words)
{
    api.EndSession(SESSION);
    return 0;
}

static uint32_t do_version(const struct words *words)
{
    const DWORD version = api.GetRunningDriverVersion();

    (void)words;
    if (version)
        say("%u.%u", HIWORD(version), LOWORD(version));
    return result_of(version);
}

static uint32_t do_delete_driver(const struct words *words)
{
    (void)words;
    return result_of(api.DeleteDriver());
}

static uint32_t do_luid(const struct words *words)
{
    NET_LUID luid;

    api.GetAdapterLUID(ADAPTER, &luid);
    say("%u %u", (uint32_t)luid.Info.IfType, (uint32_t)luid.Info.NetLuidIndex);
    return (uint32_t)luid.Info.Reserved;
}

static uint32_t do_find(const struct words *words)
{
    WCHAR name[NAME_CHARS];
    MIB_IF_ROW2 row = {0};
    NET_LUID own;
    NET_LUID by_guid = {0};
    DWORD error = ConvertInterfaceAliasToLuid(name_of(words->at[1], name), &row.InterfaceLuid);

    api.GetAdapterLUID(ADAPTER, &own);
    if (!error)
        error = GetIfEntry2(&row);
    if (!error)
        error = ConvertInterfaceGuidToLuid(&row.InterfaceGuid, &by_guid);
    if (error)
        return error;
    say("%lu %lu %lu %s %ls", row.InterfaceGuid.Data1, row.Type, row.Mtu,
        row.MediaConnectState == MediaConnectStateConnected ? "connected" : "disconnected",
        row.Description);
    return own.Value != row.InterfaceLuid.Value || own.Value != by_guid.Value;
}

static void CALLBACK note_line(WINTUN_LOGGER_LEVEL level, DWORD64 time, LPCWSTR message)
{
    const DWORD64 minute = 600000000;
    DWORD64 now;

    GetSystemTimeAsFileTime((FILETIME *)&now);
    levels[strlen(levels)] = "IWE?"[message[0] && now - time + minute < 2 * minute ? level : 3];
    SetLastError(0);
}

static uint32_t do_log(const struct words *words)
{
    api.SetLogger(strcmp(words->at[0], "on") == 0 ? note_line : NULL);
    return 0;
}

static uint32_t do_logged(const struct words *words)
{
    (void)words;
    if (levels[0])
        say("%s", levels);
    memset(levels, 0, sizeof levels);
    return 0;
}

static const char *value_of(const char *list, const char *subkey, const char *tail,
                            const char *name, char value[NAME_CHARS])
{
    char path[3 * NAME_CHARS];
    DWORD size = NAME_CHARS;

    snprintf(path, sizeof path, "%s\\%s%s", list, subkey, tail);
    return RegGetValueA(HKEY_LOCAL_MACHINE, path, name, RRF_RT_REG_SZ, NULL, value, &size) ? "?"
                                                                                           : value;
}

static uint32_t do_keys(const struct words *words)
{
    static const char *const lists[] = {CONTROL_SET "Control\\Class\\" NET_CLASS,
                                        CONTROL_SET "Control\\Network\\" NET_CLASS,
                                        CONTROL_SET "Services\\Tcpip\\Parameters\\Interfaces",
                                        CONTROL_SET "Services\\Tcpip6\\Parameters\\Interfaces"};
    char name[NAME_CHARS];
    char values[2][NAME_CHARS];
    HKEY key;

    (void)words;
    for (size_t i = 0; i < ARRAYSIZE(lists); i++) {
        if (RegOpenKeyA(HKEY_LOCAL_MACHINE, lists[i], &key) != 0)
            continue;
        for (DWORD at = 0; RegEnumKeyA(key, at, name, sizeof name) == 0; at++) {
            if (i == 0)
                say("class %s %s %s", name, value_of(lists[i], name, "", "ComponentId", values[0]),
                    value_of(lists[i], name, "", "NetCfgInstanceId", values[1]));
            else if (i == 1)
                say("name %s %s", name,
                    value_of(lists[i], name, "\\Connection", "Name", values[0]));
            else
                say("%s %s", i == 2 ? "tcpip" : "tcpip6", name);
        }
        RegCloseKey(key);
    }
    return 0;
}

static uint32_t do_pipe(const struct words *words)
{
    UNICODE_STRING name;
    OBJECT_ATTRIBUTES attributes;
    HANDLE root;

    (void)words;
    RtlInitUnicodeString(&name, L"\\??\\pipe");
    InitializeObjectAttributes(&attributes, &name, 0, NULL, NULL);
    return RtlNtStatusToDosError(NtOpenSymbolicLinkObject(&root, GENERIC_READ, &attributes));
}

static uint32_t do_wait(const struct words *words)
{
    return WaitForSingleObject(api.GetReadWaitEvent(SESSION), number_of(words->at[1]));
}

static uint32_t do_wake(const struct words *words)
{
    return result_of(SetEvent(api.GetReadWaitEvent(SESSION)));
}

static uint32_t do_receive(const struct words *words)
{
    DWORD size;
    BYTE *packet = api.ReceivePacket(SESSION, &size);

    if (packet) {
        received.at[received.count++] = packet;
        say("%lu", size);
    }
    return result_of(packet);
}

static uint32_t do_release(const struct words *words)
{
    api.ReleaseReceivePacket(SESSION, received.at[number_of(words->at[1])]);
    return 0;
}

static uint32_t do_drain(const struct words *words)
{
    uint32_t count = 0;
    DWORD size;

    for (const BYTE *packet; (packet = api.ReceivePacket(SESSION, &size)) != NULL; count++)
        api.ReleaseReceivePacket(SESSION, packet);

    const DWORD error = GetLastError();

    say("%u", count);
    return error;
}

static void put16(BYTE *at, uint32_t value)
{
    at[0] = HIBYTE(value);
    at[1] = LOBYTE(value);
}

static uint32_t do_allocate(const struct words *words)
{
    static const BYTE headers[] = {0x45, 0, 0,  0, 0, 0, 0, 0, 64,   17,   0, 0, 10, 9,
                                   0,    2, 10, 9, 0, 1, 0, 1, 0x23, 0x28, 0, 0, 0,  0};
    const uint32_t size = number_of(words->at[1]);
    BYTE *packet = api.AllocateSendPacket(SESSION, size);
    uint32_t sum = 0;

    if (!packet)
        return result_of(false);
    allocated.at[allocated.count++] = packet;
    memset(packet, words->at[2][0], size);
    if (size < sizeof headers)
        return 0;
    memcpy(packet, headers, sizeof headers);
    put16(packet + 2, size);
    put16(packet + 24, size - 20);
    for (size_t at = 0; at < 20; at += 2)
        sum += MAKEWORD(packet[at + 1], packet[at]);
    put16(packet + 10, ~(sum + (sum >> 16)));
    return 0;
}

static uint32_t do_send(const struct words *words)
{
    BYTE *packet = allocated.at[number_of(words->at[1])];

    if (words->count > 2)
        packet[0] = (BYTE)number_of(words->at[2]);
    api.SendPacket(SESSION, packet);
    return 0;
}

/* The first is sent last, and holds the others back until then. */
static uint32_t do_last_burst(const struct words *words)
{
    static const BYTE header[20] = {0x45};
    const BYTE *first = NULL;

    for (uint32_t left = number_of(words->at[1]); left > 0; left--) {
        BYTE *packet = api.AllocateSendPacket(SESSION, sizeof header);

        if (!packet)
            return result_of(false);
        memcpy(packet, header, sizeof header);
        if (first)
            api.SendPacket(SESSION, packet);
        else
            first = packet;
    }
    api.SendPacket(SESSION, first);
    return do_end(words);
}

static uint32_t do_overrun(const struct words *words)
{
    memset(received.at[number_of(words->at[0])] + number_of(words->at[1]), 0x7F, sizeof(DWORD));
    return 0;
}

/* The script has stopped the pump, which therefore finds the size only after it has changed. */
static uint32_t do_spoil(const struct words *words)
{
    BYTE *packet = api.AllocateSendPacket(SESSION, 40);

    api.SendPacket(SESSION, packet);
    memset(packet - sizeof(DWORD), 0x7F, sizeof(DWORD));
    return 0;
}

/* Swapping the addresses changes no checksum. */
static DWORD WINAPI reflect(void *session)
{
    while (!is_dismissed) {
        DWORD size;
        const BYTE *packet = api.ReceivePacket(session, &size);

        if (!packet && GetLastError() != ERROR_NO_MORE_ITEMS) {
            const DWORD error = GetLastError();

            SetEvent(api.GetReadWaitEvent(session)); /* for the other threads */
            return error;
        }
        if (!packet) {
            WaitForSingleObject(api.GetReadWaitEvent(session), INFINITE);
            continue;
        }

        const size_t length = packet[0] >> 4 == 4 ? 4 : 16;
        const size_t source = length == 4 ? 12 : 8;
        BYTE *copy = api.AllocateSendPacket(session, size);

        if (copy) {
            memcpy(copy, packet, size);
            memcpy(copy + source, packet + source + length, length);
            memcpy(copy + source + length, packet + source, length);
            api.SendPacket(session, copy);
        }
        api.ReleaseReceivePacket(session, packet);
    }
    return 0;
}

static uint32_t do_reflect(const struct words *words)
{
    for (uint32_t left = number_of(words->at[1]); left > 0; left--)
        threads[thread_count++] = CreateThread(NULL, 0, reflect, SESSION, 0, NULL);
    return 0;
}

static uint32_t do_join(const struct words *words)
{
    DWORD error = 0;

    (void)words;
    WaitForMultipleObjects(thread_count, threads, TRUE, INFINITE);
    GetExitCodeThread(threads[0], &error);
    thread_count = 0;
    return error;
}

static uint32_t do_dismiss(const struct words *words)
{
    is_dismissed = true;

    const uint32_t error = do_wake(words) | do_join(words);

    is_dismissed = false;
    return error;
}

int main(int count, char **arguments)
{
    static const struct verb verbs[] = {
        {"load", do_load},         {"create", do_create},
        {"open", do_open},         {"close", do_close},
        {"start", do_start},       {"end", do_end},
        {"version", do_version},   {"delete-driver", do_delete_driver},
        {"luid", do_luid},         {"log", do_log},
        {"logged", do_logged},     {"keys", do_keys},
        {"pipe", do_pipe},         {"wait", do_wait},
        {"wake", do_wake},         {"receive", do_receive},
        {"release", do_release},   {"drain", do_drain},
        {"allocate", do_allocate}, {"send", do_send},
        {"spoil", do_spoil},       {"reflect", do_reflect},
        {"join", do_join},         {"dismiss", do_dismiss},
        {"find", do_find},         {"last-burst", do_last_burst},
        {"overrun", do_overrun},   {0},
    };

    if (count == 2)
        obey_commands(arguments[1], (const struct verb *const[]){verbs, NULL});
    return 1;
}
