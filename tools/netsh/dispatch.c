/* Finds what every command needs first: the interfaces, the run, or the router. */
#include <inttypes.h>

#include "commands.h"
#include "common/output.h"
#include "routing_store.h"

enum action_kind {
    LISTING,
    ROUTE_CHANGE,
    /* These two need a run only if their end state does not hold yet. */
    SETTING,
    LINK_CHANGE, /* starts from a fresh list of the links, outdates it, and prints an empty line */
};

static const struct {
    DWORD (*run)(const struct job *job);
    enum action_kind kind;
} actions[] = {
    [NETSH_SHOW_ROUTE] = {show_routes, LISTING},
    [NETSH_SHOW_INTERFACES] = {show_interfaces, LISTING},
    [NETSH_SHOW_SUBINTERFACES] = {show_subinterfaces, LISTING},
    [NETSH_SHOW_LINKS] = {show_links, LISTING},
    [NETSH_SHOW_CONFIG] = {show_config, LISTING},
    [NETSH_SHOW_ADDRESSES] = {show_config, LISTING},
    [NETSH_SHOW_SERVERS] = {show_config, LISTING},
    [NETSH_SHOW_IPV6_ADDRESSES] = {show_ipv6_addresses, LISTING},
    [NETSH_ADD_ROUTE] = {add_route, ROUTE_CHANGE},
    [NETSH_SET_ROUTE] = {edit_routes, ROUTE_CHANGE},
    [NETSH_DELETE_ROUTE] = {edit_routes, ROUTE_CHANGE},
    [NETSH_SET_INTERFACE] = {set_interface, SETTING},
    [NETSH_FLUSH_NEIGHBOURS] = {flush_cache, SETTING},
    [NETSH_FLUSH_DESTINATIONS] = {flush_cache, SETTING},
    [NETSH_SET_LINK] = {set_link, LINK_CHANGE},
    [NETSH_ADD_ADDRESS] = {edit_addresses, LINK_CHANGE},
    [NETSH_SET_ADDRESS] = {edit_addresses, LINK_CHANGE},
    [NETSH_DELETE_ADDRESS] = {edit_addresses, LINK_CHANGE},
    [NETSH_ADD_SERVER] = {edit_servers, LINK_CHANGE},
    [NETSH_SET_SERVERS] = {edit_servers, LINK_CHANGE},
    [NETSH_DELETE_SERVERS] = {edit_servers, LINK_CHANGE},
    [NETSH_ADD_PERSISTENT_ROUTE] = {edit_persistent_route, ROUTE_CHANGE},
    [NETSH_SET_PERSISTENT_ROUTE] = {edit_persistent_route, ROUTE_CHANGE},
    [NETSH_DELETE_PERSISTENT_ROUTE] = {edit_persistent_route, ROUTE_CHANGE},
    [NETSH_SHOW_PERSISTENT_ROUTES] = {show_persistent_routes, LISTING},
    [NETSH_ADD_RTM_ROUTE] = {edit_rtm_route, ROUTE_CHANGE},
    [NETSH_SET_RTM_ROUTE] = {edit_rtm_route, ROUTE_CHANGE},
    [NETSH_DELETE_RTM_ROUTE] = {edit_rtm_route, ROUTE_CHANGE},
    [NETSH_SHOW_RTM_ROUTES] = {show_rtm_table, LISTING},
    [NETSH_SHOW_RTM_DESTINATIONS] = {show_rtm_table, LISTING},
    [NETSH_ADD_PREFERENCE] = {edit_preference, ROUTE_CHANGE},
    [NETSH_SET_PREFERENCE] = {edit_preference, ROUTE_CHANGE},
    [NETSH_DELETE_PREFERENCE] = {edit_preference, ROUTE_CHANGE},
    [NETSH_SHOW_PREFERENCES] = {show_preferences, LISTING},
};

static DWORD run_for_router(const struct job *job)
{
    DWORD status = router_open(job->hint);

    if (status != NO_ERROR)
        return status;
    status = actions[job->command->verb].run(job);
    router_close();
    return status;
}

DWORD blame_missing_run(DWORD status, struct problem *hint)
{
    if (status == ERROR_ACCESS_DENIED && !changes_are_allowed())
        return refuse(ELEVATION_REQUIRED, hint, HINT_NO_RUN);
    return status;
}

static DWORD run(const struct netsh_command *command, bool from_file, struct problem *hint)
{
    const enum action_kind kind = actions[command->verb].kind;
    const bool is_for_router = command->context == NETSH_ROUTING_IP;
    struct job job = {.command = command,
                      .in_batch = from_file && (kind == ROUTE_CHANGE || kind == SETTING),
                      .hint = hint};

    if (!check_ip_helper(hint))
        return ERROR_NOT_SUPPORTED;
    if (kind == ROUTE_CHANGE && !is_for_router && !changes_are_allowed())
        return refuse(ELEVATION_REQUIRED, hint, HINT_NO_RUN);

    DWORD status = snapshot_links(&job);
    if (status != NO_ERROR)
        return status;
    if (is_for_router)
        return run_for_router(&job);
    /* A stored route can be edited while its interface is absent. */
    if (kind != ROUTE_CHANGE && job.link_name && !job.link)
        return refuse_unknown_link(&job);
    status = actions[command->verb].run(&job);
    if (kind == LINK_CHANGE)
        snapshot_forget_links();
    return blame_missing_run(status, hint);
}

void explain(const struct origin *origin, const char *text)
{
    if (origin->file)
        message("netsh: %s:%" PRIu32 ": %s", origin->file, origin->line, text);
    else
        message("netsh: %s", text);
}

static bool give_hint(bool succeeded, const struct problem *hint, const struct origin *origin)
{
    if (hint->text[0] != '\0' || (!succeeded && origin->file))
        explain(origin, hint->text[0] != '\0' ? hint->text : "this command failed");
    return succeeded;
}

bool print_outcome(enum netsh_verb verb, DWORD status, const struct problem *hint,
                   const struct origin *origin)
{
    const enum action_kind kind = actions[verb].kind;

    if (status != NO_ERROR)
        output_format("%s", reason_for(status).text);
    else if (kind != LISTING)
        output_line(kind == LINK_CHANGE ? "" : "Ok.");
    return give_hint(status == NO_ERROR, hint, origin);
}

bool dispatch(const struct netsh_command *command, const struct origin *origin)
{
    struct problem hint = {""};

    if (command->context >= NETSH_ADVFIREWALL)
        return give_hint(answer_for_firewall(command, &hint), &hint, origin);
    return print_outcome(command->verb, run(command, origin->depth > 0, &hint), &hint, origin);
}
