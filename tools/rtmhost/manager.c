/* Brings the router's parts up in order, waits for the order to stop, and takes them down. */
#include "rtmhost/manager.h"

#include "common/command_line.h"
#include "rtmhost/admin/requests.h"
#include "rtmhost/admin/instance.h"
#include "rtmhost/base/addresses.h"
#include "rtmhost/base/signals.h"
#include "rtmhost/config/installed.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/router/poller.h"
#include "rtmhost/router/router.h"
#include "rtmhost/routes/own_routes.h"
#include "rtmhost/routes/state.h"
#include "rtmhost/routes/table.h"
#include "rtmhost/service_setup.h"

enum {
    BOOT_SECONDS = 60 /* that Wine's network driver may start after the service */
};

static uint32_t lowest_address(void)
{
    uint32_t lowest = 0;

    AcquireSRWLockShared(&state.lock);
    for (size_t i = 0; i < state.interfaces.count; i++) {
        const struct addresses *addresses = &state.interfaces.at[i].addresses[FAMILY_IPV4];

        for (size_t j = 0; j < addresses->count; j++) {
            const uint32_t bits = ipv4_bits(&addresses->at[j]);

            if (!is_loopback(&addresses->at[j]) && (lowest == 0 || ntohl(bits) < ntohl(lowest)))
                lowest = bits;
        }
    }
    ReleaseSRWLockShared(&state.lock);
    return lowest;
}

/* An rtmhost with neither a file nor --protocol would only run the router's protocols again. */
static bool claim_places(const struct config_sources *sources, bool is_service)
{
    if (!instance_claim(sources))
        return false;
    if (sources->file && !is_service)
        return true;
    if (admin_listen())
        return true;
    if (!is_service && sources->command_line.protocols.count > 0) {
        log_warning("another rtmhost is this Wine prefix's router, and gets the MprAdmin calls");
        return true;
    }
    log_error("another rtmhost is this Wine prefix's router: stop that first");
    return false;
}

static int configure(const struct config_sources *sources, bool is_service)
{
    struct config config;

    if (service_removal_is_unfinished()) {
        log_error("the registry's configuration is set aside: run --remove-service or "
                  "--install-service again");
        return EXIT_FAILURE;
    }
    if (!config_load(sources, &config) || !settings_settle(&config, PURPOSE_RUN))
        return EXIT_FAILURE;
    state_swap_config(&config, false);
    registry_report_idle_protocols(&state.config);
    if (state.config.protocols.count > 0 || state.config.routes.count > 0)
        return EXIT_SUCCESS;

    /* A file may gain routes at a reload, and a service protocols from an installer. */
    const bool may_gain = sources->file || is_service;
    log_line(may_gain ? LOG_INFO : LOG_ERROR,
             "rtmhost: nothing to run: no protocol or route is configured");
    return may_gain ? EXIT_SUCCESS : EXIT_USAGE;
}

int manager_prepare(const struct run_options *options, bool is_service)
{
    const struct config_sources *sources = &options->sources;
    struct problem problem;
    WSADATA sockets;

    if (options->log && !log_to_file(options->log, &problem)) {
        log_error("%s", problem.text);
        return EXIT_FAILURE;
    }

    /* Requests that come early wait for this. */
    router_lock();
    if (!signals_listen() || !watch_start() || WSAStartup(MAKEWORD(2, 2), &sockets) != 0) {
        log_error("cannot set up its threads and sockets");
        return EXIT_FAILURE;
    }
    if (!claim_places(sources, is_service))
        return EXIT_FAILURE;

    /* Before any DLL loads, since one may register in its DllMain, and ours must be first. */
    if (!table_open(&problem)) {
        log_error("%s", problem.text);
        return EXIT_FAILURE;
    }
    return configure(sources, is_service);
}

static bool start(bool is_service)
{
    if (!poller_start(is_service ? BOOT_SECONDS : 0))
        return false;
    own_routes_update();
    state.router_id = state.config.router_id != 0 ? state.config.router_id : lowest_address();
    if (!router_start()) {
        log_error("no protocol could be started");
        if (!is_service)
            return false;
    }
    router_report_waiting();
    log_info("running");
    router_unlock();
    return true;
}

int manager_run(bool is_service)
{
    if (!start(is_service))
        return EXIT_FAILURE;
    signals_await_stop();
    router_lock();
    log_info("stopping");
    poller_stop();

    /*
     * Deregistering calls back the entities that remain, and a protocol that failed may hang in
     * that callback.
     */
    if (!router_stop())
        return EXIT_FAILURE;
    own_routes_withdraw();
    table_close();
    return EXIT_SUCCESS;
}
