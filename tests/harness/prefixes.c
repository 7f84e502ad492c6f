#include "harness/prefixes.h"

#include <stdlib.h>

#include "harness/fixture.h"

static const UCHAR ipv6_stem[12] = {0x20, 0x01, 0x0d, 0xb8};

static size_t stem_size(USHORT prefix_family, unsigned length)
{
    return prefix_family == AF_INET6 && length > 0 ? sizeof ipv6_stem : 0;
}

RTM_NET_ADDRESS parse_prefix(const char *text)
{
    RTM_NET_ADDRESS prefix = {.AddressFamily = family};
    UCHAR fields[5];

    for (size_t i = 0; i < sizeof fields; i++) {
        char *end = NULL;
        fields[i] = (UCHAR)strtoul(text, &end, 10);
        EXPECT_EQ(*end, ".../"[i]);
        text = end + 1;
    }
    size_t stem = stem_size(family, fields[4]);
    memcpy(prefix.AddrBits, ipv6_stem, stem);
    memcpy(prefix.AddrBits + stem, fields, 4);
    prefix.NumBits = (USHORT)(8 * stem + fields[4]);
    return prefix;
}

void append_prefix(struct text *text, const RTM_NET_ADDRESS *prefix)
{
    size_t stem = stem_size(prefix->AddressFamily, prefix->NumBits);
    const UCHAR *bytes = prefix->AddrBits + stem;

    EXPECT_EQ(prefix->AddressFamily, family);
    EXPECT(memcmp(prefix->AddrBits, ipv6_stem, stem) == 0);
    append_word(text, "%d.%d.%d.%d/%d", bytes[0], bytes[1], bytes[2], bytes[3],
                prefix->NumBits - 8 * (int)stem);
}

struct text prefix_text(const RTM_NET_ADDRESS *prefix)
{
    struct text text = {""};

    append_prefix(&text, prefix);
    return text;
}

struct text numbered_prefix(unsigned number)
{
    struct text text = {""};

    append_word(&text, "100.%u.%u.0/24", number / 256, number % 256);
    return text;
}

unsigned number_of_prefix(const RTM_NET_ADDRESS *prefix)
{
    const UCHAR *bytes = prefix->AddrBits + stem_size(prefix->AddressFamily, prefix->NumBits);

    return 256U * bytes[1] + bytes[2];
}

USHORT address_bits(void)
{
    return family == AF_INET ? 32 : 128;
}

USHORT other_family(void)
{
    return family == AF_INET ? AF_INET6 : AF_INET;
}
