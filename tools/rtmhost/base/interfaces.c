/* Reads the interfaces and their addresses from IP Helper. */
#include "rtmhost/base/interfaces.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "lib/router/links.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

/* How many bytes at the start of `text` cannot stand in a word. */
static size_t awkward_size(const char *text)
{
    const size_t size = *text == '\\' ? 1 : delimiter_size(text, DIALECT_PLAIN);

    return size > 0 ? size : control_character_size(text);
}

struct interface_word interface_name_to_word(const struct interface_name *name)
{
    struct interface_word word = {{0}};
    size_t awkward = 0;

    for (const char *at = name->text; *at != '\0'; at++) {
        awkward = awkward > 1 ? awkward - 1 : awkward_size(at);
        if (awkward > 0)
            text_append(word.text, sizeof word.text, "\\x%02x", (uint8_t)*at);
        else
            text_append(word.text, sizeof word.text, "%c", *at);
    }
    return word;
}

bool interface_name_parse(const char *word, struct interface_name *name, struct problem *problem)
{
    size_t length = 0;

    *name = (struct interface_name){{0}};
    for (const char *at = word; *at != '\0'; at++) {
        uint8_t byte = 0;
        const bool is_escape = strncmp(at, "\\x", 2) == 0 && parse_hex_byte(&at[2], &byte) && byte;

        if (length == sizeof name->text - 1)
            return fail(problem, "'%.60s...' is too long for an interface's name", word);
        name->text[length++] = (char)(is_escape ? byte : (uint8_t)*at);
        at += is_escape ? strlen("xNN") : 0;
    }
    return true;
}

struct interface_name interface_name_of(const wchar_t *text)
{
    struct interface_name name = {{0}};
    utf16_to_utf8(text, wcslen(text), name.text, sizeof name.text - 1);
    return name;
}

bool interface_is_named(const struct interface *interface, const struct interface_name *name)
{
    char index[sizeof "4294967295"];
    struct interface_name as_read;
    struct problem none;

    (void)snprintf(index, sizeof index, "%" PRIu32, interface->index);
    /* A file may spell a name with \x in it unescaped, which was then read as an escape. */
    interface_name_parse(interface->name.text, &as_read, &none);
    return strcmp(name->text, interface->name.text) == 0 || strcmp(name->text, as_read.text) == 0 ||
           strcmp(name->text, index) == 0 || _stricmp(name->text, interface->guid) == 0;
}

bool interface_is_up(const struct interface *interface)
{
    return interface->enabled && interface->has_media;
}

const struct interface *interfaces_find(const struct interfaces *interfaces, uint32_t index)
{
    for (size_t i = 0; i < interfaces->count; i++) {
        if (interfaces->at[i].index == index)
            return &interfaces->at[i];
    }
    return NULL;
}

const struct interface *interfaces_find_named(const struct interfaces *interfaces,
                                              const struct interface_name *name)
{
    for (size_t i = 0; i < interfaces->count; i++) {
        if (interface_is_named(&interfaces->at[i], name))
            return &interfaces->at[i];
    }
    return NULL;
}

static bool addresses_equal(const struct addresses *a, const struct addresses *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->at, b->at, a->count * sizeof *a->at) == 0);
}

static bool interface_equal(const struct interface *a, const struct interface *b)
{
    return a->enabled == b->enabled && a->has_media == b->has_media && a->far_end == b->far_end &&
           a->mtu == b->mtu && strcmp(a->name.text, b->name.text) == 0 &&
           addresses_equal(&a->addresses[FAMILY_IPV4], &b->addresses[FAMILY_IPV4]) &&
           addresses_equal(&a->addresses[FAMILY_IPV6], &b->addresses[FAMILY_IPV6]);
}

/* Wine's own IP Helper calls an IPv6 address preferred even during duplicate detection. */
static bool cannot_be_bound(SOCKADDR_IN6 address, uint32_t index)
{
    const SOCKET probe = socket(AF_INET6, SOCK_DGRAM, 0);

    if (probe == INVALID_SOCKET)
        return false;
    address.sin6_port = 0;
    address.sin6_scope_id = index;

    const bool refused = bind(probe, (const SOCKADDR *)&address, sizeof address) != 0 &&
                         WSAGetLastError() == WSAEADDRNOTAVAIL;
    closesocket(probe);
    return refused;
}

static bool has_address(const struct interface *interface, const struct prefix *address)
{
    for (size_t i = 0; interface && i < interface->addresses[address->family].count; i++) {
        if (prefix_equal(&interface->addresses[address->family].at[i], address))
            return true;
    }
    return false;
}

static void add_address(struct interface *interface, const struct interface *before,
                        const MIB_UNICASTIPADDRESS_ROW *row)
{
    struct prefix address = ipv4_address(row->Address.Ipv4.sin_addr.s_addr);

    if (row->Address.si_family == AF_INET6)
        address = address_from_bytes(FAMILY_IPV6, &row->Address.Ipv6.sin6_addr);
    if (row->OnLinkPrefixLength < address.length)
        address.length = row->OnLinkPrefixLength;
    if (row->DadState == IpDadStateTentative || row->DadState == IpDadStateDuplicate)
        return;
    if (address.family == FAMILY_IPV4 || has_address(before, &address) || !ip_helper_is_wines() ||
        !cannot_be_bound(row->Address.Ipv6, interface->index))
        *ARRAY_ADD(&interface->addresses[address.family]) = address;
}

/* Whether the kernel sends to `peer` from a /32 address of the link. Connecting sends nothing. */
static bool is_peer(const struct interface *interface, uint32_t peer)
{
    const SOCKET probe = socket(AF_INET, SOCK_DGRAM, 0);
    SOCKADDR_IN address = {.sin_family = AF_INET, .sin_port = 1, .sin_addr.s_addr = peer};
    int size = sizeof address;

    if (probe == INVALID_SOCKET)
        return true; /* the route alone must do */

    const bool connected = connect(probe, (const SOCKADDR *)&address, size) == 0 &&
                           getsockname(probe, (SOCKADDR *)&address, &size) == 0;
    const struct prefix source = ipv4_address(address.sin_addr.s_addr);
    closesocket(probe);
    return connected && has_address(interface, &source);
}

/* IP Helper shows the far end only as the host route that Linux makes for it, with metric 0. */
static uint32_t find_far_end(const struct interface *interface)
{
    MIB_IPFORWARD_TABLE2 *table = NULL;
    uint32_t far_end = 0;

    if (GetIpForwardTable2(AF_INET, &table) != NO_ERROR)
        return 0;
    for (size_t i = 0; i < table->NumEntries && far_end == 0; i++) {
        const MIB_IPFORWARD_ROW2 *row = table->Table + i;
        const uint32_t dest = row->DestinationPrefix.Prefix.Ipv4.sin_addr.s_addr;

        if (row->InterfaceIndex == interface->index && row->DestinationPrefix.PrefixLength == 32 &&
            row->Metric == 0 && row->NextHop.Ipv4.sin_addr.s_addr == 0 && is_peer(interface, dest))
            far_end = dest;
    }
    FreeMibTable(table);
    return far_end;
}

/* The kernel's table may be huge, so it is read only when the addresses change or the peer goes. */
static void set_far_end(struct interface *interface, const struct interface *before)
{
    const struct addresses *ipv4 = &interface->addresses[FAMILY_IPV4];
    bool has_host_address = false;

    for (size_t i = 0; i < ipv4->count; i++)
        has_host_address |= ipv4->at[i].length == 32;
    if (!has_host_address || interface->type == IF_TYPE_SOFTWARE_LOOPBACK)
        return;
    if (before && addresses_equal(ipv4, &before->addresses[FAMILY_IPV4]) &&
        (before->far_end == 0 || is_peer(interface, before->far_end)))
        interface->far_end = before->far_end;
    else
        interface->far_end = find_far_end(interface);
}

static struct interface from_row(const MIB_IF_ROW2 *row)
{
    struct interface interface = {
        .index = row->InterfaceIndex,
        .name = interface_name_of(row->Alias),
        .type = row->Type,
        .access_type =
            (uint16_t)(row->Type == IF_TYPE_PPP ? NET_IF_ACCESS_POINT_TO_POINT : row->AccessType),
        .connection_type = (uint16_t)row->ConnectionType,
        .mtu = row->Mtu,
        .speed = row->TransmitLinkSpeed,
        .enabled = row->AdminStatus == NET_IF_ADMIN_STATUS_UP,
    };

    /* A disabled link cannot report its carrier, and must not seem to have lost it. */
    interface.has_media =
        !interface.enabled || row->MediaConnectState != MediaConnectStateDisconnected;
    guid_to_text(&row->InterfaceGuid, interface.guid);
    return interface;
}

DWORD interfaces_read(const struct interfaces *previous, struct interfaces *interfaces)
{
    MIB_IF_TABLE2 *links = NULL;
    MIB_UNICASTIPADDRESS_TABLE *addresses = NULL;
    const DWORD status = links_list_all(&links, &addresses);

    if (status != NO_ERROR)
        return status;
    for (size_t i = 0; i < links->NumEntries; i++) {
        const MIB_IF_ROW2 *link = links->Table + i;
        const struct interface *before = interfaces_find(previous, link->InterfaceIndex);
        struct interface interface = from_row(link);

        for (size_t j = 0; interface_is_up(&interface) && j < addresses->NumEntries; j++) {
            if ((addresses->Table + j)->InterfaceIndex == link->InterfaceIndex)
                add_address(&interface, before, addresses->Table + j);
        }
        set_far_end(&interface, before);
        *ARRAY_ADD(interfaces) = interface;
    }
    FreeMibTable(links);
    FreeMibTable(addresses);
    return NO_ERROR;
}

void interfaces_free(struct interfaces *interfaces)
{
    for (size_t i = 0; i < interfaces->count; i++) {
        for (size_t family = 0; family < FAMILY_COUNT; family++)
            ARRAY_CLEAR(&interfaces->at[i].addresses[family]);
    }
    ARRAY_CLEAR(interfaces);
    free(interfaces);
}

static void log_interface(const struct interface *interface)
{
    const char *status = interface->enabled ? "up" : "down";
    char list[MAX_LINE] = "";

    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        const struct addresses *addresses = &interface->addresses[family];

        /* A list that is too long ends after a whole address. */
        for (size_t i = 0; i < addresses->count && strlen(list) < MAX_LINE - 2 * PREFIX_TEXT_SIZE;
             i++)
            text_append(list, sizeof list, ", %s", prefix_to_text(&addresses->at[i]).text);
    }
    log_info("interface %s (%" PRIu32 "): %s%s", interface->name.text, interface->index,
             interface->has_media ? status : "no carrier", list);
}

bool interfaces_log_changes(const struct interfaces *before, const struct interfaces *after)
{
    bool changed = false;

    for (size_t i = 0; i < before->count; i++) {
        if (!interfaces_find(after, before->at[i].index)) {
            log_info("interface %s (%" PRIu32 "): gone", before->at[i].name.text,
                     before->at[i].index);
            changed = true;
        }
    }
    for (size_t i = 0; i < after->count; i++) {
        const struct interface *old = interfaces_find(before, after->at[i].index);

        if (old && strcmp(old->name.text, after->at[i].name.text) != 0)
            log_info("interface %s (%" PRIu32 "): renamed to %s", old->name.text, old->index,
                     after->at[i].name.text);
        if (old && old->mtu != after->at[i].mtu)
            log_info("interface %s (%" PRIu32 "): MTU %" PRIu32, after->at[i].name.text, old->index,
                     after->at[i].mtu);
        if (!old || !interface_equal(old, &after->at[i])) {
            log_interface(&after->at[i]);
            changed = true;
        }
    }
    return changed;
}
