/*
 * The commands that change a link's addresses, gateways and DHCP. One command can take many calls
 * of IP Helper. Each call that succeeds is noted as a step, and a failure undoes the steps, last
 * first. What holds already takes no call, and so needs no permission.
 */
#include "commands.h"
#include "lib/base/array.h"
#include "link_config.h"

enum undo {
    UNDO_BY_DELETING_ADDRESS,
    UNDO_BY_CREATING_ADDRESS,
    UNDO_BY_SETTING_ADDRESS,
    UNDO_BY_DELETING_GATEWAY,
    UNDO_BY_CREATING_GATEWAY,
    UNDO_BY_SETTING_GATEWAY,
    UNDO_BY_SETTING_DHCP,
};

struct step {
    enum undo undo;
    union {
        MIB_UNICASTIPADDRESS_ROW address;
        struct ip_route gateway;
        bool dhcp;
    };
};

struct change {
    const struct job *job;
    const struct netsh_command *command;
    uint32_t index;
    ARRAY_OF(struct step);
};

/* Returns `status`, which is that of the step's call. */
static DWORD note(struct change *change, DWORD status, struct step step)
{
    if (status == NO_ERROR)
        *ARRAY_ADD(change) = step;
    return status;
}

static DWORD undo(const struct change *change, const struct step *step)
{
    switch (step->undo) {
    case UNDO_BY_DELETING_ADDRESS:
        return DeleteUnicastIpAddressEntry(&step->address);
    case UNDO_BY_CREATING_ADDRESS:
        return CreateUnicastIpAddressEntry(&step->address);
    case UNDO_BY_SETTING_ADDRESS:
        return SetUnicastIpAddressEntry(&step->address);
    case UNDO_BY_DELETING_GATEWAY:
        return ip_route_delete(&step->gateway);
    case UNDO_BY_CREATING_GATEWAY:
        return ip_route_create(&step->gateway);
    case UNDO_BY_SETTING_GATEWAY:
        return ip_route_set(&step->gateway);
    default:
        return PRIVATE_CALL(RtmWineSetDhcp)(change->index, step->dhcp);
    }
}

/* --- Addresses --- */

static MIB_UNICASTIPADDRESS_ROW new_row(const struct change *change)
{
    MIB_UNICASTIPADDRESS_ROW row;

    InitializeUnicastIpAddressEntry(&row);
    row.InterfaceIndex = change->index;
    row.Address = address_to_socket(&change->command->address, change->index);
    row.OnLinkPrefixLength = change->command->subnet_length;
    return row;
}

/* Returns whether the row has changed. */
static bool apply_options(const struct netsh_command *command, MIB_UNICASTIPADDRESS_ROW *row)
{
    const MIB_UNICASTIPADDRESS_ROW before = *row;

    if (command->has_subnet_length)
        row->OnLinkPrefixLength = command->subnet_length;
    if (command->given[NETSH_SKIP_AS_SOURCE])
        row->SkipAsSource = (BOOLEAN)command->value[NETSH_SKIP_AS_SOURCE];
    if (command->given[NETSH_VALID_LIFETIME])
        row->ValidLifetime = command->value[NETSH_VALID_LIFETIME];
    if (command->given[NETSH_PREFERRED_LIFETIME])
        row->PreferredLifetime = command->value[NETSH_PREFERRED_LIFETIME];
    else if (row->PreferredLifetime > row->ValidLifetime)
        row->PreferredLifetime = row->ValidLifetime;
    return row->OnLinkPrefixLength != before.OnLinkPrefixLength ||
           row->SkipAsSource != before.SkipAsSource || row->ValidLifetime != before.ValidLifetime ||
           row->PreferredLifetime != before.PreferredLifetime;
}

static DWORD ensure_address(struct change *change)
{
    MIB_UNICASTIPADDRESS_ROW row = new_row(change);
    MIB_UNICASTIPADDRESS_ROW held = row;
    const DWORD status = GetUnicastIpAddressEntry(&held);

    if (status == ERROR_NOT_FOUND) {
        apply_options(change->command, &row);
        return note(change, CreateUnicastIpAddressEntry(&row),
                    (struct step){UNDO_BY_DELETING_ADDRESS, .address = row});
    }
    row = held;
    if (status != NO_ERROR || !apply_options(change->command, &row))
        return status;
    if (change->command->verb == NETSH_ADD_ADDRESS)
        return ERROR_OBJECT_ALREADY_EXISTS;
    return note(change, SetUnicastIpAddressEntry(&row),
                (struct step){UNDO_BY_SETTING_ADDRESS, .address = held});
}

/* `delete` removes the address that it names, and `set` every other. */
static bool is_unwanted(const struct netsh_command *command, const MIB_UNICASTIPADDRESS_ROW *row)
{
    const struct prefix address = address_from_socket(&row->Address);
    const bool is_named = prefix_equal(&address, &command->address);

    if (command->verb == NETSH_DELETE_ADDRESS)
        return is_named;
    return address.family == FAMILY_IPV4 &&
           !(is_named &&
             (!command->has_subnet_length || row->OnLinkPrefixLength == command->subnet_length));
}

/* The last goes first, because Linux can delete a subnet's later addresses along with its first. */
static DWORD delete_addresses(struct change *change)
{
    const MIB_UNICASTIPADDRESS_TABLE *table = change->job->links->addresses;

    for (size_t i = table->NumEntries; i-- > 0;) {
        const MIB_UNICASTIPADDRESS_ROW *row = table->Table + i;

        if (row->InterfaceIndex != change->index || !is_unwanted(change->command, row))
            continue;

        const DWORD status = note(change, DeleteUnicastIpAddressEntry(row),
                                  (struct step){UNDO_BY_CREATING_ADDRESS, .address = *row});
        if (status != NO_ERROR && status != ERROR_NOT_FOUND)
            return status;
    }
    return NO_ERROR;
}

/* --- Gateways --- */

static bool names_gateway(const struct netsh_command *command)
{
    return command->given[NETSH_GATEWAY] && !command->whole_list;
}

/* A gateway that is the link's own address, even its new one, means "on the link". */
static struct ip_route named_gateway(const struct change *change)
{
    const struct netsh_command *command = change->command;
    struct ip_route route =
        ip_route_to(&(struct prefix){.family = FAMILY_IPV4}, NETSH_DEFAULT_METRIC);
    const bool is_replaced = command->verb == NETSH_SET_ADDRESS && command->given[NETSH_ADDRESS];

    route.interface_index = change->index;
    if (!prefix_equal(&command->next_hop, &command->address))
        route.gateway = is_replaced
                            ? command->next_hop
                            : plain_gateway(change->job->links, change->index, &command->next_hop);
    if (command->given[NETSH_GATEWAY_METRIC])
        route.metric = command->value[NETSH_GATEWAY_METRIC];
    return route;
}

static DWORD ensure_gateway(struct change *change)
{
    struct ip_route route = named_gateway(change);
    const uint32_t metric = route.metric;
    struct ip_route held;
    const DWORD status = ip_route_get(&route, &held);

    if (status == ERROR_NOT_FOUND)
        return note(change, ip_route_create(&route),
                    (struct step){UNDO_BY_DELETING_GATEWAY, .gateway = route});
    if (status != NO_ERROR || !change->command->given[NETSH_GATEWAY_METRIC] ||
        held.metric == metric)
        return status;
    route = held;
    route.metric = metric;
    return note(change, ip_route_set(&route),
                (struct step){UNDO_BY_SETTING_GATEWAY, .gateway = held});
}

/* A command that says nothing of gateways does not fail for one that is the machine's. */
static DWORD delete_gateways(struct change *change)
{
    const struct netsh_command *command = change->command;
    const struct ip_route named = named_gateway(change);
    struct ip_routes routes;
    DWORD status = gateways_read(&routes);

    for (size_t i = 0; status == NO_ERROR && i < routes.count; i++) {
        const struct ip_route *route = &routes.at[i];
        const bool is_named = prefix_equal(&route->gateway, &named.gateway);

        if (route->interface_index != change->index ||
            (names_gateway(command) && is_named != (command->verb == NETSH_DELETE_ADDRESS)))
            continue;
        status = note(change, ip_route_delete(route),
                      (struct step){UNDO_BY_CREATING_GATEWAY, .gateway = *route});
        if (status == ERROR_NOT_FOUND ||
            (status == ERROR_ACCESS_DENIED && !command->given[NETSH_GATEWAY]))
            status = NO_ERROR;
    }
    free(routes.at);
    return status;
}

/* --- The commands --- */

static DWORD read_dhcp(const struct change *change, bool *is_on)
{
    IP_ADAPTER_ADDRESSES *adapters;
    const DWORD status = adapters_read(&adapters);
    const IP_ADAPTER_ADDRESSES *adapter =
        status == NO_ERROR ? adapter_of(adapters, change->job->link) : NULL;

    *is_on = adapter && (adapter->Flags & IP_ADAPTER_DHCP_ENABLED);
    free(adapters);
    return status;
}

static DWORD switch_dhcp(struct change *change, bool on)
{
    return note(change, PRIVATE_CALL(RtmWineSetDhcp)(change->index, on),
                (struct step){UNDO_BY_SETTING_DHCP, .dhcp = !on});
}

static DWORD use_dhcp(struct change *change)
{
    bool is_on;
    DWORD status = read_dhcp(change, &is_on);

    if (status != NO_ERROR || is_on)
        return status;
    status = delete_addresses(change);
    if (status == NO_ERROR)
        status = delete_gateways(change);
    return status == NO_ERROR ? switch_dhcp(change, true) : status;
}

/* The DHCP client of one of the machine's links is Linux's, and a static address leaves it be. */
static DWORD end_dhcp(struct change *change)
{
    bool is_on = false;
    const DWORD status = change->job->link->is_of_run ? read_dhcp(change, &is_on) : NO_ERROR;

    return is_on ? switch_dhcp(change, false) : status;
}

static DWORD add_or_set(struct change *change)
{
    const struct netsh_command *command = change->command;
    const bool replaces = command->verb == NETSH_SET_ADDRESS && command->family == FAMILY_IPV4;
    DWORD status = NO_ERROR;

    if (command->given[NETSH_ADDRESS]) {
        if (command->family == FAMILY_IPV4)
            status = end_dhcp(change);
        if (status == NO_ERROR && replaces)
            status = delete_addresses(change);
        if (status == NO_ERROR)
            status = ensure_address(change);
    }
    /* The new gateway comes before the old ones go, so that no packet takes another link. */
    if (status == NO_ERROR && names_gateway(command))
        status = ensure_gateway(change);
    return status == NO_ERROR && replaces ? delete_gateways(change) : status;
}

static DWORD carry_out(struct change *change)
{
    const struct netsh_command *command = change->command;

    if (command->value[NETSH_ANYCAST])
        return refuse(ERROR_NOT_SUPPORTED, change->job->hint, "an anycast address cannot be made");
    if (command->value[NETSH_SOURCE] == NETSH_DHCP)
        return use_dhcp(change);
    if (command->verb != NETSH_DELETE_ADDRESS)
        return add_or_set(change);

    const DWORD status = command->given[NETSH_GATEWAY] ? delete_gateways(change) : NO_ERROR;
    return status == NO_ERROR && command->given[NETSH_ADDRESS] ? delete_addresses(change) : status;
}

DWORD edit_addresses(const struct job *job)
{
    struct change change = {.job = job, .command = job->command, .index = job->link->index};
    const DWORD status = carry_out(&change);

    if (status == ERROR_ACCESS_DENIED)
        fail(job->hint, "see rtm-run's log: adding an address takes --allow addresses, and the "
                        "machine's own addresses and gateways cannot be replaced");
    for (size_t i = change.count; status != NO_ERROR && i-- > 0;) {
        const DWORD undone = undo(&change, &change.at[i]);

        if (undone != NO_ERROR)
            fail(job->hint, "a part of the change could not be undone (%s)",
                 error_text(undone).text);
    }
    ARRAY_CLEAR(&change);
    return status;
}
