/* Finds what every command needs first: the interfaces, the run, or the router. */
#include "commands.h"
#include "common/output.h"
#include "routing_store.h"

static const struct {
    DWORD (*run)(const struct job *job);
    bool changes;
} actions[] = {
    [NETSH_ADD_ROUTE] = {add_route, true},
    [NETSH_SET_ROUTE] = {edit_routes, true},
    [NETSH_DELETE_ROUTE] = {edit_routes, true},
    [NETSH_SHOW_ROUTE] = {show_routes, false},
    [NETSH_SET_INTERFACE] = {set_interface, true},
    [NETSH_SHOW_INTERFACES] = {show_interfaces, false},
    [NETSH_ADD_PERSISTENT_ROUTE] = {edit_persistent_route, true},
    [NETSH_SET_PERSISTENT_ROUTE] = {edit_persistent_route, true},
    [NETSH_DELETE_PERSISTENT_ROUTE] = {edit_persistent_route, true},
    [NETSH_SHOW_PERSISTENT_ROUTES] = {show_persistent_routes, false},
    [NETSH_ADD_RTM_ROUTE] = {edit_rtm_route, true},
    [NETSH_SET_RTM_ROUTE] = {edit_rtm_route, true},
    [NETSH_DELETE_RTM_ROUTE] = {edit_rtm_route, true},
    [NETSH_SHOW_RTM_ROUTES] = {show_rtm_table, false},
    [NETSH_SHOW_RTM_DESTINATIONS] = {show_rtm_table, false},
    [NETSH_ADD_PREFERENCE] = {edit_preference, true},
    [NETSH_SET_PREFERENCE] = {edit_preference, true},
    [NETSH_DELETE_PREFERENCE] = {edit_preference, true},
    [NETSH_SHOW_PREFERENCES] = {show_preferences, false},
};

static DWORD run(const struct netsh_command *command, bool from_file, struct problem *hint)
{
    const bool is_for_router = command->context == NETSH_ROUTING_IP;
    struct job job = {
        .command = command, .in_batch = from_file && actions[command->verb].changes, .hint = hint};

    if (!check_ip_helper(hint))
        return ERROR_NOT_SUPPORTED;
    if (actions[command->verb].changes && !is_for_router && !changes_are_allowed())
        return refuse(ELEVATION_REQUIRED, hint, HINT_NO_RUN);

    DWORD status = snapshot_links(&job);
    if (status == NO_ERROR && is_for_router)
        status = router_open(hint);
    if (status != NO_ERROR)
        return status;
    status = actions[command->verb].run(&job);
    if (is_for_router)
        router_close();
    return status;
}

bool dispatch(const struct netsh_command *command, bool from_file, struct problem *hint)
{
    const DWORD status = run(command, from_file, hint);

    if (status != NO_ERROR)
        output_format("%s", reason_for(status).text);
    else if (actions[command->verb].changes)
        output_format("Ok.");
    return status == NO_ERROR;
}
