/*
 * A user's test program, as rtm-sandbox runs it.
 *
 *   echo STATUS WORD...   prints its folder, its words and its input, complains, and exits so
 *   tunnel                routes a datagram through a tunnel of its own, and reads it there
 *   wait                  says that it waits, and exits with 9 at a Ctrl-C
 */
#include "rtmtun/include/rtmtun.h"

#include <ws2ipdef.h>

#include <iphlpapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIND(type, name) ((type *)(void (*)(void))GetProcAddress(wintun, name))

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    printf("failed: %s\n", what);
    exit(1);
}

static SOCKADDR_INET ipv4(const char *text)
{
    return (SOCKADDR_INET){.Ipv4 = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(text)}};
}

static void configure(NET_LUID luid)
{
    MIB_UNICASTIPADDRESS_ROW address;
    MIB_IPFORWARD_ROW2 route;

    InitializeUnicastIpAddressEntry(&address);
    address.InterfaceLuid = luid;
    address.Address = ipv4("10.7.0.2");
    address.OnLinkPrefixLength = 24;
    require(CreateUnicastIpAddressEntry(&address) == NO_ERROR, "the address");
    InitializeIpForwardEntry(&route);
    route.InterfaceLuid = luid;
    route.DestinationPrefix.Prefix = ipv4("0.0.0.0");
    route.DestinationPrefix.PrefixLength = 0;
    route.NextHop = ipv4("10.7.0.1");
    route.Metric = 0;
    require(CreateIpForwardEntry2(&route) == NO_ERROR, "the route");
    /* NOLINTNEXTLINE(cert-env33-c): VPN clients run netsh in this way. */
    require(system("netsh interface ipv4 set dnsservers Guest static 10.7.0.1 >nul") == 0, "DNS");
}

static int route_through_a_tunnel(void)
{
    static const char text[] = "through the tunnel";
    const HMODULE wintun = LoadLibraryA("wintun.dll");
    SOCKADDR_INET far_away = ipv4("192.0.2.9");
    WSADATA sockets;
    NET_LUID luid;
    DWORD size;

    require(wintun && WSAStartup(MAKEWORD(2, 2), &sockets) == 0, "the DLLs");

    WINTUN_ADAPTER_HANDLE adapter =
        FIND(WINTUN_CREATE_ADAPTER_FUNC, "WintunCreateAdapter")(L"Guest", L"Test", NULL);

    require(adapter, "the adapter");

    WINTUN_SESSION_HANDLE session =
        FIND(WINTUN_START_SESSION_FUNC, "WintunStartSession")(adapter, WINTUN_MIN_RING_CAPACITY);

    require(session, "the session");
    FIND(WINTUN_GET_ADAPTER_LUID_FUNC, "WintunGetAdapterLUID")(adapter, &luid);
    configure(luid);
    far_away.Ipv4.sin_port = htons(9);

    const SOCKET sender = socket(AF_INET, SOCK_DGRAM, 0);

    require(sendto(sender, text, sizeof text, 0, (const SOCKADDR *)&far_away, sizeof far_away) ==
                sizeof text,
            "sending");
    closesocket(sender);

    HANDLE arrival = FIND(WINTUN_GET_READ_WAIT_EVENT_FUNC, "WintunGetReadWaitEvent")(session);

    for (;;) {
        const BYTE *packet =
            FIND(WINTUN_RECEIVE_PACKET_FUNC, "WintunReceivePacket")(session, &size);

        if (!packet)
            require(WaitForSingleObject(arrival, 60000) == WAIT_OBJECT_0, "receiving");
        else if (size > sizeof text && memcmp(packet + size - sizeof text, text, sizeof text) == 0)
            return puts(text) == EOF;
    }
}

static int echo(char **words)
{
    char folder[MAX_PATH];

    GetCurrentDirectoryA(sizeof folder, folder);
    puts(folder);
    for (char **word = words + 1; *word; word++)
        printf("[%s]\n", *word);
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    (void)fputs("a complaint\n", stderr);
    return (int)strtol(words[0], NULL, 10);
}

static BOOL WINAPI leave(DWORD event)
{
    return event == CTRL_C_EVENT && TerminateProcess(GetCurrentProcess(), 9);
}

int main(int count, char **words)
{
    if (count > 2 && strcmp(words[1], "echo") == 0)
        return echo(words + 2);
    if (count == 2 && strcmp(words[1], "tunnel") == 0)
        return route_through_a_tunnel();
    require(count == 2 && strcmp(words[1], "wait") == 0, "the command line");
    SetConsoleCtrlHandler(leave, TRUE);
    puts("waiting");
    (void)fflush(stdout);
    Sleep(INFINITE);
    return 1;
}
