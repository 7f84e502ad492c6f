/* How addresses are read and written, at every length, and the IPv6 converters. */
#include "harness/suite.h"

static RTM_NET_ADDRESS all_ones(USHORT length)
{
    RTM_NET_ADDRESS address = {.AddressFamily = family, .NumBits = length};

    memset(address.AddrBits, 0xff, sizeof address.AddrBits);
    return address;
}

static void expect_masked_ones(const RTM_NET_ADDRESS *address, USHORT length)
{
    EXPECT_EQ(address->AddressFamily, family);
    EXPECT_EQ(address->NumBits, length);
    for (unsigned bit = 0; bit < 8 * sizeof address->AddrBits; bit++)
        EXPECT_EQ(address->AddrBits[bit / 8] >> (7 - bit % 8) & 1, bit < length);
}

static DWORD add_at(RTM_NET_ADDRESS *address)
{
    return RtmAddRouteToDest(self, NULL, address, &(RTM_ROUTE_INFO){.BelongsToViews = UCAST},
                             INFINITE, NULL, 0, NULL, NULL);
}

INFERRED(every_length_is_masked_zero_filled_and_chained_to_the_shorter_ones)
{
    RTM_NET_ADDRESS address;
    RTM_DEST_INFO record;

    for (USHORT length = 0; length <= address_bits(); length++) {
        address = all_ones(length);
        OK(add_at(&address));
    }
    POISON(record);
    address = all_ones(address_bits());
    OK(RtmGetMostSpecificDestination(self, &address, RTM_BEST_PROTOCOL, UCAST, &record));
    for (USHORT length = address_bits(); length > 0; length--) {
        RTM_DEST_HANDLE dest = record.DestHandle;

        expect_masked_ones(&record.DestAddress, length);
        address = all_ones(length);
        OK(RtmGetExactMatchDestination(self, &address, RTM_BEST_PROTOCOL, UCAST, &record));
        EXPECT_SAME(record.DestHandle, dest);
        POISON(address);
        OK(RtmGetRouteInfo(self, view_in(&record, 0).route, NULL, &address));
        expect_masked_ones(&address, length);
        POISON(record);
        OK(RtmGetLessSpecificDestination(self, dest, RTM_BEST_PROTOCOL, UCAST, &record));
    }
    expect_masked_ones(&record.DestAddress, 0);
}

INFERRED(host_bits_do_not_steer_a_search_or_a_range)
{
    ADD(HERE);
    ADD("10.9.0.0/16");
    EXPECT_TEXT(longest_match("10.9.9.9/8", UCAST), HERE);
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_RANGE, "10.200.0.1/8"), HERE " 10.9.0.0/16");
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_NEXT, "10.200.0.1/8"), HERE " 10.9.0.0/16");
}

INFERRED(a_destination_of_another_family_or_too_many_bits_is_refused_everywhere)
{
    RTM_NET_ADDRESS bad[] = {all_ones(address_bits() + 1),
                             all_ones(0x100 + 8),
                             {.AddressFamily = other_family()},
                             {.AddressFamily = 0}};
    union route_buffer route = {0};
    RTM_DEST_INFO record;
    RTM_ENUM_HANDLE cursor;

    for (RTM_NET_ADDRESS *address = bad; address < bad + COUNT_OF(bad); address++) {
        const DWORD results[] = {
            add_at(address),
            RtmGetExactMatchDestination(self, address, RTM_BEST_PROTOCOL, UCAST, &record),
            RtmGetMostSpecificDestination(self, address, RTM_BEST_PROTOCOL, UCAST, &record),
            RtmGetExactMatchRoute(self, address, RTM_MATCH_NONE, &route.info, 0, UCAST, NULL),
            RtmCreateDestEnum(self, UCAST, RTM_ENUM_RANGE, address, RTM_BEST_PROTOCOL, &cursor),
            RtmCreateRouteEnum(self, NULL, UCAST, RTM_ENUM_NEXT, address, RTM_MATCH_NONE, NULL, 0,
                               &cursor),
        };
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            note_case("address %d, call %d", (int)(address - bad), (int)i);
            EXPECT_EQ(results[i], ERROR_INVALID_PARAMETER);
        }
    }
}

static IN6_ADDR counting_address(void)
{
    IN6_ADDR address = {0};

    for (size_t i = 0; i < sizeof address; i++)
        address.s6_addr[i] = (UCHAR)(0xf0 + i);
    return address;
}

INFERRED_IPV6(the_converters_copy_all_16_bytes_unmasked_without_a_registration)
{
    const IN6_ADDR original = counting_address();

    OK(leave(self));
    OK(leave(peer));
    for (DWORD length = 0; length <= 128; length += 64) {
        RTM_NET_ADDRESS net[2];
        IN6_ADDR back[2];
        DWORD back_length = 1;

        POISON(net);
        POISON(back);
        OK(RtmConvertIpv6AddressAndLengthToNetAddress(net, original, length, 16 + length));
        EXPECT(net[0].AddressFamily == AF_INET6 && net[0].NumBits == length && UNTOUCHED(net[1]));
        EXPECT(memcmp(net[0].AddrBits, original.s6_addr, 16) == 0);
        net[0].AddressFamily = AF_INET;
        OK(RtmConvertNetAddressToIpv6AddressAndLength(net, back, &back_length, 16 + length));
        EXPECT(memcmp(back[0].s6_addr, original.s6_addr, 16) == 0 && UNTOUCHED(back[1]));
        EXPECT_EQ(back_length, length);
    }
}

INFERRED_IPV6(the_converters_refuse_a_small_size_or_a_length_over_128)
{
    RTM_NET_ADDRESS net;
    IN6_ADDR address;
    DWORD length;

    POISON(net);
    POISON(address);
    POISON(length);
    FAILS(RtmConvertIpv6AddressAndLengthToNetAddress(&net, counting_address(), 129, 16),
          ERROR_INVALID_PARAMETER);
    FAILS(RtmConvertIpv6AddressAndLengthToNetAddress(&net, counting_address(), 64, 15),
          ERROR_INVALID_PARAMETER);
    FAILS(RtmConvertNetAddressToIpv6AddressAndLength(NET(HERE), &address, &length, 15),
          ERROR_INVALID_PARAMETER);
    EXPECT(UNTOUCHED(net) && UNTOUCHED(address) && UNTOUCHED(length));
}
