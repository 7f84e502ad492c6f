/*
 * A binding records what one protocol has been told about one interface. After each change it is
 * compared with the interface, and the protocol gets a call for each difference.
 */
#include "bindings.h"

#include <string.h>

#include "../common/wide.h"
#include "addresses.h"
#include "state.h"

/* IPV6_ADAPTER_BINDING_INFO, which MinGW lacks, up to its addresses. */
struct ipv6_binding_header {
    ULONG address_count;
    IN6_ADDR remote_address;
    ULONG mtu;
    ULONGLONG speed;
};

struct ipv6_local_binding {
    IN6_ADDR address;
    DWORD prefix_length;
};

_Static_assert(sizeof(struct ipv6_binding_header) == 32 &&
                   sizeof(struct ipv6_local_binding) == 20 && sizeof(IP_ADAPTER_BINDING_INFO) == 24,
               "the layouts that protocols read");

static struct bytes ipv4_list(const struct interface *interface)
{
    const struct addresses *addresses = &interface->addresses[FAMILY_IPV4];
    IP_ADAPTER_BINDING_INFO header;
    struct bytes list = {0};

    memset(&header, 0, sizeof header); /* the padding too, because lists are compared */
    header.AddressCount = (ULONG)addresses->count;
    header.RemoteAddress = interface->far_end;
    header.Mtu = interface->mtu;
    header.Speed = interface->speed;
    bytes_append(&list, &header, sizeof header);
    for (size_t i = 0; i < addresses->count; i++) {
        const IP_LOCAL_BINDING address = {ipv4_bits(&addresses->at[i]),
                                          RTM_IPV4_MASK_FROM_LEN(addresses->at[i].length)};
        bytes_append(&list, &address, sizeof address);
    }
    return list;
}

static struct bytes ipv6_list(const struct interface *interface)
{
    const struct addresses *addresses = &interface->addresses[FAMILY_IPV6];
    const struct ipv6_binding_header header = {
        .address_count = (ULONG)addresses->count, .mtu = interface->mtu, .speed = interface->speed};
    struct bytes list = {0};

    bytes_append(&list, &header, sizeof header);
    for (size_t i = 0; i < addresses->count; i++) {
        struct ipv6_local_binding address = {.prefix_length = addresses->at[i].length};
        memcpy(&address.address, addresses->at[i].bytes, IPV6_BYTES);
        bytes_append(&list, &address, sizeof address);
    }
    return list;
}

static void report(const struct protocol *protocol, const struct binding *binding, DWORD type,
                   uint8_t *info)
{
    if (protocol->calls.pfnInterfaceStatus)
        protocol_check(
            protocol,
            protocol->calls.pfnInterfaceStatus(binding->index, binding->active, type, info),
            "InterfaceStatus", binding->name.text);
}

/*
 * Reports the link's state first and its addresses second. An interface counts as active only once
 * the protocol has heard of an address.
 */
static void report_changes(const struct protocol *protocol, struct binding *binding,
                           const struct interface *interface)
{
    struct lent_info sent;

    if (!interface_is_up(interface))
        binding->active = false;
    if (binding->enabled != interface->enabled) {
        binding->enabled = interface->enabled;
        report(protocol, binding, binding->enabled ? RIS_INTERFACE_ENABLED : RIS_INTERFACE_DISABLED,
               NULL);
    }
    if (interface->enabled && binding->has_media != interface->has_media) {
        binding->has_media = interface->has_media;
        report(protocol, binding,
               binding->has_media ? RIS_INTERFACE_MEDIA_PRESENT : RIS_INTERFACE_MEDIA_ABSENT, NULL);
    }

    struct bytes list =
        protocol->family == FAMILY_IPV4 ? ipv4_list(interface) : ipv6_list(interface);
    if (binding->addresses.copy && bytes_equal(&list, &binding->addresses.original)) {
        LIST_CLEAR(&list);
        return;
    }
    lent_info_set(&sent, &list);
    LIST_CLEAR(&list);
    binding->active = interface->addresses[protocol->family].count > 0;
    report(protocol, binding, RIS_INTERFACE_ADDRESS_CHANGE, sent.copy);
    lent_info_settle(&binding->addresses, &sent, true);
}

static struct binding *find(const struct protocol *protocol, uint32_t index)
{
    for (size_t i = 0; i < protocol->bindings.count; i++) {
        if (protocol->bindings.at[i].index == index)
            return &protocol->bindings.at[i];
    }
    return NULL;
}

bool bindings_include(const struct protocol *protocol, uint32_t index)
{
    const struct binding *binding = find(protocol, index);
    return binding && !binding->refused;
}

static struct binding *add(struct protocol *protocol, const struct interface *interface,
                           const struct bytes *info)
{
    struct binding *binding = LIST_ADD(&protocol->bindings);

    binding->index = interface->index;
    binding->name = interface->name;
    binding->has_media = true;
    binding->guid = allocate_zeroed(GUID_TEXT_SIZE * sizeof *binding->guid);
    to_wide(interface->guid, binding->guid, GUID_TEXT_SIZE);
    lent_info_set(&binding->info, info);
    if (protocol->calls.pfnAddInterface) {
        const DWORD status = protocol->calls.pfnAddInterface(
            binding->guid, interface->index, PERMANENT, interface->type, interface->access_type,
            interface->connection_type, binding->info.copy, 1, (ULONG)info->count, 1);
        binding->refused = !protocol_check(protocol, status, "AddInterface", binding->name.text);
    }
    return binding;
}

static void remove_at(struct protocol *protocol, size_t position)
{
    struct binding *binding = &protocol->bindings.at[position];

    if (!binding->refused && protocol->calls.pfnDeleteInterface)
        protocol_check(protocol, protocol->calls.pfnDeleteInterface(binding->index),
                       "DeleteInterface", binding->name.text);
    free(binding->guid);
    lent_info_free(&binding->info);
    lent_info_free(&binding->addresses);
    memmove(binding, binding + 1, (--protocol->bindings.count - position) * sizeof *binding);
}

void bindings_delete_all(struct protocol *protocol)
{
    while (protocol->bindings.count > 0)
        remove_at(protocol, 0);
}

static void set_info(const struct protocol *protocol, struct binding *binding,
                     const struct bytes *info)
{
    struct lent_info lent;

    if (bytes_equal(info, &binding->info.original))
        return;
    if (!protocol->calls.pfnSetInterfaceInfo) {
        protocol_say(protocol, "it cannot take new data for %s while it runs", binding->name.text);
        return;
    }
    lent_info_set(&lent, info);

    const DWORD status =
        protocol->calls.pfnSetInterfaceInfo(binding->index, lent.copy, 1, (ULONG)info->count, 1);
    lent_info_settle(&binding->info, &lent,
                     protocol_check(protocol, status, "SetInterfaceInfo", binding->name.text));
}

static void ask_for_update(const struct protocol *protocol, struct binding *binding)
{
    binding->updated = true;
    if (protocol->calls.pfnUpdateRoutes &&
        (protocol->calls.fSupportedFunctionality & RF_DEMAND_UPDATE_ROUTES)) {
        const DWORD status = protocol->calls.pfnUpdateRoutes(binding->index);
        protocol_check(protocol, status == PENDING ? NO_ERROR : status, "DoUpdateRoutes",
                       binding->name.text);
    } else {
        protocol_say(protocol, "it cannot do an autostatic update of %s", binding->name.text);
    }
}

static bool wants(const struct protocol *protocol, const struct interface *interface,
                  struct interface_config *entry)
{
    const struct protocol_config *config =
        config_find_protocol(&state.config, protocol->family, protocol->id);

    return config_for_interface(config, interface, entry) ||
           (protocol->calls.fSupportedFunctionality & RF_ADD_ALL_INTERFACES);
}

void bindings_update(struct protocol *protocol, bool reloaded)
{
    struct interface_config entry;

    for (size_t i = protocol->bindings.count; i-- > 0;) {
        const struct binding *binding = &protocol->bindings.at[i];
        const struct interface *interface = interfaces_find(&state.interfaces, binding->index);

        if (!interface || !wants(protocol, interface, &entry) || (reloaded && binding->refused))
            remove_at(protocol, i);
    }
    for (size_t i = 0; i < state.interfaces.count; i++) {
        const struct interface *interface = &state.interfaces.at[i];
        struct binding *binding = find(protocol, interface->index);

        if (!wants(protocol, interface, &entry))
            continue;
        if (!binding)
            binding = add(protocol, interface, &entry.info);
        if (binding->refused)
            continue;
        if (reloaded)
            set_info(protocol, binding, &entry.info);
        report_changes(protocol, binding, interface);
        if (reloaded || !binding->active)
            binding->updated = false;
        if (entry.autostatic && binding->active && !binding->updated &&
            protocol->phase == PHASE_RUNNING)
            ask_for_update(protocol, binding);
    }
}
