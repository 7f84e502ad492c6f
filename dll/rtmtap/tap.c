#include "rtmtap/tap.h"

#include <stdio.h>
#include <string.h>
#include <winsock2.h>

#include <windows.h>
#include <winternl.h>

#include "lib/tunnel/session.h"
#include "lib/wire/client.h"
#include "lib/wire/rings.h"
#include "rtmtap/dhcp.h"
#include "rtmtap/include/rtmtap.h"
#include "rtmtap/opener.h"

enum {
    RING_BYTES = 1 << 20,
    MAX_OPTION_BYTES = 256,
    MAX_PRIORITY_BEHAVIOR = 2,
    ETHERNET_TYPE = 2 * TUNNEL_MAC_BYTES,
    ETHERNET_BYTES = 14,
    IPV4_HEADER_BYTES = 20,
    IPV4_DESTINATION = 16,
};

NTSTATUS NTAPI RtlGUIDFromString(UNICODE_STRING *text, GUID *guid);

struct tap {
    struct handle_observer observer; /* comes first, so that it leads to the TAP */
    void (*wake)(void *context);
    void *context;
    struct wire_search run;
    struct handle *handle;
    uint32_t index;
    uint8_t mac[TUNNEL_MAC_BYTES];
    struct helper_address lease;   /* of length 0 until the program offers one */
    struct helper_servers servers; /* likewise, of count 0 */
    bool has_set_servers;
    atomic_bool is_gone;
    /* The lock is for changing these three, and for reading them in tap_read. */
    struct os_lock lock;
    struct session *session;
    bool is_ip_mode;
    uint32_t broadcast; /* of the remote network, in IP mode */
};

static const uint8_t ipv4_type[] = {0x08, 0x00};
static const uint8_t ipv6_type[] = {0x86, 0xDD};

void taps_visit(void (*visit)(const char *guid))
{
    HKEY adapters;
    char name[MAX_PATH];

    if (RegOpenKeyA(HKEY_LOCAL_MACHINE, ADAPTER_KEY, &adapters) != 0)
        return;
    for (DWORD at = 0; RegEnumKeyA(adapters, at, name, sizeof name) == 0; at++) {
        char guid[TAP_GUID_CHARS];
        DWORD size = sizeof guid;

        if (RegGetValueA(adapters, name, "RtmTap", RRF_RT_REG_SZ, NULL, guid, &size) == 0)
            visit(guid);
    }
    RegCloseKey(adapters);
}

static enum tap_status status_of(uint32_t error)
{
    if (error == ERROR_ACCESS_DENIED)
        return TAP_DENIED;
    if (error == ERROR_HANDLE_EOF)
        return TAP_GONE;
    return error ? TAP_FAILED : TAP_DONE;
}

static bool describe(const char *text, struct tunnel_adapter *adapter)
{
    char key[MAX_PATH];
    WCHAR wide_key[MAX_PATH];
    WCHAR name[HELPER_NAME_BYTES / 3];
    DWORD size = sizeof name;
    UNICODE_STRING counted;
    GUID guid;

    snprintf(key, sizeof key, NETWORK_CONNECTIONS_KEY "\\%s\\Connection", text);
    MultiByteToWideChar(CP_UTF8, 0, key, -1, wide_key, MAX_PATH);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, wide_key, L"Name", RRF_RT_REG_SZ, NULL, name, &size) != 0)
        return false;
    WideCharToMultiByte(CP_UTF8, 0, name, -1, adapter->alias, sizeof adapter->alias, NULL, NULL);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, name, ARRAYSIZE(name));
    RtlInitUnicodeString(&counted, name);
    if (RtlGUIDFromString(&counted, &guid) != 0)
        return false;
    memcpy(adapter->guid, &guid, sizeof guid);
    snprintf(adapter->description, sizeof adapter->description, "TAP Adapter V9 for Wine");
    adapter->is_tap = true;
    return true;
}

static void note_end(struct handle_observer *observer)
{
    struct tap *tap = (struct tap *)observer;

    tap->is_gone = true;
    tap->wake(tap->context);
}

enum tap_status tap_open(const char *guid, uint32_t process, void (*wake)(void *context),
                         void *context, struct tap **opened)
{
    const struct opener opener = opener_find(process);
    struct tunnel_message message = tunnel_question(TUNNEL_CREATE);
    struct tap *tap = describe(guid, &message.adapter) ? os_alloc(sizeof *tap) : NULL;

    if (!tap)
        return TAP_FAILED;
    *tap = (struct tap){.observer.gone = note_end, .wake = wake, .context = context};
    memcpy(message.adapter.program, opener.program, sizeof opener.program);

    const uint32_t error = client_find_run(opener.channel, &tap->run)
                               ? handle_open(&tap->run, &message, &tap->observer, &tap->handle)
                               : ERROR_ACCESS_DENIED;

    if (error) {
        os_free(tap);
        return status_of(error);
    }
    tap->index = message.adapter.index;
    tunnel_mac_of(message.adapter.guid, tap->mac);
    *opened = tap;
    return TAP_DONE;
}

static void use_session(struct tap *tap, struct session *session)
{
    struct session *former = tap->session;

    os_lock_acquire(&tap->lock);
    tap->session = session;
    os_lock_release(&tap->lock);
    if (former)
        session_end(former);
}

void tap_close(struct tap *tap)
{
    use_session(tap, NULL);
    handle_close(tap->handle);
    os_free(tap);
}

/* The link has the address only while it is connected. */
static enum tap_status offer_lease(struct tap *tap)
{
    struct tunnel_message message =
        tunnel_question(tap->session ? TUNNEL_OFFER_LEASE : TUNNEL_END_LEASE);

    if (tap->lease.address.length == 0)
        return TAP_DONE;
    if (tap->session)
        message.lease = tap->lease;
    return status_of(handle_ask(tap->handle, &message));
}

static enum tap_status set_servers(struct tap *tap, const struct helper_servers *servers)
{
    struct helper_message question = helper_question(HELPER_SET_SERVERS, HELPER_SERVERS);
    _Alignas(struct frame) uint8_t bytes[2 * WIRE_MAX_BODY];
    struct inbox inbox = {.bytes = bytes, .capacity = sizeof bytes};
    struct wire_connection connection;

    question.item.servers = *servers;
    question.item.servers.family = FAMILY_IPV4;
    question.item.servers.index = tap->index;
    if (client_connect_to(&tap->run, WIRE_HELPER, &connection) != WIRE_CONNECTED)
        return TAP_GONE;

    const struct helper_message *end =
        client_send(&connection, &question) ? client_receive(&connection, &inbox) : NULL;

    wire_disconnect(&connection);
    if (!end || end->frame.code != HELPER_DONE)
        return end ? TAP_DENIED : TAP_GONE;
    tap->has_set_servers = servers->count > 0;
    return TAP_DONE;
}

/* A client that has disconnected may need the machine's own servers to find its peer again. */
static enum tap_status follow_with_servers(struct tap *tap)
{
    static const struct helper_servers none;

    if (tap->servers.count == 0 || tap->has_set_servers == (tap->session != NULL))
        return TAP_DONE;
    return set_servers(tap, tap->session ? &tap->servers : &none);
}

static enum tap_status set_media_status(struct tap *tap, const uint32_t *input)
{
    struct session *session = NULL;

    if ((input[0] != 0) == (tap->session != NULL))
        return TAP_DONE;

    const uint32_t error =
        input[0] ? session_start(tap->handle, RING_BYTES, tap->wake, tap->context, &session) : 0;

    if (error)
        return status_of(error);
    use_session(tap, session);
    tap->wake(tap->context);

    const enum tap_status status = offer_lease(tap);

    return status == TAP_DONE ? follow_with_servers(tap) : status;
}

static enum tap_status enter_ip_mode(struct tap *tap, uint32_t broadcast)
{
    struct tunnel_message message = tunnel_question(TUNNEL_END_ARP);

    os_lock_acquire(&tap->lock);
    tap->is_ip_mode = true;
    tap->broadcast = broadcast;
    os_lock_release(&tap->lock);
    return status_of(handle_ask(tap->handle, &message));
}

static enum tap_status config_point_to_point(struct tap *tap, const uint32_t *input)
{
    (void)input;
    return enter_ip_mode(tap, INADDR_BROADCAST);
}

/* A network of one or two addresses has no broadcast address. */
static enum tap_status config_tun(struct tap *tap, const uint32_t *input)
{
    const uint32_t network = input[1];
    const uint32_t hosts = ~input[2];

    if (network & hosts)
        return TAP_BAD_INPUT;
    return enter_ip_mode(tap, __builtin_popcount(hosts) > 1 ? network | hosts : INADDR_BROADCAST);
}

/* The lease is never renewed, and so it never ends. */
static enum tap_status config_dhcp_masq(struct tap *tap, const uint32_t *input)
{
    const uint32_t hosts = ~__builtin_bswap32(input[1]);
    struct helper_address lease = {.address = {.family = FAMILY_IPV4, .length = 32},
                                   .subnet_length = (uint8_t)__builtin_popcount(~hosts),
                                   .valid_seconds = HELPER_FOREVER,
                                   .preferred_seconds = HELPER_FOREVER};

    memcpy(lease.address.bytes, &input[0], sizeof input[0]);
    if (!is_unicast(&lease.address) || (hosts & (hosts + 1)) != 0)
        return TAP_BAD_INPUT;
    tap->lease = lease;
    return offer_lease(tap);
}

static enum tap_status priority_behavior(struct tap *tap, const uint32_t *input)
{
    (void)tap;
    return input[0] <= MAX_PRIORITY_BEHAVIOR ? TAP_DONE : TAP_BAD_INPUT;
}

/* Only setting the servers shows whether that can be done. If not, the client must learn so now. */
static enum tap_status config_dhcp_options(struct tap *tap, const struct tap_request *request)
{
    struct helper_servers servers = {0};

    if (tap->lease.address.length == 0 || request->input_size > MAX_OPTION_BYTES ||
        !dhcp_read_options(request->bytes, request->input_size, &servers))
        return TAP_BAD_INPUT;

    const enum tap_status status =
        servers.count > 0 || tap->has_set_servers ? set_servers(tap, &servers) : TAP_DONE;

    if (status == TAP_DONE)
        tap->servers = servers;
    return status;
}

static enum tap_status give(struct tap_request *request, const void *data, uint32_t size)
{
    if (request->output_size < size)
        return TAP_TOO_SMALL;
    memcpy(request->bytes, data, size);
    request->count = size;
    return TAP_DONE;
}

static enum tap_status set(struct tap *tap, uint32_t code, const struct tap_request *request)
{
    static const struct {
        uint32_t code;
        uint32_t fields;
        enum tap_status (*run)(struct tap *tap, const uint32_t *input);
    } setters[] = {
        {TAP_WIN_IOCTL_CONFIG_POINT_TO_POINT, 2, config_point_to_point},
        {TAP_WIN_IOCTL_SET_MEDIA_STATUS, 1, set_media_status},
        {TAP_WIN_IOCTL_CONFIG_DHCP_MASQ, 4, config_dhcp_masq},
        {TAP_WIN_IOCTL_CONFIG_TUN, 3, config_tun},
        {TAP_WIN_IOCTL_PRIORITY_BEHAVIOR, 1, priority_behavior},
    };

    if (code == TAP_WIN_IOCTL_CONFIG_DHCP_SET_OPT)
        return config_dhcp_options(tap, request);
    for (size_t i = 0; i < ARRAYSIZE(setters); i++) {
        if (setters[i].code == code)
            return request->input_size < setters[i].fields * sizeof(uint32_t)
                       ? TAP_BAD_INPUT
                       : setters[i].run(tap, (const void *)request->bytes);
    }
    return TAP_UNKNOWN_REQUEST;
}

enum tap_status tap_control(struct tap *tap, uint32_t code, struct tap_request *request)
{
    static const uint32_t version[] = {9, 27, false};
    static const uint32_t mtu = TUNNEL_TAP_MTU;

    if (tap->is_gone)
        return TAP_GONE;
    if (code == TAP_WIN_IOCTL_GET_MAC)
        return give(request, tap->mac, sizeof tap->mac);
    if (code == TAP_WIN_IOCTL_GET_VERSION)
        return give(request, version, sizeof version);
    if (code == TAP_WIN_IOCTL_GET_MTU)
        return give(request, &mtu, sizeof mtu);

    const enum tap_status status = set(tap, code, request);

    request->count = status == TAP_DONE;
    return status;
}

/* A frame is dropped if the TAP is not connected, or if the ring is full. */
enum tap_status tap_write(struct tap *tap, struct tap_request *request)
{
    const uint32_t header_size = tap->is_ip_mode ? ETHERNET_BYTES : 0;

    if (tap->is_gone)
        return TAP_GONE;
    if (request->input_size < (tap->is_ip_mode ? IPV4_HEADER_BYTES : ETHERNET_BYTES))
        return TAP_TOO_SMALL;
    if (request->input_size > RING_MAX_PACKET - header_size)
        return TAP_BAD_INPUT;

    uint8_t *frame =
        tap->session ? session_allocate(tap->session, header_size + request->input_size) : NULL;

    request->count = request->input_size;
    if (!frame)
        return TAP_DONE;
    if (tap->is_ip_mode) {
        memcpy(frame, tap->mac, TUNNEL_MAC_BYTES);
        memcpy(frame + TUNNEL_MAC_BYTES, tap->mac, TUNNEL_MAC_BYTES);
        memcpy(frame + ETHERNET_TYPE, request->bytes[0] >> 4 == 6 ? ipv6_type : ipv4_type, 2);
    }
    memcpy(frame + header_size, request->bytes, request->input_size);
    session_send(tap->session, frame);
    return TAP_DONE;
}

static bool is_for_ip_mode(const struct tap *tap, const uint8_t *frame, uint32_t size)
{
    uint32_t destination;

    if (size < ETHERNET_BYTES + IPV4_HEADER_BYTES)
        return false;
    memcpy(&destination, frame + ETHERNET_BYTES + IPV4_DESTINATION, sizeof destination);
    return memcmp(frame + ETHERNET_TYPE, ipv6_type, 2) == 0 ||
           (memcmp(frame + ETHERNET_TYPE, ipv4_type, 2) == 0 && destination != INADDR_BROADCAST &&
            destination != tap->broadcast);
}

enum tap_status tap_read(struct tap *tap, struct tap_request *request)
{
    enum tap_status status = tap->is_gone ? TAP_GONE : TAP_NO_PACKET;
    const uint8_t *frame;
    uint32_t size;

    os_lock_acquire(&tap->lock);
    while (status == TAP_NO_PACKET && tap->session &&
           (frame = session_receive(tap->session, &size)) != NULL) {
        const uint32_t header_size = tap->is_ip_mode ? ETHERNET_BYTES : 0;

        if (!tap->is_ip_mode || is_for_ip_mode(tap, frame, size))
            status = give(request, frame + header_size, size - header_size);
        session_release(tap->session, frame);
    }
    os_lock_release(&tap->lock);
    return status == TAP_TOO_SMALL ? TAP_OVERFLOW : status;
}
