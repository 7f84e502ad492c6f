/*
 * A puppet that is a client of TAP-Windows' device, with the habits of real ones. A result is an
 * NTSTATUS, or 0. H is the number of one of its handles, from 0. Bytes are in hexadecimal; "-" is
 * none, and "*N" is N zeros.
 *
 *   adapters                    says the id and the name of each in the registry
 *   probe                       opens each that has a name there; says the names, and which open
 *   open H N                    opens the Nth of those, and says the index that it finds at once
 *   reopen H N                  opens it, closes it 50 ms later, and opens it again
 *   close H
 *   ioctl H NUMBER BYTES ROOM   uses one buffer and no OVERLAPPED; says the count, and the bytes
 *   write H BYTES               says the count
 *   read H ROOM                 starts a read
 *   cancel H                    cancels it
 *   complete                    waits at the completion port; says the count, and the first byte
 *   reflect H ip|ethernet       answers ARP, and sends each packet back with its addresses swapped
 *   join                        waits for that thread, and gives the status that ended it
 */
#include <winsock2.h>

#include <iphlpapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "harness/commands.h"
#include "rtmtap/include/rtmtap.h"

enum {
    TEXT_CHARS = 300,
    FRAME_BYTES = 2048,
    ETHERNET_BYTES = 14,
    MAC_BYTES = 6,
    ARP_OPERATION = ETHERNET_BYTES + 7,
    ARP_SENDER = ETHERNET_BYTES + 8,
    ARP_ADDRESS_BYTES = MAC_BYTES + 4,
};

NTSTATUS NTAPI RtlGetLastNtStatus(void);

static HANDLE handles[2];
static HANDLE port;
static OVERLAPPED pending;
static BYTE frame[FRAME_BYTES];
static HANDLE reflector;
static size_t header_size;

#define DEVICE (handles[number_of(words->at[0])])

static uint32_t result_of(bool has_succeeded)
{
    return has_succeeded ? 0 : (uint32_t)RtlGetLastNtStatus();
}

static bool read_value(const char *list, const char *subkey, const char *tail, const char *name,
                       char value[TEXT_CHARS])
{
    char path[3 * TEXT_CHARS];
    DWORD size = TEXT_CHARS;

    snprintf(path, sizeof path, "%s\\%s%s", list, subkey, tail);
    return RegGetValueA(HKEY_LOCAL_MACHINE, path, name, RRF_RT_REG_SZ, NULL, value, &size) == 0;
}

static bool find_adapter(uint32_t number, char id[TEXT_CHARS], char guid[TEXT_CHARS])
{
    char subkey[TEXT_CHARS];
    HKEY key = NULL;

    RegOpenKeyA(HKEY_LOCAL_MACHINE, ADAPTER_KEY, &key);

    const bool is_listed = RegEnumKeyA(key, number, subkey, sizeof subkey) == 0;

    RegCloseKey(key);
    return is_listed && read_value(ADAPTER_KEY, subkey, "", "ComponentId", id) &&
           read_value(ADAPTER_KEY, subkey, "", "NetCfgInstanceId", guid);
}

static uint32_t do_adapters(const struct words *words)
{
    char id[TEXT_CHARS];
    char guid[TEXT_CHARS];
    char name[TEXT_CHARS];

    (void)words;
    for (uint32_t number = 0; find_adapter(number, id, guid); number++)
        say("%s %s", id,
            read_value(NETWORK_CONNECTIONS_KEY, guid, "\\Connection", "Name", name) ? name : "?");
    return 0;
}

static HANDLE open_device(const char *guid)
{
    char path[2 * TEXT_CHARS];

    snprintf(path, sizeof path, USERMODEDEVICEDIR "%s" TAP_WIN_SUFFIX, guid);
    return CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                       FILE_ATTRIBUTE_SYSTEM | FILE_FLAG_OVERLAPPED, NULL);
}

static uint32_t do_probe(const struct words *words)
{
    char guid[TEXT_CHARS];
    char name[TEXT_CHARS];
    HKEY key = NULL;

    (void)words;
    RegOpenKeyA(HKEY_LOCAL_MACHINE, NETWORK_CONNECTIONS_KEY, &key);
    for (DWORD at = 0; RegEnumKeyA(key, at, guid, sizeof guid) == 0; at++) {
        if (!read_value(NETWORK_CONNECTIONS_KEY, guid, "\\Connection", "Name", name))
            continue;

        HANDLE device = open_device(guid);

        say("%s %s", name, device != INVALID_HANDLE_VALUE && CloseHandle(device) ? "yes" : "no");
    }
    return (uint32_t)RegCloseKey(key);
}

static uint32_t do_open(const struct words *words)
{
    char text[2 * TEXT_CHARS];
    char guid[TEXT_CHARS] = "";
    WCHAR name[TEXT_CHARS];
    ULONG index = 0;

    find_adapter(number_of(words->at[1]), text, guid);
    snprintf(text, sizeof text, "\\DEVICE\\TCPIP_%s", guid);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, name, TEXT_CHARS);
    DEVICE = open_device(guid);
    if (DEVICE == INVALID_HANDLE_VALUE)
        return result_of(false);
    GetAdapterIndex(name, &index);
    say("%lu", index);
    return 0;
}

static uint32_t do_reopen(const struct words *words)
{
    char text[2 * TEXT_CHARS];
    char guid[TEXT_CHARS] = "";

    find_adapter(number_of(words->at[1]), text, guid);
    DEVICE = open_device(guid);
    Sleep(50);
    CloseHandle(DEVICE);
    DEVICE = open_device(guid);
    return result_of(DEVICE != INVALID_HANDLE_VALUE);
}

static uint32_t do_close(const struct words *words)
{
    return result_of(CloseHandle(DEVICE));
}

static DWORD parse_bytes(const char *text, BYTE *bytes)
{
    DWORD count = 0;

    if (text[0] == '*') {
        memset(bytes, 0, number_of(text + 1));
        return number_of(text + 1);
    }
    for (; text[0] && text[1]; text += 2)
        bytes[count++] = (BYTE)number_of((char[]){'0', 'x', text[0], text[1], '\0'});
    return count;
}

static uint32_t do_ioctl(const struct words *words)
{
    BYTE bytes[TEXT_CHARS];
    char text[2 * TEXT_CHARS] = "";
    const DWORD size = parse_bytes(words->at[2], bytes);
    DWORD count = 0;

    if (!DeviceIoControl(DEVICE, RTMTAP_IOCTL(number_of(words->at[1])), bytes, size, bytes,
                         number_of(words->at[3]), &count, NULL))
        return result_of(false);
    for (size_t i = 0; count > 1 && i < count; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    say("%lu%s%s", count, text[0] ? " " : "", text);
    return 0;
}

/* The event's low bit keeps the outcome from the completion port. */
static uint32_t transfer(HANDLE device, bool reads, BYTE *bytes, DWORD *size)
{
    static _Thread_local HANDLE event;

    if (!event)
        event = CreateEventW(NULL, TRUE, FALSE, NULL);

    OVERLAPPED request = {.hEvent = (HANDLE)((uintptr_t)event | 1)};
    const bool is_done = reads ? ReadFile(device, bytes, *size, NULL, &request)
                               : WriteFile(device, bytes, *size, NULL, &request);

    if (!is_done && GetLastError() != ERROR_IO_PENDING)
        return result_of(false);
    GetOverlappedResult(device, &request, size, TRUE);
    return (uint32_t)request.Internal;
}

static uint32_t do_write(const struct words *words)
{
    BYTE bytes[TEXT_CHARS];
    DWORD size = parse_bytes(words->at[1], bytes);
    const uint32_t status = transfer(DEVICE, false, bytes, &size);

    if (status == 0)
        say("%lu", size);
    return status;
}

static uint32_t do_read(const struct words *words)
{
    if (!port)
        port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 0);
    CreateIoCompletionPort(DEVICE, port, 0, 0);
    pending = (OVERLAPPED){0};
    return result_of(ReadFile(DEVICE, frame, number_of(words->at[1]), NULL, &pending) ||
                     GetLastError() == ERROR_IO_PENDING);
}

static uint32_t do_cancel(const struct words *words)
{
    return result_of(CancelIo(DEVICE));
}

static uint32_t do_complete(const struct words *words)
{
    DWORD count;
    ULONG_PTR key;
    OVERLAPPED *request;

    (void)words;
    if (GetQueuedCompletionStatus(port, &count, &key, &request, INFINITE))
        say("%lu %02x", count, frame[0]);
    return (uint32_t)pending.Internal;
}

static void swap(BYTE *first, size_t size)
{
    BYTE copy[16];

    memcpy(copy, first, size);
    memcpy(first, first + size, size);
    memcpy(first + size, copy, size);
}

static DWORD WINAPI reflect(void *device)
{
    static const BYTE far_mac[MAC_BYTES] = {2, 0, 0, 0, 0, 2};
    BYTE bytes[FRAME_BYTES];
    BYTE *ip = bytes + header_size;
    uint32_t status;

    for (DWORD size = sizeof bytes; (status = transfer(device, true, bytes, &size)) == 0;
         size = sizeof bytes) {
        if (header_size > 0) {
            memcpy(bytes, far_mac, MAC_BYTES);
            swap(bytes, MAC_BYTES);
        }
        if (header_size > 0 && bytes[ETHERNET_BYTES - 1] == 0x06) {
            bytes[ARP_OPERATION] = 2;
            swap(bytes + ARP_SENDER, ARP_ADDRESS_BYTES);
            memcpy(bytes + ARP_SENDER, far_mac, MAC_BYTES);
        } else if (ip[0] >> 4 == 4) {
            swap(ip + 12, 4);
        } else {
            swap(ip + 8, 16);
        }
        transfer(device, false, bytes, &size);
    }
    return status;
}

static uint32_t do_reflect(const struct words *words)
{
    header_size = strcmp(words->at[1], "ip") == 0 ? 0 : ETHERNET_BYTES;
    reflector = CreateThread(NULL, 0, reflect, DEVICE, 0, NULL);
    return 0;
}

static uint32_t do_join(const struct words *words)
{
    DWORD status = 0;

    (void)words;
    WaitForSingleObject(reflector, INFINITE);
    GetExitCodeThread(reflector, &status);
    return status;
}

int main(int count, char **arguments)
{
    static const struct verb verbs[] = {
        {"adapters", do_adapters},
        {"probe", do_probe},
        {"open", do_open},
        {"reopen", do_reopen},
        {"close", do_close},
        {"ioctl", do_ioctl},
        {"write", do_write},
        {"read", do_read},
        {"cancel", do_cancel},
        {"complete", do_complete},
        {"reflect", do_reflect},
        {"join", do_join},
        {0},
    };

    if (count == 2)
        obey_commands(arguments[1], (const struct verb *const[]){verbs, NULL});
    return 1;
}
