/* The macros that rtmv2.h mends or adds. Built as C and as C++, for Windows and natively. */
#include <rtmv2.h>

#include <stdio.h>
#include <string.h>

static unsigned failures;

static void expect(int holds, const char *text, int line)
{
    if (!holds) {
        printf("macros.c:%d: %s\n", line, text);
        failures++;
    }
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static ULONG ipv4(ULONG value)
{
    const UCHAR bytes[] = {(UCHAR)(value >> 24), (UCHAR)(value >> 16), (UCHAR)(value >> 8),
                           (UCHAR)value};
    ULONG address;

    memcpy(&address, bytes, sizeof address);
    return address;
}

static IN6_ADDR ipv6_counting_bytes(void)
{
    IN6_ADDR address;

    for (UCHAR i = 0; i < 16; i++)
        address.s6_addr[i] = (UCHAR)(0x20 + i);
    return address;
}

static int same_ipv6(IN6_ADDR left, IN6_ADDR right)
{
    return memcmp(left.s6_addr, right.s6_addr, sizeof left) == 0;
}

static void broadcast_flags_have_their_intended_values(void)
{
    const unsigned flags[] = {RTM_ROUTE_FLAGS_SUBNET_BCAST, RTM_ROUTE_FLAGS_ANY_BCAST};
    const unsigned intended[] = {0xA000, 0xF400};

    EXPECT(memcmp(flags, intended, sizeof flags) == 0);
}

static void every_ipv4_length_converts_to_its_mask_and_back(void)
{
    for (int length = 0; length <= 32; length++) {
        ULONG mask = ipv4((ULONG)(0xFFFFFFFF00000000ULL >> length));
        int back;

        EXPECT(RTM_IPV4_MASK_FROM_LEN(length) == mask);
        RTM_IPV4_LEN_FROM_MASK(back, mask);
        EXPECT(back == length);
    }
}

static void every_ipv6_length_converts_to_its_mask_and_back(void)
{
    IN6_ADDR mask;

    memset(&mask, 0, sizeof mask);
    for (unsigned length = 0; length <= 128; length++) {
        USHORT back;

        if (length > 0)
            mask.s6_addr[(length - 1) / 8] |= (UCHAR)(0x80U >> ((length - 1) % 8));
        EXPECT(same_ipv6(RTM_IPV6_MASK_FROM_LEN(length), mask));
        RTM_IPV6_LEN_FROM_MASK(back, mask);
        EXPECT(back == length);
    }
}

static void a_mask_with_holes_is_as_long_as_its_last_bit(void)
{
    ULONG length;

    RTM_IPV4_LEN_FROM_MASK(length, ipv4(0xFF00F000));
    EXPECT(length == 20);
}

static void ipv4_prefixes_are_stored_and_read_at_any_legal_alignment(void)
{
    union {
        ULONG alignment;
        struct {
            USHORT shift;
            RTM_NET_ADDRESS net;
        } at;
    } storage;
    RTM_NET_ADDRESS *net = &storage.at.net;
    ULONG address;
    ULONG mask;
    int length;

    RTM_IPV4_MAKE_NET_ADDRESS(net, ipv4(0x0A010200), 24);
    EXPECT(net->AddressFamily == AF_INET && net->NumBits == 24);
    EXPECT(memcmp(net->AddrBits, "\x0A\x01\x02\x00", 4) == 0);
    RTM_IPV4_GET_ADDR_AND_MASK(address, mask, net);
    EXPECT(address == ipv4(0x0A010200) && mask == ipv4(0xFFFFFF00));

    RTM_IPV4_SET_ADDR_AND_MASK(net, ipv4(0xAC100000), ipv4(0xFFF00000));
    RTM_IPV4_GET_ADDR_AND_LEN(address, length, net);
    EXPECT(address == ipv4(0xAC100000) && length == 12);
}

static void ipv6_prefixes_are_stored_and_read(void)
{
    const IN6_ADDR original = ipv6_counting_bytes();
    RTM_NET_ADDRESS net;
    IN6_ADDR address;
    IN6_ADDR mask;
    DWORD length;

    RTM_IPV6_MAKE_NET_ADDRESS(&net, original, 48);
    EXPECT(net.AddressFamily == AF_INET6 && net.NumBits == 48);
    EXPECT(memcmp(net.AddrBits, original.s6_addr, sizeof original) == 0);
    RTM_IPV6_GET_ADDR_AND_MASK(address, mask, &net);
    EXPECT(same_ipv6(address, original) && same_ipv6(mask, RTM_IPV6_MASK_FROM_LEN(48)));

    RTM_IPV6_SET_ADDR_AND_MASK(&net, mask, RTM_IPV6_MASK_FROM_LEN(127));
    RTM_IPV6_GET_ADDR_AND_LEN(address, length, &net);
    EXPECT(same_ipv6(address, mask) && length == 127);
}

static void each_macro_is_one_statement(int branch)
{
    RTM_NET_ADDRESS net = {0, 7, {0}};
    ULONG address = 1;
    ULONG mask = 2;
    ULONG length = 3;

    if (branch == 1)
        RTM_IPV4_SET_ADDR_AND_LEN(&net, address, length);
    else if (branch == 2)
        RTM_IPV4_SET_ADDR_AND_MASK(&net, address, mask);
    else if (branch == 3)
        RTM_IPV4_GET_ADDR_AND_LEN(address, length, &net);
    else if (branch == 4)
        RTM_IPV4_GET_ADDR_AND_MASK(address, mask, &net);
    else if (branch == 5)
        RTM_IPV4_LEN_FROM_MASK(length, mask);
    else if (branch == 6)
        RTM_CHECK_NTH_BIT(mask, 1, length);
    else
        net.AddressFamily = 9;
    EXPECT(net.AddressFamily == 9 && net.NumBits == 7 && address == 1 && mask == 2 && length == 3);
}

static void arguments_are_evaluated_once(void)
{
    RTM_NET_ADDRESS nets[2];
    RTM_NET_ADDRESS *next = nets;
    int length = 8;
    ULONG mask = RTM_IPV4_MASK_FROM_LEN(length++);
    ULONG address;

    RTM_IPV4_SET_ADDR_AND_LEN(next++, mask, length++);
    EXPECT(next == nets + 1 && length == 10);
    RTM_IPV4_GET_ADDR_AND_LEN(address, length, --next);
    EXPECT(next == nets && address == ipv4(0xFF000000) && length == 9);
}

int main(void)
{
    broadcast_flags_have_their_intended_values();
    every_ipv4_length_converts_to_its_mask_and_back();
    every_ipv6_length_converts_to_its_mask_and_back();
    a_mask_with_holes_is_as_long_as_its_last_bit();
    ipv4_prefixes_are_stored_and_read_at_any_legal_alignment();
    ipv6_prefixes_are_stored_and_read();
    each_macro_is_one_statement(0);
    arguments_are_evaluated_once();
    return failures != 0;
}
