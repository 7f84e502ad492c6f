/* Keeps the list of interfaces, and opens a link on each of their subnets where RIP should run. */
#include "interface.h"

#include "answer.h"
#include "log.h"
#include "output.h"
#include "router.h"

#include <stdlib.h>

static Interface *interfaces;

Interface *interface_add(ULONG index)
{
    Interface *adapter = malloc(sizeof *adapter);

    if (adapter) {
        *adapter = (Interface){.next = interfaces, .index = index};
        interfaces = adapter;
    }
    return adapter;
}

Interface *interface_find(ULONG index)
{
    Interface *adapter = interfaces;

    while (adapter && adapter->index != index)
        adapter = adapter->next;
    return adapter;
}

bool interface_has_link(const Interface *adapter)
{
    for (const Link *link = links; link; link = link->next) {
        if (link->local.interface_index == adapter->index)
            return true;
    }
    return false;
}

static void stop_link(Link *link, bool can_send)
{
    if (can_send)
        output_withdraw_all(link);
    log_line(LOG_EVENTS, "stopped on %s/%u", address_text(link->local.address).text,
             link->local.subnet.length);
    link_close(link);
}

/* A manager deletes every interface as it stops, and a graceful restart must withdraw nothing. */
void interface_delete(Interface *adapter)
{
    Interface **position = &interfaces;

    for (Link *link = links, *next; link; link = next) {
        next = link->next;
        if (link->local.interface_index == adapter->index)
            stop_link(link, router.settings.restart_ms == 0);
    }
    while (*position != adapter)
        position = &(*position)->next;
    *position = adapter->next;
    free(adapter->bindings);
    free(adapter);
}

void interfaces_delete(void)
{
    while (interfaces)
        interface_delete(interfaces);
}

bool interface_bind(Interface *adapter, const IP_ADAPTER_BINDING_INFO *addresses)
{
    const IP_LOCAL_BINDING *given = addresses->Address;
    Binding *bindings = calloc((size_t)addresses->AddressCount + 1, sizeof *bindings);
    size_t count = 0;

    if (!bindings)
        return false;
    for (ULONG i = 0; i < addresses->AddressCount; i++) {
        LocalAddress local = {
            .interface_index = adapter->index,
            .address = ntohl(given[i].Address),
            .subnet.address = ntohl(given[i].Address & given[i].Mask),
        };
        /* Beside other addresses, the far end is that of the one which has no subnet. */
        if (addresses->AddressCount == 1 || given[i].Mask == UINT32_MAX)
            local.far_end = ntohl(addresses->RemoteAddress);
        if (length_of_mask(ntohl(given[i].Mask), &local.subnet.length) &&
            prefix_is_routable((Prefix){local.address, 32}))
            bindings[count++].local = local;
    }
    free(adapter->bindings);
    adapter->bindings = bindings;
    adapter->binding_count = count;
    return true;
}

uint32_t interface_cost(ULONG index)
{
    const InterfaceSettings *defaults = &router.settings.interfaces;
    const Interface *adapter = interface_find(index);

    return adapter ? settings_cost(&adapter->settings, defaults) : defaults->cost;
}

bool is_own_address(Address address)
{
    for (const Interface *adapter = interfaces; adapter; adapter = adapter->next) {
        for (size_t i = 0; i < adapter->binding_count; i++) {
            if (adapter->bindings[i].local.address == address)
                return true;
        }
    }
    return false;
}

static bool is_bound_at(const Interface *adapter, const LocalAddress *local)
{
    for (size_t i = 0; i < adapter->binding_count; i++) {
        const LocalAddress *bound = &adapter->bindings[i].local;

        if (bound->address == local->address && bound->subnet.length == local->subnet.length &&
            bound->far_end == local->far_end)
            return true;
    }
    return false;
}

/* RIP runs on only one of our addresses in a subnet, or neighbours would see several routers. */
static bool has_link_for(const LocalAddress *local)
{
    for (const Link *link = links; link; link = link->next) {
        if (link->local.interface_index == local->interface_index &&
            prefix_contains(link->local.subnet, local->address) &&
            (local->far_end == 0 || link_reaches(link, local->far_end)))
            return true;
    }
    return false;
}

static const char *advice_on(DWORD error)
{
    if (error == WSAEACCES)
        return ": port 520 is privileged; see net.ipv4.ip_unprivileged_port_start";
    if (error == WSAEINVAL) /* a socket is tied to its interface only through the address */
        return ": RIP needs an address that is on no other interface";
    return error == WSAEADDRINUSE ? ": another program has port 520" : "";
}

static void start_link(Binding *binding, const LinkSettings *settings)
{
    const LocalAddress *local = &binding->local;
    Link *link;

    const DWORD error = link_open(local, settings, &link);
    if (!error) {
        log_line(LOG_EVENTS, "%s on %s/%u", settings->mode == MODE_ACTIVE ? "running" : "listening",
                 address_text(local->address).text, local->subnet.length);
        output_request(link);
        if (settings->mode == MODE_ACTIVE)
            answer_later(link, everyone.to);
        SetEvent(router.wake);
    } else if (error != binding->error) {
        log_line(LOG_ERRORS, "cannot run on %s yet (error %lu)%s",
                 address_text(local->address).text, error, advice_on(error));
    }
    binding->error = error;
}

void interface_refresh(Interface *adapter)
{
    LinkSettings settings;

    if (router.pause_ends != 0)
        return;
    settings_inherit(&adapter->settings, &router.settings.interfaces, &settings);
    const bool wanted = router.start_completed && adapter->enabled && !adapter->unplugged &&
                        !adapter->loopback && settings.mode != MODE_OFF;

    for (Link *link = links, *next; link; link = next) {
        next = link->next;
        if (link->local.interface_index != adapter->index)
            continue;

        const bool bound = is_bound_at(adapter, &link->local);
        if (wanted && bound && settings_can_follow(&link->settings, &settings))
            link->settings = settings;
        else
            stop_link(link, bound && !adapter->unplugged);
    }
    for (size_t i = 0; wanted && i < adapter->binding_count; i++) {
        if (!has_link_for(&adapter->bindings[i].local))
            start_link(&adapter->bindings[i], &settings);
    }
}

void interfaces_refresh(void)
{
    for (Interface *adapter = interfaces; adapter; adapter = adapter->next)
        interface_refresh(adapter);
}
