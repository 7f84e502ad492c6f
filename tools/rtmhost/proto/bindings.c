/*
 * A binding records what one protocol has been told about one interface. After each change it is
 * compared with the interface, and the protocol gets a call for each difference.
 */
#include "rtmhost/proto/bindings.h"

#include <string.h>

#include "lib/text/wide.h"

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

static void report(struct protocol *protocol, const struct binding *binding, DWORD type,
                   uint8_t *info)
{
    if (protocol->calls.pfnInterfaceStatus)
        CALL(protocol, "InterfaceStatus", binding->name.text,
             protocol->calls.pfnInterfaceStatus(binding->index, binding->active, type, info));
}

/*
 * Reports the link's state first and its addresses second. An interface counts as active only once
 * the protocol has heard of an address.
 */
static void report_changes(struct protocol *protocol, struct binding *binding,
                           const struct interface *interface)
{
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
    if (!binding->addresses.copy || !bytes_equal(&list, &binding->addresses.original)) {
        const struct info_buffer sent = info_buffer_of(&(struct data){.block = list});

        binding->active = interface->addresses[protocol->family].count > 0;
        report(protocol, binding, RIS_INTERFACE_ADDRESS_CHANGE, sent.copy);
        info_buffer_replace(&binding->addresses, sent);
    }
    ARRAY_CLEAR(&list);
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

static DWORD add(struct protocol *protocol, const struct interface *interface,
                 const struct data *data)
{
    struct binding *binding = ARRAY_ADD(&protocol->bindings);
    DWORD status = NO_ERROR;

    binding->index = interface->index;
    binding->name = interface->name;
    binding->has_media = true;
    binding->guid = allocate_zeroed(GUID_TEXT_SIZE * sizeof *binding->guid);
    to_wide(interface->guid, binding->guid, GUID_TEXT_SIZE);
    binding->info = info_buffer_of(data);
    if (protocol->calls.pfnAddInterface)
        status = CALL(protocol, "AddInterface", binding->name.text,
                      protocol->calls.pfnAddInterface(
                          binding->guid, interface->index, PERMANENT, interface->type,
                          interface->access_type, interface->connection_type, binding->info.copy, 1,
                          (ULONG)data->block.count, 1));
    binding->refused = status != NO_ERROR;
    return status;
}

static void take_away(struct protocol *protocol, struct binding *binding)
{
    if (!binding->refused && protocol->calls.pfnDeleteInterface)
        CALL(protocol, "DeleteInterface", binding->name.text,
             protocol->calls.pfnDeleteInterface(binding->index));
    binding->refused = true;
}

static void forget(struct protocol *protocol, struct binding *binding)
{
    take_away(protocol, binding);
    free(binding->guid);
    info_buffer_free(&binding->info);
    info_buffer_free(&binding->addresses);

    const size_t after = --protocol->bindings.count - (size_t)(binding - protocol->bindings.at);
    memmove(binding, binding + 1, after * sizeof *binding);
}

void bindings_delete_all(struct protocol *protocol)
{
    while (protocol->bindings.count > 0)
        forget(protocol, protocol->bindings.at);
}

/* Unless the old data is about to come back, a refusal costs the protocol the interface. */
static DWORD set_info(struct protocol *protocol, struct binding *binding,
                      const struct interface *interface, const struct data *data)
{
    const DWORD status = protocol_set_info(protocol, interface, &binding->info, data);

    if (status != NO_ERROR && !state_is_on_trial(&protocol->state)) {
        protocol_say(protocol, LOG_ERROR, "it loses %s until it takes its data for it",
                     binding->name.text);
        take_away(protocol, binding);
        info_buffer_replace(&binding->info, info_buffer_of(data));
    }
    return status;
}

static void ask_for_update(struct protocol *protocol, const struct binding *binding)
{
    if (protocol->calls.pfnUpdateRoutes &&
        (protocol->calls.fSupportedFunctionality & RF_DEMAND_UPDATE_ROUTES)) {
        const DWORD status = WATCHED(&protocol->watch, "DoUpdateRoutes", binding->name.text,
                                     protocol->calls.pfnUpdateRoutes(binding->index));
        protocol_check(protocol, status == PENDING ? NO_ERROR : status, "DoUpdateRoutes",
                       binding->name.text);
    } else {
        protocol_say(protocol, LOG_WARNING, "it cannot do an autostatic update of %s",
                     binding->name.text);
    }
}

void bindings_ask_for_updates(struct protocol *protocol)
{
    for (size_t i = 0; i < protocol->bindings.count; i++) {
        struct binding *binding = &protocol->bindings.at[i];

        if (binding->autostatic && binding->active && !binding->updated && !binding->refused) {
            binding->updated = true;
            ask_for_update(protocol, binding);
        }
    }
}

enum claim {
    CLAIM_NONE,
    CLAIM_ASKED, /* only because the protocol asks for every interface */
    CLAIM_GIVEN,
};

static enum claim claim_to(const struct protocol *protocol, const struct interface *interface,
                           struct interface_config *entry)
{
    const RTM_PROTOCOL_SETTINGS *offer = protocol->config->offer;

    if (config_for_interface(protocol->config, interface, entry)) {
        /* The entry only borrows its data, and the protocol is handed a copy. */
        if (entry->data.block.count == 0 && offer && offer->Version >= 2) {
            entry->data.block.at = (uint8_t *)(uintptr_t)offer->NamedBlock;
            entry->data.block.count = offer->NamedBlockSize;
        }
        return CLAIM_GIVEN;
    }
    return (protocol->calls.fSupportedFunctionality & RF_ADD_ALL_INTERFACES) && !entry->withheld
               ? CLAIM_ASKED
               : CLAIM_NONE;
}

/* Returns the protocol's refusal of data that it had not refused before. */
static DWORD update(struct protocol *protocol, const struct interface *interface,
                    const struct interface_config *entry, bool reloaded)
{
    struct binding *binding = find(protocol, interface->index);
    const bool was_refused =
        binding && binding->refused && info_buffer_is_current(&binding->info, &entry->data);

    if (was_refused && !reloaded)
        return NO_ERROR;
    if (binding && binding->refused) {
        forget(protocol, binding);
        binding = NULL;
    }

    const DWORD status = binding ? set_info(protocol, binding, interface, &entry->data)
                                 : add(protocol, interface, &entry->data);
    binding = find(protocol, interface->index);
    if (!binding->refused)
        report_changes(protocol, binding, interface);
    binding->autostatic = entry->autostatic;
    if (reloaded || !binding->active)
        binding->updated = false;
    return was_refused ? NO_ERROR : status;
}

void bindings_update(struct protocol *protocol, bool reloaded)
{
    const struct interfaces *interfaces = protocol->state.interfaces;
    struct interface_config entry;
    bool incomplete = false;

    for (size_t i = protocol->bindings.count; i-- > 0;) {
        struct binding *binding = &protocol->bindings.at[i];
        const struct interface *interface = interfaces_find(interfaces, binding->index);

        if (!interface || claim_to(protocol, interface, &entry) == CLAIM_NONE)
            forget(protocol, binding);
        else
            binding->name = interface->name;
    }
    for (size_t i = 0; i < interfaces->count; i++) {
        const struct interface *interface = &interfaces->at[i];
        const enum claim claim = claim_to(protocol, interface, &entry);

        if (claim == CLAIM_NONE)
            continue;

        const DWORD status = update(protocol, interface, &entry, reloaded);
        const bool has_it = bindings_include(protocol, interface->index);

        /* A protocol that asks for every interface may turn down those that nobody gave it. */
        if (status != NO_ERROR && (claim == CLAIM_GIVEN || has_it))
            protocol->refusal = status;
        incomplete |= claim == CLAIM_GIVEN && !has_it;
    }
    protocol->incomplete = incomplete;
}
