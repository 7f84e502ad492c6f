/* The commands that change an interface's own settings, or empty its caches. */
#include "commands.h"

enum {
    ALIAS_SIZE = 128 /* Windows' longest name, and a NUL */
};

static void take_switch(const struct netsh_command *command, enum netsh_option option,
                        BOOLEAN *field)
{
    if (command->given[option])
        *field = (BOOLEAN)command->value[option];
}

static void take_number(const struct netsh_command *command, enum netsh_option option, ULONG *field)
{
    if (command->given[option])
        *field = command->value[option];
}

/* The other options have no field in the row. They concern what Linux does not do here. */
static void apply_options(const struct netsh_command *command, MIB_IPINTERFACE_ROW *row)
{
    take_switch(command, NETSH_FORWARDING, &row->ForwardingEnabled);
    take_switch(command, NETSH_ADVERTISE, &row->AdvertisingEnabled);
    take_switch(command, NETSH_NUD, &row->UseNeighborUnreachabilityDetection);
    take_switch(command, NETSH_MANAGED_ADDRESS, &row->ManagedAddressConfigurationSupported);
    take_switch(command, NETSH_OTHER_STATEFUL, &row->OtherStatefulConfigurationSupported);
    take_switch(command, NETSH_WEAK_HOST_SEND, &row->WeakHostSend);
    take_switch(command, NETSH_WEAK_HOST_RECEIVE, &row->WeakHostReceive);
    take_switch(command, NETSH_IGNORE_DEFAULT_ROUTES, &row->DisableDefaultRoutes);
    take_switch(command, NETSH_ADVERTISE_DEFAULT_ROUTE, &row->AdvertiseDefaultRoute);
    take_number(command, NETSH_MTU, &row->NlMtu);
    take_number(command, NETSH_BASE_REACHABLE_TIME, &row->BaseReachableTime);
    take_number(command, NETSH_RETRANSMIT_TIME, &row->RetransmitTime);
    take_number(command, NETSH_DAD_TRANSMITS, &row->DadTransmits);
    take_number(command, NETSH_INTERFACE_METRIC, &row->Metric);
    if (command->given[NETSH_INTERFACE_METRIC])
        row->UseAutomaticMetric = row->Metric == NETSH_AUTOMATIC;
    if (command->given[NETSH_ROUTER_DISCOVERY])
        row->RouterDiscoveryBehavior =
            (NL_ROUTER_DISCOVERY_BEHAVIOR)command->value[NETSH_ROUTER_DISCOVERY];
    /* SetIpInterfaceEntry refuses one for IPv4. */
    if (command->family == FAMILY_IPV6)
        take_number(command, NETSH_SITE_PREFIX_LENGTH, &row->SitePrefixLength);
}

DWORD set_interface(const struct job *job)
{
    const struct netsh_command *command = job->command;
    MIB_IPINTERFACE_ROW row = {.Family = family_to_socket(command->family),
                               .InterfaceIndex = job->link->index};
    uint8_t before[sizeof row];
    DWORD status = GetIpInterfaceEntry(&row);

    if (status != NO_ERROR)
        return status;
    memcpy(before, &row, sizeof row);
    apply_options(command, &row);
    /* Forwarding that is on already may be another run's, so this run must still come to hold it.
     */
    if (memcmp(before, (const uint8_t *)&row, sizeof row) == 0 &&
        !(command->given[NETSH_FORWARDING] && PRIVATE_CALL(RtmWineHasRun)()))
        return NO_ERROR;

    /* To SetIpInterfaceEntry, an MTU of 0 means no change. */
    status = command->given[NETSH_MTU] && row.NlMtu == 0 ? ERROR_INVALID_PARAMETER
                                                         : SetIpInterfaceEntry(&row);
    if (status == ERROR_ACCESS_DENIED)
        fail(job->hint, "see rtm-run's log: it may need --allow mtu, --allow forwarding or "
                        "--allow default-routes");
    else if (status == ERROR_INVALID_PARAMETER && command->given[NETSH_MTU])
        fail(job->hint, "an MTU must be at least 1280, or 576 for IPv4 on a link that the run "
                        "made, and within what the link can do");
    return status;
}

static DWORD rename_link(const struct link *link, const char *name)
{
    wchar_t alias[ALIAS_SIZE];

    return to_wide(name, alias, ALIAS_SIZE) ? PRIVATE_CALL(RtmWineSetAlias)(link->index, alias)
                                            : ERROR_INVALID_PARAMETER;
}

/* Only a dialled link can be connected by a command. Any other follows its admin state. */
static bool connects_as_asked(const struct job *job)
{
    const struct netsh_command *command = job->command;
    const bool switches =
        command->given[NETSH_ADMIN] && command->value[NETSH_ADMIN] != job->link->enabled;

    return !command->given[NETSH_CONNECT] ||
           command->value[NETSH_CONNECT] ==
               (switches ? !job->link->enabled : job->link->of[FAMILY_IPV4].connected);
}

/* The name goes first, because it can be taken back at no cost. */
DWORD set_link(const struct job *job)
{
    const struct netsh_command *command = job->command;
    const char *name = command->given[NETSH_NEW_NAME];

    if (!connects_as_asked(job))
        return refuse(ERROR_NOT_SUPPORTED, job->hint, "connect= is for dialled links: use admin=");

    DWORD status = name ? rename_link(job->link, name) : NO_ERROR;
    if (status == ERROR_INVALID_PARAMETER)
        fail(job->hint, "a name has at most %d characters", ALIAS_SIZE - 1);
    if (status == NO_ERROR && command->given[NETSH_ADMIN]) {
        MIB_IFROW row = {.dwIndex = job->link->index,
                         .dwAdminStatus = command->value[NETSH_ADMIN] ? MIB_IF_ADMIN_STATUS_UP
                                                                      : MIB_IF_ADMIN_STATUS_DOWN};

        status = SetIfEntry(&row);
        if (status != NO_ERROR && name)
            (void)rename_link(job->link, job->link->name);
    }
    if (status == ERROR_ACCESS_DENIED)
        fail(job->hint, "only a link that the run made can be renamed, enabled or disabled");
    return status;
}

DWORD flush_cache(const struct job *job)
{
    const ADDRESS_FAMILY family = family_to_socket(job->command->family);

    return job->command->verb == NETSH_FLUSH_DESTINATIONS
               ? FlushIpPathTable(family)
               : FlushIpNetTable2(family, job->link ? job->link->index : 0);
}
