/* An ordinary network program, which changes no route. It prints what it finds. */
#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    printf("%s failed: %lu\n", what, GetLastError());
    exit(1);
}

static void talk_to_localhost(void)
{
    const struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    const SOCKET listener = socket(AF_INET, SOCK_STREAM, 0);
    const SOCKET client = socket(AF_INET, SOCK_STREAM, 0);
    struct addrinfo *found = NULL;
    char heard[sizeof "hello"] = "";

    require(getaddrinfo("localhost", "0", &hints, &found) == 0, "getaddrinfo");

    int size = (int)found->ai_addrlen;

    require(bind(listener, found->ai_addr, size) == 0 && listen(listener, 1) == 0 &&
                getsockname(listener, found->ai_addr, &size) == 0,
            "listening");
    require(connect(client, found->ai_addr, size) == 0 && send(client, "hello", 5, 0) == 5,
            "sending");
    require(recv(accept(listener, NULL, NULL), heard, 5, MSG_WAITALL) == 5, "receiving");
    printf("heard %s\n", heard);
    freeaddrinfo(found);
}

/* Wine's ws2_32.dll answers this one from IP Helper's adapters and routes. */
static void look_up_own_name(void)
{
    char name[256];

    require(gethostname(name, sizeof name) == 0, "gethostname");

    const struct hostent *host = gethostbyname(name);

    require(host != NULL, "gethostbyname");
    printf("own address %s\n", inet_ntoa(*(const struct in_addr *)host->h_addr_list[0]));
}

int main(void)
{
    WSADATA winsock;
    MIB_UDPSTATS statistics;

    require(WSAStartup(MAKEWORD(2, 2), &winsock) == 0, "WSAStartup");
    talk_to_localhost();
    look_up_own_name();
    require(GetUdpStatistics(&statistics) == NO_ERROR, "a forwarded call");
    printf("iphlpapi.dll is %s\n", GetModuleHandleW(L"iphlpapi_wine.dll") ? "ours" : "Wine's");
    return 0;
}
