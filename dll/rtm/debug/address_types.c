/* Arguments that are addresses. */
#include <string.h>

#include "rtm/debug/types.h"

enum {
    /* Where an IPv4-mapped IPv6 address has its marker, and its IPv4 address. */
    MAPPED_MARKER = 10,
    MAPPED_ADDRESS = 12,
};

static uint32_t size_of(const RTM_NET_ADDRESS *address)
{
    return debug_address_size(address->AddressFamily);
}

/* An IPv4 address may end after its four bytes. */
bool debug_peek_address(RTM_NET_ADDRESS *address, uintptr_t pointer)
{
    *address = (RTM_NET_ADDRESS){0};
    return os_peek(address, pointer, sizeof *address) ||
           os_peek(address, pointer, offsetof(RTM_NET_ADDRESS, AddrBits) + IPV4_BYTES);
}

struct debug_word debug_family(uint32_t family)
{
    static const struct debug_name names[] = {
        {AF_INET, "AF_INET"}, {AF_INET6, "AF_INET6"}, {0, NULL}};

    return debug_choice(family, names);
}

struct debug_word debug_net_address(const RTM_NET_ADDRESS *address)
{
    if (size_of(address) == 0)
        return debug_word("{family %u}/%u", address->AddressFamily, address->NumBits);
    return debug_prefix(address->AddrBits, size_of(address), address->NumBits);
}

static bool is_zero(const uint8_t *bytes, uint32_t size)
{
    static const uint8_t zeros[IPV6_BYTES];

    return memcmp(bytes, zeros, size) == 0;
}

static bool has_host_bits(const uint8_t *bytes, uint32_t size, uint32_t length)
{
    struct prefix masked;

    prefix_make(&masked, bytes, size, length);
    return memcmp(masked.bytes, bytes, size) != 0;
}

static void doubt_host_bits(struct debug_call *call, const char *name,
                            const RTM_NET_ADDRESS *address)
{
    const uint8_t *bytes = address->AddrBits;
    const uint8_t reversed[IPV4_BYTES] = {bytes[3], bytes[2], bytes[1], bytes[0]};
    const uint32_t size = size_of(address);
    const bool looks_reversed =
        size == IPV4_BYTES && bytes[0] == 0 && !has_host_bits(reversed, size, address->NumBits);
    struct prefix masked;

    prefix_make(&masked, bytes, size, address->NumBits);
    debug_finding(call, STATUS_OK, "%s %s has host bits set, and is taken as %s%s", name,
                  debug_net_address(address).chars,
                  debug_prefix(masked.bytes, size, masked.length).chars,
                  looks_reversed ? ": is it in host byte order?" : "");
}

/* Rubbish after a default route's or an on-link hop's four zeros is seldom so tidy. */
static bool is_in_last_bytes(const RTM_NET_ADDRESS *address)
{
    const uint8_t *bytes = address->AddrBits;

    return address->AddressFamily == AF_INET && address->NumBits > 0 &&
           is_zero(bytes, MAPPED_MARKER) && bytes[MAPPED_ADDRESS] != 0;
}

static void doubt_address(struct debug_call *call, const char *name, const RTM_NET_ADDRESS *address,
                          enum address_use use)
{
    /* A longest match is rightly asked of a host's address, with any length but 0. */
    const bool wants_prefix =
        use == ADDRESS_OF_DEST || (use == ADDRESS_TO_MATCH && address->NumBits == 0);

    if (is_in_last_bytes(address))
        debug_finding(call, STATUS_OK,
                      "%s has %s in bytes 12 to 15 of AddrBits, but an IPv4 address belongs in "
                      "bytes 0 to 3: it is taken as %s",
                      name, debug_address(address->AddrBits + MAPPED_ADDRESS, IPV4_BYTES).chars,
                      debug_net_address(address).chars);
    else if (wants_prefix && has_host_bits(address->AddrBits, size_of(address), address->NumBits))
        doubt_host_bits(call, name, address);
}

void debug_check_address(struct debug_call *call, const char *name, uintptr_t pointer,
                         enum address_use use)
{
    const struct table_name *table = &call->table->name;
    RTM_NET_ADDRESS address;

    if (!pointer)
        debug_finding(call, STATUS_NULL_POINTER, "%s is NULL", name);
    if (!debug_peek_address(&address, pointer))
        return;
    if (size_of(&address) == 0)
        debug_finding(call, STATUS_BAD_FAMILY,
                      "%s has AddressFamily %u, which is neither AF_INET (%d) nor AF_INET6 (%d)",
                      name, address.AddressFamily, AF_INET, AF_INET6);
    else if (use != ADDRESS_OF_HOP && address.AddressFamily != table->family)
        debug_finding(call, STATUS_BAD_FAMILY, "%s %s is %s, but the caller registered with %s",
                      name, debug_net_address(&address).chars,
                      debug_family(address.AddressFamily).chars, debug_table(table).chars);
    else if (address.NumBits > size_of(&address) * 8)
        debug_finding(call, STATUS_BAD_LENGTH, "%s has NumBits %u, but its address has only %u",
                      name, address.NumBits, size_of(&address) * 8);
    else
        doubt_address(call, name, &address, use);
}

static void check_address(const struct debug_argument *argument)
{
    debug_check_address(argument->call, argument->name, argument->value, argument->type->detail);
}

static void show_address(struct debug_text *line, const struct debug_argument *argument)
{
    RTM_NET_ADDRESS address;

    if (debug_peek_address(&address, argument->value))
        debug_add(line, "%s", debug_net_address(&address).chars);
    else
        debug_show_pointer(line, argument);
}

static void show_ipv6(struct debug_text *line, const struct debug_argument *argument)
{
    uint8_t bytes[IPV6_BYTES];

    if (os_peek(bytes, argument->value, sizeof bytes))
        debug_add(line, "%s", debug_address(bytes, sizeof bytes).chars);
}

const struct debug_type arg_prefix = {
    .show = show_address, .examine = check_address, .detail = ADDRESS_OF_DEST};
const struct debug_type arg_address_to_match = {
    .show = show_address, .examine = check_address, .detail = ADDRESS_TO_MATCH};
const struct debug_type arg_unchecked_address = {.show = show_address};
const struct debug_type arg_required_address = {.show = show_address, .required = true};
const struct debug_type arg_address_out = {.show = debug_show_pointer, .show_output = show_address};
const struct debug_type arg_required_address_out = {
    .show = debug_show_pointer, .show_output = show_address, .required = true};
const struct debug_type arg_ipv6 = {.show = show_ipv6};
const struct debug_type arg_ipv6_out = {
    .show = debug_show_pointer, .show_output = show_ipv6, .required = true};
