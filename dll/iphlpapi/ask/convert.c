#include "convert.h"

#include <assert.h>
#include <string.h>

#include "iphlpapi/base/luids.h"

static_assert(sizeof(MIB_IPFORWARD_ROW2) == 104 && sizeof(MIB_IPINTERFACE_ROW) == 168 &&
                  sizeof(MIB_UNICASTIPADDRESS_ROW) == 80 && sizeof(MIB_IPNET_ROW2) == 88,
              "programs in other languages have these sizes built in");

void route_to_row(const union helper_item *item, void *row)
{
    const struct helper_route *route = &item->route;
    MIB_IPFORWARD_ROW2 *to = memset(row, 0, sizeof *to);

    to->InterfaceLuid = luid_of(route->nexthop.interface_index);
    to->InterfaceIndex = route->nexthop.interface_index;
    to->DestinationPrefix.Prefix = address_to_socket(&route->prefix, 0);
    to->DestinationPrefix.PrefixLength = route->prefix.length;
    if (nexthop_has_gateway(&route->nexthop))
        to->NextHop = address_to_socket(&route->nexthop.gateway, to->InterfaceIndex);
    else
        to->NextHop.si_family = to->DestinationPrefix.Prefix.si_family;
    to->SitePrefixLength = route->site_prefix_length;
    to->ValidLifetime = route->valid_seconds;
    to->PreferredLifetime = route->preferred_seconds;
    to->Metric = route->metric;
    to->Protocol = (NL_ROUTE_PROTOCOL)route->protocol;
    to->AutoconfigureAddress = (route->flags & HELPER_AUTOCONFIGURE_ADDRESS) != 0;
    to->Publish = (route->flags & HELPER_PUBLISH) != 0;
    to->Immortal = (route->flags & HELPER_IMMORTAL) != 0;
    to->Age = route->age_seconds;
    to->Origin = route->flags & HELPER_IMPLIED ? NlroWellKnown : NlroManual;
}

static NL_DAD_STATE state_of(const struct helper_address *address)
{
    if (address->flags & HELPER_DUPLICATE)
        return IpDadStateDuplicate;
    if (address->tentative)
        return IpDadStateTentative;
    return address->flags & HELPER_DEPRECATED ? IpDadStateDeprecated : IpDadStatePreferred;
}

void address_to_row(const union helper_item *item, void *row)
{
    const struct helper_address *address = &item->address;
    MIB_UNICASTIPADDRESS_ROW *to = memset(row, 0, sizeof *to);

    to->Address = address_to_socket(&address->address, address->interface_index);
    to->InterfaceLuid = luid_of(address->interface_index);
    to->InterfaceIndex = address->interface_index;
    to->PrefixOrigin = (NL_PREFIX_ORIGIN)address->prefix_origin;
    to->SuffixOrigin = (NL_SUFFIX_ORIGIN)address->suffix_origin;
    to->ValidLifetime = address->valid_seconds;
    to->PreferredLifetime = address->preferred_seconds;
    to->OnLinkPrefixLength = address->subnet_length;
    to->SkipAsSource = (address->flags & HELPER_SKIP_AS_SOURCE) != 0;
    to->DadState = state_of(address);
    to->ScopeId.Value = is_link_local(&address->address) ? address->interface_index : 0;
}

/*
 * The settings that have no effect. The run stores them for us, one after the other, as the bits
 * in which they differ from the defaults. So zeros stand for the defaults.
 */
struct setting {
    uint8_t offset;
    uint8_t size;
};

#define SETTING(field)                                                                   \
    {                                                                                    \
        offsetof(MIB_IPINTERFACE_ROW, field), RTL_FIELD_SIZE(MIB_IPINTERFACE_ROW, field) \
    }

static const struct setting settings[] = {
    SETTING(AdvertisingEnabled),
    SETTING(WeakHostSend),
    SETTING(WeakHostReceive),
    SETTING(UseNeighborUnreachabilityDetection),
    SETTING(ManagedAddressConfigurationSupported),
    SETTING(OtherStatefulConfigurationSupported),
    SETTING(AdvertiseDefaultRoute),
    SETTING(RouterDiscoveryBehavior),
    SETTING(DadTransmits),
    SETTING(BaseReachableTime),
    SETTING(RetransmitTime),
    SETTING(PathMtuDiscoveryTimeout),
    SETTING(LinkLocalAddressBehavior),
    SETTING(LinkLocalAddressTimeout),
    SETTING(ZoneIndices),
    SETTING(SitePrefixLength),
};

/* The times are the defaults of RFC 4861, and of Linux. */
static void set_defaults(MIB_IPINTERFACE_ROW *row, const struct helper_interface *interface)
{
    const bool is_ipv6 = interface->family == FAMILY_IPV6;

    memset(row, 0, sizeof *row);
    row->Family = family_to_socket(interface->family);
    row->InterfaceIndex = interface->index;
    row->MinRouterAdvertisementInterval = 200;
    row->MaxRouterAdvertisementInterval = 600;
    row->UseNeighborUnreachabilityDetection = TRUE;
    row->RouterDiscoveryBehavior = is_ipv6 ? RouterDiscoveryEnabled : RouterDiscoveryDisabled;
    row->DadTransmits = is_ipv6;
    row->BaseReachableTime = 30000;
    row->ReachableTime = 30000;
    row->RetransmitTime = 1000;
    row->PathMtuDiscoveryTimeout = 600000;
    row->LinkLocalAddressBehavior = is_ipv6 ? LinkLocalAlwaysOn : LinkLocalAlwaysOff;
    for (size_t level = 0; level < ARRAYSIZE(row->ZoneIndices); level++)
        row->ZoneIndices[level] = level <= ScopeLevelSubnet ? interface->index : 1;
    row->SitePrefixLength = is_ipv6 ? 64 : 0;
    row->SupportsNeighborDiscovery = TRUE;
    row->SupportsRouterDiscovery = is_ipv6;
}

void interface_to_row(const union helper_item *item, void *row)
{
    const struct helper_interface *interface = &item->interface;
    const uint8_t *stored = interface->stored;
    MIB_IPINTERFACE_ROW *to = row;

    set_defaults(to, interface);
    for (size_t i = 0; i < ARRAYSIZE(settings); i++) {
        for (size_t at = 0; at < settings[i].size; at++)
            ((uint8_t *)to)[settings[i].offset + at] ^= *stored++;
    }
    to->InterfaceLuid = luid_of(interface->index);
    to->ForwardingEnabled = interface->forwarding != 0;
    to->UseAutomaticMetric = interface->automatic_metric != 0;
    to->Metric = interface->metric;
    to->NlMtu = interface->mtu;
    to->DisableDefaultRoutes = interface->ignores_default_routes != 0;
    to->Connected = interface->connected != 0;
}

void interface_take_row(struct helper_interface *interface, const MIB_IPINTERFACE_ROW *row)
{
    MIB_IPINTERFACE_ROW defaults;
    uint8_t *stored = interface->stored;

    set_defaults(&defaults, interface);
    for (size_t i = 0; i < ARRAYSIZE(settings); stored += settings[i++].size) {
        const size_t offset = settings[i].offset;
        const bool is_unchanged =
            (offset == offsetof(MIB_IPINTERFACE_ROW, RouterDiscoveryBehavior) &&
             row->RouterDiscoveryBehavior == RouterDiscoveryUnchanged) ||
            (offset == offsetof(MIB_IPINTERFACE_ROW, LinkLocalAddressBehavior) &&
             row->LinkLocalAddressBehavior == LinkLocalUnchanged);

        for (size_t at = 0; at < settings[i].size && !is_unchanged; at++)
            stored[at] = ((const uint8_t *)row)[offset + at] ^ ((uint8_t *)&defaults)[offset + at];
    }
    interface->connected = false;
    interface->forwarding = row->ForwardingEnabled != FALSE;
    interface->ignores_default_routes = row->DisableDefaultRoutes != FALSE;
    interface->automatic_metric = row->UseAutomaticMetric != FALSE;
    if (interface->automatic_metric)
        interface->metric = 0;
    else if (row->Metric != HELPER_UNSPECIFIED)
        interface->metric = row->Metric;
    interface->mtu = row->NlMtu == HELPER_UNSPECIFIED ? 0 : row->NlMtu;
}
