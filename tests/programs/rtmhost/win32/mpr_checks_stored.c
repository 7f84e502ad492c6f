/* The MprConfig calls, and what they leave in the registry. */
#include "mpr_checks.h"

#define ROUTER "System\\CurrentControlSet\\Services\\RemoteAccess\\"
#define BLOCK(words) (BYTE *)(words), sizeof(words)

static HANDLE config;

static bool stored_is(const char *key, const char *value, const void *wanted, DWORD wanted_size)
{
    BYTE found[256];
    DWORD size = sizeof found;

    return RegGetValueA(HKEY_LOCAL_MACHINE, key, value, RRF_RT_ANY | RRF_NOEXPAND, NULL, found,
                        &size) == NO_ERROR &&
           size == wanted_size && memcmp(found, wanted, size) == 0;
}

static bool has_key(const char *key)
{
    HKEY opened = NULL;
    return RegOpenKeyA(HKEY_LOCAL_MACHINE, key, &opened) == NO_ERROR && !RegCloseKey(opened);
}

static bool transport_has(HANDLE transport, const void *global, const void *client,
                          const wchar_t *path)
{
    BYTE *blocks[2] = {NULL};
    DWORD sizes[2] = {0};
    wchar_t *text = NULL;
    const bool same = MprConfigTransportGetInfo(config, transport, &blocks[0], &sizes[0],
                                                &blocks[1], &sizes[1], &text) == NO_ERROR &&
                      is_same(blocks[0], sizes[0], global) &&
                      is_same(blocks[1], sizes[1], client) && wcscmp(text, path) == 0;

    EXPECT(MprConfigBufferFree(blocks[0]) == NO_ERROR);
    MprConfigBufferFree(blocks[1]);
    MprConfigBufferFree(text);
    return same;
}

static void check_items(HANDLE ip, HANDLE ipv6)
{
    static const char key[] = ROUTER "RouterManagers\\Ip";

    EXPECT(transport_has(ip, empty, empty, L""));
    EXPECT(MprConfigTransportSetInfo(config, ip, NULL, 0, NULL, 0, NULL) == NO_ERROR);
    EXPECT(MprConfigTransportGetInfo(config, ip, NULL, NULL, NULL, NULL, NULL) == NO_ERROR);
    EXPECT(!has_key(key));

    EXPECT(MprConfigTransportSetInfo(config, ip, BLOCK(seven), BLOCK(eight), L"%windir%\\a") ==
           NO_ERROR);
    EXPECT(transport_has(ip, seven, eight, L"%windir%\\a"));
    EXPECT(stored_is(key, "GlobalInfo", BLOCK(seven)));
    EXPECT(stored_is(key, "GlobalInterfaceInfo", BLOCK(eight)));
    EXPECT(stored_is(key, "DLLPath", BLOCK("%windir%\\a")));
    EXPECT(stored_is(key, "ProtocolId", &(DWORD){PID_IP}, 4));
    EXPECT(transport_has(ipv6, empty, empty, L""));

    /* The items before a bad one are stored, and those after it are not. */
    INVALID(MprConfigTransportSetInfo(config, ip, BLOCK(empty), (BYTE *)seven, 39, L"b"));
    EXPECT(transport_has(ip, empty, eight, L"%windir%\\a"));

    EXPECT(MprConfigTransportSetInfo(config, ipv6, BLOCK(eight), NULL, 0, NULL) == NO_ERROR);
    EXPECT(stored_is(ROUTER "RouterManagers\\Ipv6", "GlobalInfo", BLOCK(eight)));
    EXPECT(stored_is(ROUTER "RouterManagers\\Ipv6", "ProtocolId", &(DWORD){PID_IPV6}, 4));
}

static void check_damaged_values(HANDLE ip)
{
    static const char key[] = ROUTER "RouterManagers\\Ip";
    BYTE *blocks[2] = {STALE, STALE};
    DWORD size = 0;

    RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, "GlobalInterfaceInfo", REG_BINARY, seven, 39);
    EXPECT(MprConfigTransportGetInfo(config, ip, &blocks[0], &size, &blocks[1], &size, NULL) ==
           ERROR_INVALID_DATA);
    EXPECT(!blocks[0] && !blocks[1]);
    RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, "GlobalInfo", REG_SZ, BLOCK("text"));
    EXPECT(MprConfigTransportGetInfo(config, ip, blocks, &size, NULL, NULL, NULL) ==
           ERROR_INVALID_DATA);
    RegSetKeyValueA(HKEY_LOCAL_MACHINE, key, "GlobalInfo", REG_BINARY, "", 0);
    EXPECT(MprConfigTransportGetInfo(config, ip, blocks, &size, NULL, NULL, NULL) == NO_ERROR);
    EXPECT(is_same(blocks[0], size, empty));
}

static void check_creating(HANDLE ip)
{
    HANDLE made = STALE;
    HANDLE found = STALE;

    EXPECT(MprConfigTransportGetHandle(config, PID_IPX, &found) == ERROR_UNKNOWN_PROTOCOL_ID);
    EXPECT(MprConfigTransportCreate(config, PID_IPX, L"IP", NULL, 0, NULL, 0, NULL, &made) ==
           ERROR_ALREADY_EXISTS);
    INVALID(MprConfigTransportCreate(config, PID_IPX, L"a\\b", NULL, 0, NULL, 0, NULL, &made));
    INVALID(
        MprConfigTransportCreate(config, PID_IPX, NULL, (BYTE *)seven, 9, NULL, 0, NULL, &made));
    INVALID(MprConfigTransportCreate(config, PID_IPX, NULL, NULL, 0, NULL, 0, NULL, NULL));
    EXPECT(!made && !found && !has_key(ROUTER "RouterManagers\\Ipx"));

    EXPECT(MprConfigTransportCreate(config, PID_IPX, NULL, BLOCK(seven), NULL, 0, L"x", &made) ==
           NO_ERROR);
    EXPECT(stored_is(ROUTER "RouterManagers\\Ipx", "GlobalInfo", BLOCK(seven)));
    EXPECT(MprConfigTransportGetHandle(config, PID_IPX, &found) == NO_ERROR);
    EXPECT(transport_has(found, seven, empty, L"x"));
    EXPECT(MprConfigTransportCreate(config, PID_IP, L"Other", BLOCK(eight), BLOCK(seven), L"y",
                                    &made) == NO_ERROR);
    EXPECT(transport_has(ip, eight, seven, L"y"));
}

static void check_transport_listing(const void *ip, DWORD wanted)
{
    MPR_TRANSPORT_0 *rows = NULL;
    BYTE **buffer = (BYTE **)&rows;
    DWORD count = 0;
    DWORD total = 0;

    INVALID(MprConfigTransportEnum(config, 1, buffer, MAXDWORD, &count, &total, NULL));
    INVALID(MprConfigTransportEnum(config, 0, buffer, sizeof *rows - 1, &count, &total, NULL));
    EXPECT(MprConfigTransportEnum(config, 0, buffer, MAXDWORD, &count, &total, NULL) == NO_ERROR);
    EXPECT(count == wanted && rows[0].hTransport == ip && rows[1].dwTransportId == PID_IPV6);
    EXPECT(count < 3 || wcscmp(rows[2].wszTransportName, L"Ipx") == 0);
}

void check_stored_transports(void)
{
    HANDLE ip = NULL;
    HANDLE ipv6 = NULL;
    BYTE *block = NULL;
    DWORD size = 0;

    EXPECT(MprConfigServerConnect(NULL, &config) == NO_ERROR);
    INVALID(MprConfigTransportGetHandle(NULL, PID_IP, &ip));
    INVALID(MprConfigTransportGetHandle(config, PID_IP, NULL));
    EXPECT(MprConfigTransportGetHandle(config, PID_IP, &ip) == NO_ERROR);
    EXPECT(MprConfigTransportGetHandle(config, PID_IPV6, &ipv6) == NO_ERROR);
    INVALID(MprConfigTransportGetInfo(NULL, ip, &block, &size, NULL, NULL, NULL));
    INVALID(MprConfigTransportGetInfo(config, NULL, &block, &size, NULL, NULL, NULL));
    INVALID(MprConfigTransportGetInfo(config, ip, &block, NULL, NULL, NULL, NULL));
    INVALID(MprConfigTransportGetInfo(config, ip, NULL, NULL, &block, NULL, NULL));
    INVALID(MprConfigTransportSetInfo(NULL, ip, BLOCK(seven), NULL, 0, NULL));
    INVALID(MprConfigTransportSetInfo(config, NULL, BLOCK(seven), NULL, 0, NULL));
    INVALID(MprConfigTransportSetInfo(config, config, BLOCK(seven), NULL, 0, NULL));
    EXPECT(MprConfigBufferFree(NULL) == NO_ERROR);

    check_transport_listing(ip, 2);
    check_items(ip, ipv6);
    check_damaged_values(ip);
    check_creating(ip);
    check_transport_listing(ip, 3);
    MprConfigServerDisconnect(config);
    MprConfigServerDisconnect(NULL);
}

static DWORD create(const wchar_t *name, ROUTER_INTERFACE_TYPE type, HANDLE *link)
{
    MPR_INTERFACE_0 wanted = {.fEnabled = TRUE, .dwIfType = type};

    wcscpy(wanted.wszInterfaceName, name);
    return MprConfigInterfaceCreate(config, 0, (BYTE *)&wanted, link);
}

static void check_interface_blocks(HANDLE link)
{
    HANDLE transport = STALE;
    BYTE *block = NULL;
    DWORD size = 0;

    EXPECT(MprConfigInterfaceTransportGetHandle(config, link, PID_IP, &transport) ==
           ERROR_NO_SUCH_INTERFACE);
    EXPECT(!transport);
    INVALID(
        MprConfigInterfaceTransportAdd(config, link, PID_IP, NULL, (BYTE *)seven, 9, &transport));
    EXPECT(MprConfigInterfaceTransportAdd(config, link, PID_IP, NULL, BLOCK(seven), &transport) ==
           NO_ERROR);
    EXPECT(stored_is(ROUTER "Interfaces\\0\\Ip", "InterfaceInfo", BLOCK(seven)));
    EXPECT(MprConfigInterfaceTransportGetHandle(config, link, PID_IP, &transport) == NO_ERROR);
    INVALID(MprConfigInterfaceTransportSetInfo(config, link, transport, (BYTE *)seven, 9));
    INVALID(MprConfigInterfaceTransportSetInfo(config, link, link, BLOCK(eight)));
    EXPECT(MprConfigInterfaceTransportSetInfo(config, link, transport, BLOCK(eight)) == NO_ERROR);
    INVALID(MprConfigInterfaceTransportGetInfo(config, link, transport, &block, NULL));
    EXPECT(MprConfigInterfaceTransportGetInfo(config, link, transport, &block, &size) == NO_ERROR);
    EXPECT(is_same(block, size, eight));
    EXPECT(MprConfigInterfaceTransportRemove(config, link, transport) == NO_ERROR);
    EXPECT(MprConfigInterfaceTransportSetInfo(config, link, transport, BLOCK(eight)) ==
           ERROR_NO_SUCH_INTERFACE);
    EXPECT(!has_key(ROUTER "Interfaces\\0\\Ip"));
}

static void check_listing(const wchar_t *guid, const void *loopback)
{
    BYTE *buffer = NULL;
    DWORD count = 0;
    DWORD total = 0;
    DWORD resume = 0;

    EXPECT(MprConfigInterfaceEnum(config, 0, &buffer, MAXDWORD, &count, &total, NULL) == NO_ERROR);
    const MPR_INTERFACE_0 *rows = (MPR_INTERFACE_0 *)buffer;
    EXPECT(count == 2 && total == 2 && rows[0].hInterface == loopback &&
           wcscmp(rows[0].wszInterfaceName, guid) == 0 &&
           wcscmp(rows[1].wszInterfaceName, L"later") == 0);

    EXPECT(MprConfigInterfaceEnum(config, 0, &buffer, sizeof *rows, &count, &total, &resume) ==
           ERROR_MORE_DATA);
    EXPECT(count == 1 && total == 2);
    EXPECT(MprConfigInterfaceEnum(config, 0, &buffer, sizeof *rows, &count, &total, &resume) ==
           NO_ERROR);
    EXPECT(count == 1 && total == 1 && wcscmp((wchar_t *)buffer, L"later") == 0);
    EXPECT(resume == 0);
    resume = 2;
    EXPECT(MprConfigInterfaceEnum(config, 0, &buffer, MAXDWORD, &count, &total, &resume) ==
           ERROR_NO_MORE_ITEMS);
    INVALID(MprConfigInterfaceEnum(config, 1, &buffer, MAXDWORD, &count, &total, NULL));
    INVALID(MprConfigInterfaceEnum(config, 0, &buffer, sizeof *rows - 1, &count, &total, NULL));
    INVALID(MprConfigInterfaceEnum(config, 0, &buffer, MAXDWORD, &count, NULL, NULL));
}

void check_stored_interfaces(void)
{
    HANDLE loopback = STALE;
    HANDLE other = NULL;
    wchar_t guid[39] = L"";

    EXPECT(MprConfigServerConnect(NULL, &config) == NO_ERROR);
    EXPECT(MprConfigGetGuidName(config, L"lo", guid, sizeof guid) == NO_ERROR);
    EXPECT(MprConfigInterfaceGetHandle(config, L"lo", &loopback) == ERROR_NO_SUCH_INTERFACE);
    EXPECT(!loopback);
    INVALID(MprConfigInterfaceGetHandle(config, NULL, &loopback));
    INVALID(create(L"", ROUTER_IF_TYPE_DEDICATED, &other));
    EXPECT(create(L"dialled", ROUTER_IF_TYPE_FULL_ROUTER, &other) == ERROR_NOT_SUPPORTED);

    /* Either name is the same interface, and the one that lasts is stored. */
    EXPECT(create(guid, ROUTER_IF_TYPE_DEDICATED, &loopback) == NO_ERROR);
    EXPECT(stored_is(ROUTER "Interfaces\\0", "InterfaceName", BLOCK("lo")));
    EXPECT(create(L"lo", ROUTER_IF_TYPE_DEDICATED, &other) == NO_ERROR && other == loopback);
    EXPECT(MprConfigInterfaceGetHandle(config, guid, &other) == NO_ERROR && other == loopback);
    EXPECT(MprConfigInterfaceGetHandle(config, L"LO", &other) == ERROR_NO_SUCH_INTERFACE);
    EXPECT(create(L"later", ROUTER_IF_TYPE_DEDICATED, &other) == NO_ERROR);
    check_interface_blocks(loopback);
    check_listing(guid, loopback);

    /* A deleted interface's handle must not reach the one that gets its number. */
    EXPECT(MprConfigInterfaceDelete(config, loopback) == NO_ERROR);
    EXPECT(create(L"next", ROUTER_IF_TYPE_DEDICATED, &other) == NO_ERROR);
    EXPECT(MprConfigInterfaceDelete(config, loopback) == ERROR_NO_SUCH_INTERFACE);
    EXPECT(stored_is(ROUTER "Interfaces\\0", "InterfaceName", BLOCK("next")));
    INVALID(MprConfigInterfaceDelete(config, NULL));
}

/* As an installer does, this gives IP's block on the interface an entry for protocol 8. */
static void add_protocol_to(HANDLE link)
{
    MPR_IFTRANSPORT_0 *rows = NULL;
    HANDLE ip = NULL;
    BYTE *block = NULL;
    DWORD size = 0;
    DWORD count = 0;
    DWORD total = 0;

    EXPECT(MprConfigInterfaceTransportGetHandle(config, link, PID_IPX, &ip) ==
           ERROR_NO_SUCH_INTERFACE);
    EXPECT(MprConfigInterfaceTransportGetHandle(config, link, PID_IP, &ip) == NO_ERROR);
    EXPECT(MprConfigInterfaceTransportGetInfo(config, link, ip, &block, &size) == NO_ERROR);
    EXPECT(is_same(block, size, empty));
    EXPECT(MprConfigInterfaceTransportSetInfo(config, link, ip, BLOCK(eight)) == NO_ERROR);
    EXPECT(MprConfigInterfaceTransportEnum(config, link, 0, (BYTE **)&rows, MAXDWORD, &count,
                                           &total, NULL) == NO_ERROR);
    EXPECT(count == 2 && rows[0].hIfTransport == ip && rows[1].dwTransportId == PID_IPV6);
}

/* The machine has eth0 and eth1, and has had another link. */
void check_unstored_links(void)
{
    MPR_INTERFACE_0 *row = NULL;
    HANDLE link = NULL;
    DWORD status = ERROR_MORE_DATA;
    DWORD resume = 0;
    DWORD count = 0;
    DWORD total = 0;

    EXPECT(MprConfigServerConnect(NULL, &config) == NO_ERROR);
    EXPECT(MprConfigInterfaceGetHandle(config, L"eth1", &link) == NO_ERROR);
    EXPECT(MprConfigInterfaceDelete(config, link) == ERROR_NOT_SUPPORTED);
    EXPECT(!has_key(ROUTER "Interfaces"));
    for (DWORD left = 2; left > 0; left--) {
        status =
            MprConfigInterfaceEnum(config, 0, (BYTE **)&row, sizeof *row, &count, &total, &resume);
        EXPECT(count == 1 && total == left);
        if (!row)
            return;
        EXPECT(MprConfigInterfaceGetHandle(config, row->wszInterfaceName, &link) == NO_ERROR);
        EXPECT(link == row->hInterface && row->dwIfType == ROUTER_IF_TYPE_DEDICATED);
        add_protocol_to(link);
    }
    EXPECT(status == NO_ERROR && resume == 0);
}
