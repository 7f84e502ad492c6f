/* Brings the router's parts up in order, waits for a shutdown, and takes them down. */
#include "rtmhost/manager.h"

#include "common/command_line.h"
#include "lib/os/win32_thread.h"
#include "lib/router/admin.h"
#include "lib/text/wide.h"
#include "rtmhost/admin/instance.h"
#include "rtmhost/admin/listener.h"
#include "rtmhost/base/news.h"
#include "rtmhost/config/installed.h"
#include "rtmhost/config/sources.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/router/router.h"
#include "rtmhost/routes/own_routes.h"
#include "rtmhost/routes/table.h"

enum {
    POLL_MILLISECONDS = 250,
    BOOT_SECONDS = 60, /* by which Wine's network driver may start later than the service */
};

/* An rtmhost with neither a file nor --protocol would only run the router's protocols again. */
static bool claim_pipes(const struct config_sources *sources, bool is_service)
{
    if (!instance_claim(sources))
        return false;
    if (sources->file && !is_service)
        return true;
    if (listener_start(ADMIN_PIPE))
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
    if (key_exists(KEPT_KEY)) {
        log_error("the registry's configuration is set aside: run --remove-service or "
                  "--install-service again");
        return EXIT_FAILURE;
    }

    struct config *config = config_load(sources);
    if (!config || !validate_config(config, PURPOSE_RUN))
        return EXIT_FAILURE;
    state_open(config);
    installed_report_idle(config);
    if (config->protocols.count > 0 || config->routes.count > 0)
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

    /* Requests that come early wait for this lock, until the protocols have started. */
    router_lock();
    if (!watchdog_start() || WSAStartup(MAKEWORD(2, 2), &sockets) != 0) {
        log_error("cannot set up its threads and sockets");
        return EXIT_FAILURE;
    }
    if (!claim_pipes(sources, is_service))
        return EXIT_FAILURE;

    /* The manager's entities must be the first, and a DLL may register one in its DllMain. */
    if (!table_open(&problem)) {
        log_error("%s", problem.text);
        return EXIT_FAILURE;
    }
    return configure(sources, is_service);
}

/* Logs a failure to list the interfaces, unless the poll before had the same. */
static DWORD report_poll(DWORD status, DWORD status_before)
{
    if (status != NO_ERROR && status != status_before)
        log_error("cannot list the interfaces (%s)", error_text(status).text);
    return status;
}

static DWORD WINAPI poll_until_shutdown(void *stopped)
{
    for (DWORD status = NO_ERROR; !shutdown_await(0);) {
        if (news_await(POLL_MILLISECONDS) || status != NO_ERROR)
            status = report_poll(router_poll(), status);
        else
            own_routes_follow_gateways();
    }
    SetEvent(stopped);
    return thread_retire();
}

/* Polling has a thread of its own, because the protocols may take long to start. The result
 * is an event that is set when polling has stopped. */
static HANDLE start_polling(bool is_service)
{
    const ULONGLONG deadline = GetTickCount64() + (is_service ? BOOT_SECONDS * 1000 : 0);
    DWORD status;

    while ((status = router_poll()) != NO_ERROR && GetTickCount64() < deadline)
        Sleep(POLL_MILLISECONDS);
    if (report_poll(status, NO_ERROR) != NO_ERROR)
        return NULL;

    HANDLE stopped = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (stopped && CloseHandle(win32_thread_create(poll_until_shutdown, stopped)))
        return stopped;
    log_error("cannot start the thread that polls the interfaces");
    return NULL;
}

static bool start(bool is_service)
{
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
    HANDLE poller = start_polling(is_service);

    if (!poller || !start(is_service))
        return EXIT_FAILURE;
    shutdown_await(INFINITE);
    router_lock();
    log_info("stopping");
    WaitForSingleObject(poller, INFINITE);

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
