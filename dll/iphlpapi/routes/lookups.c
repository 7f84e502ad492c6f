/* The calls that find the best route or interface, for both families. */
#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"
#include "lib/wire/table.h"

enum {
    MULTICAST_BYTE = 0xFF,
};

/* The reach of an IPv6 address, as in RFC 4007. */
static SCOPE_LEVEL scope_of(const struct prefix *address)
{
    static const struct prefix site_local = {FAMILY_IPV6, 10, {0xFE, 0xC0}};

    if (address->bytes[0] == MULTICAST_BYTE)
        return (SCOPE_LEVEL)(address->bytes[1] & 0xF);
    if (is_link_local(address))
        return ScopeLevelLink;
    return prefix_covers(&site_local, address) ? ScopeLevelSite : ScopeLevelGlobal;
}

/* The interface that the address names by its scope id, or 0. */
static uint32_t zone_of(const SOCKADDR_INET *address)
{
    const struct prefix plain = address_from_socket(address);

    return plain.family == FAMILY_IPV6 && scope_of(&plain) <= ScopeLevelLink
               ? address->Ipv6.sin6_scope_id
               : 0;
}

static bool has_needless_scope(const SOCKADDR_INET *address)
{
    const struct prefix plain = address_from_socket(address);

    return plain.family == FAMILY_IPV6 && address->Ipv6.sin6_scope_id != 0 &&
           scope_of(&plain) >= ScopeLevelGlobal && !prefix_is_zero(&plain);
}

static DWORD ask_for_best(const char *call, const struct helper_lookup *lookup,
                          union helper_item *found)
{
    struct helper_message question = helper_question(HELPER_FIND_BEST, HELPER_LOOKUP);

    question.item.lookup = *lookup;
    return ask_for_item(call, &question, HELPER_BEST, found);
}

/* The interface to which the lookup is confined, if that exists. 0 if it is not confined. */
static DWORD find_confinement(const char *call, struct helper_lookup lookup, uint32_t *index)
{
    struct helper_message question = helper_question(HELPER_GET_INTERFACE, HELPER_INTERFACE);
    union helper_item found;

    *index = lookup.interface_index;
    if (lookup.source.length > 0) {
        lookup.destination = lookup.source;

        const DWORD error = ask_for_best(call, &lookup, &found);

        if (error == NO_ERROR)
            *index = found.best.route.nexthop.interface_index;
        return error;
    }
    question.item.interface.index = *index;
    return *index == 0 ? NO_ERROR : ask_for_item(call, &question, HELPER_INTERFACE, &found);
}

/* A loopback destination, or one with a zone, can be on just one interface. */
static DWORD find_within(const char *call, struct helper_lookup lookup, uint32_t zone,
                         union helper_item *found)
{
    const uint32_t only = is_loopback(&lookup.destination) ? LOOPBACK_INDEX : zone;

    if (only != 0 && only != lookup.interface_index) {
        uint32_t index;
        const DWORD error = find_confinement(call, lookup, &index);

        if (error != NO_ERROR)
            return error;
        if (index != 0 && index != only)
            return refuse(call, "the destination is on another interface than the one given");
        lookup.interface_index = only;
    }
    return ask_for_best(call, &lookup, found);
}

static DWORD find_route(const char *call, const NET_LUID *luid, NET_IFINDEX index,
                        const SOCKADDR_INET *source, const SOCKADDR_INET *destination,
                        union helper_item *found)
{
    struct helper_lookup lookup = {.destination = address_from_socket(destination)};
    const bool has_luid = luid && luid->Value != 0;

    if (lookup.destination.family == FAMILY_ANY)
        return refuse(call, "the destination's family is not AF_INET or AF_INET6");
    if (source && source->si_family != destination->si_family)
        source = NULL;
    if (has_needless_scope(destination) || (source && has_needless_scope(source)))
        return refuse(call, "a global or loopback address has a scope id");

    const struct prefix from = source ? address_from_socket(source) : lookup.source;
    const bool has_source = source && !prefix_is_zero(&from);

    if (has_source) {
        lookup.source = from;
        lookup.interface_index = zone_of(source);
    } else {
        lookup.interface_index = has_luid ? index_of(*luid, 0) : index;
        if (has_luid && lookup.interface_index == 0)
            return ERROR_NOT_FOUND;
    }

    const DWORD error = find_within(call, lookup, zone_of(destination), found);

    if (error != ERROR_FILE_NOT_FOUND)
        return error;
    if (has_source || has_luid)
        return ERROR_NOT_FOUND;
    if (!luid)
        return error;
    /* Beside a LUID of zero, an index that names nothing confines nothing. */
    lookup.interface_index = 0;
    return find_within(call, lookup, zone_of(destination), found);
}

DWORD WINAPI GetBestRoute2(NET_LUID *luid, NET_IFINDEX index, const SOCKADDR_INET *source,
                           const SOCKADDR_INET *destination, ULONG options,
                           MIB_IPFORWARD_ROW2 *route, SOCKADDR_INET *best_source)
{
    union helper_item found = {0};
    const DWORD error =
        destination && route && best_source
            ? find_route(__func__, luid, index, source, destination, &found)
            : refuse(__func__, "the destination, or the place for a result, is NULL");

    (void)options;
    if (route)
        memset(route, 0, sizeof *route);
    if (best_source)
        memset(best_source, 0, sizeof *best_source);
    if (error != NO_ERROR || !route || !best_source)
        return error;
    found.best.source.family = found.best.route.prefix.family; /* even if there is none */
    route_to_row(&found, route);
    *best_source = address_to_socket(&found.best.source, route->InterfaceIndex);
    return NO_ERROR;
}

static DWORD find_interface(const char *call, const SOCKADDR_INET *destination, DWORD *index)
{
    if (!destination || !index)
        return refuse(call, "the destination, or the place for the index, is NULL");

    const struct helper_lookup lookup = {.destination = address_from_socket(destination),
                                         .interface_index = zone_of(destination)};
    union helper_item found;

    if (lookup.destination.family == FAMILY_ANY)
        return refuse(call, "the destination's family is not AF_INET or AF_INET6");

    const DWORD error = ask_for_best(call, &lookup, &found);

    if (error == NO_ERROR)
        *index = found.best.route.nexthop.interface_index;
    return error == ERROR_FILE_NOT_FOUND ? ERROR_NETWORK_UNREACHABLE : error;
}

DWORD WINAPI GetBestInterfaceEx(struct sockaddr *destination, DWORD *index)
{
    return find_interface(__func__, (const SOCKADDR_INET *)destination, index);
}

DWORD WINAPI GetBestInterface(IPAddr destination, DWORD *index)
{
    const SOCKADDR_INET address = {.Ipv4 = {.sin_family = AF_INET, .sin_addr.s_addr = destination}};
    const DWORD error = find_interface(__func__, &address, index);

    return error == ERROR_NETWORK_UNREACHABLE ? ERROR_CAN_NOT_COMPLETE : error;
}
