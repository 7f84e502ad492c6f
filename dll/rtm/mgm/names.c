#include "rtm/mgm/names.h"

struct debug_word iface_in_words(struct iface_name name)
{
    if (!name.next_hop)
        return debug_word("interface %u", name.index);
    return debug_word("interface %u with next hop %s", name.index, debug_ipv4(name.next_hop).chars);
}

static struct debug_word address_in_words(uint32_t address)
{
    return address ? debug_ipv4(address) : debug_word("*");
}

struct debug_word flow_in_words(struct flow flow)
{
    return debug_word("(%s, %s)", address_in_words(flow.source).chars,
                      address_in_words(flow.group).chars);
}
