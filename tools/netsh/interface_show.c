/* The lists of interfaces, in Windows' layouts, which programs parse. */
#include <inttypes.h>

#include "commands.h"
#include "common/output.h"

static void print_text(const char *label, const char *text)
{
    output_format("%-35s: %s", label, text);
}

static void print_number(const char *label, ULONG number, const char *unit)
{
    output_format("%-35s: %lu%s", label, number, unit);
}

static void print_switch(const char *label, bool is_on)
{
    print_text(label, is_on ? "enabled" : "disabled");
}

static DWORD print_parameters(const struct link *link, enum family family)
{
    MIB_IPINTERFACE_ROW row = {.Family = family_to_socket(family), .InterfaceIndex = link->index};
    char luid[IF_MAX_STRING_SIZE + 1];
    DWORD status = GetIpInterfaceEntry(&row);

    if (status == NO_ERROR)
        status = ConvertInterfaceLuidToNameA(&row.InterfaceLuid, luid, sizeof luid);
    if (status != NO_ERROR)
        return status;
    output_line("");
    output_format("Interface %s Parameters", link->name);
    output_line("----------------------------------------------");
    print_text("IfLuid", luid);
    print_number("IfIndex", row.InterfaceIndex, "");
    print_text("State", row.Connected ? "connected" : "disconnected");
    print_number("Metric", row.Metric, "");
    print_number("Link MTU", row.NlMtu, " bytes");
    print_number("Reachable Time", row.ReachableTime, " ms");
    print_number("Base Reachable Time", row.BaseReachableTime, " ms");
    print_number("Retransmission Interval", row.RetransmitTime, " ms");
    print_number("DAD Transmits", row.DadTransmits, "");
    print_number("Site Prefix Length", row.SitePrefixLength, "");
    print_number("Site Id", row.ZoneIndices[ScopeLevelSite], "");
    print_switch("Forwarding", row.ForwardingEnabled);
    print_switch("Advertising", row.AdvertisingEnabled);
    print_switch("Neighbor Discovery", row.SupportsNeighborDiscovery);
    print_switch("Neighbor Unreachability Detection", row.UseNeighborUnreachabilityDetection);
    if (row.RouterDiscoveryBehavior == RouterDiscoveryDhcp)
        print_text("Router Discovery", "dhcp");
    else
        print_switch("Router Discovery", row.RouterDiscoveryBehavior == RouterDiscoveryEnabled);
    print_switch("Managed Address Configuration", row.ManagedAddressConfigurationSupported);
    print_switch("Other Stateful Configuration", row.OtherStatefulConfigurationSupported);
    print_switch("Weak Host Sends", row.WeakHostSend);
    print_switch("Weak Host Receives", row.WeakHostReceive);
    print_switch("Use Automatic Metric", row.UseAutomaticMetric);
    print_switch("Ignore Default Routes", row.DisableDefaultRoutes);
    print_switch("Advertise Default Route", row.AdvertiseDefaultRoute);
    return NO_ERROR;
}

DWORD show_interfaces(const struct job *job)
{
    const enum family family = job->command->family;
    const bool in_detail = job->link || job->command->value[NETSH_DETAIL];
    DWORD status = NO_ERROR;

    if (!in_detail) {
        output_line("");
        output_line("Idx     Met         MTU          State                Name");
        output_line("---  ----------  ----------  ------------  ---------------------------");
    }
    for (size_t i = 0; status == NO_ERROR && i < job->links->count; i++) {
        const struct link *link = &job->links->at[i];

        if (!in_detail)
            output_format("%3" PRIu32 "  %10" PRIu32 "  %10" PRIu32 "  %-12s  %s", link->index,
                          link->of[family].metric, link->of[family].mtu,
                          link->of[family].connected ? "connected" : "disconnected", link->name);
        else if (is_shown(job, link))
            status = print_parameters(link, family);
    }
    output_line("");
    return status;
}

DWORD show_subinterfaces(const struct job *job)
{
    const enum family family = job->command->family;

    output_line("");
    output_line("   MTU  MediaSenseState   Bytes In  Bytes Out  Interface");
    output_line("------  ---------------  ---------  ---------  -------------");
    for (size_t i = 0; i < job->links->count; i++) {
        const struct link *link = &job->links->at[i];

        if (is_shown(job, link))
            output_format("%6" PRIu32 "  %15d  %9" PRIu64 "  %9" PRIu64 "  %s",
                          link->of[family].mtu, link->of[family].connected ? 1 : 5, link->bytes_in,
                          link->bytes_out, link->name);
    }
    output_line("");
    return NO_ERROR;
}

static const char *admin_state(const struct link *link)
{
    return link->enabled ? "Enabled" : "Disabled";
}

static const char *connect_state(const struct link *link)
{
    return link->of[FAMILY_IPV4].connected ? "Connected" : "Disconnected";
}

DWORD show_links(const struct job *job)
{
    output_line("");
    if (job->link) {
        output_format("%s", job->link->name);
        output_format("   %-22s%s", "Type:", "Dedicated");
        output_format("   %-22s%s", "Administrative state:", admin_state(job->link));
        output_format("   %-22s%s", "Connect state:", connect_state(job->link));
    } else {
        output_line("Admin State    State          Type             Interface Name");
        output_line("-------------------------------------------------------------------------");
    }
    for (size_t i = 0; !job->link && i < job->links->count; i++) {
        const struct link *link = &job->links->at[i];

        if (!link->is_loopback)
            output_format("%-15s%-15s%-17s%s", admin_state(link), connect_state(link), "Dedicated",
                          link->name);
    }
    output_line("");
    return NO_ERROR;
}
