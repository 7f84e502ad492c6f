/*
 * rtm-run runs Windows programs under Wine, and is the machine's side of their routing tables.
 *
 *     rtm.dll <--FIFOs--> ipc --------> |     | --> krt --netlink--> Linux
 *     iphlpapi.dll <----> iphelper <--> | rib | <-- krt <--events------'
 *     rtmctl <--socket--> control <---- |     |
 *
 * This file joins the parts, which then run as tasks of base/loop.h.
 */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "rtm-run/control/control.h"
#include "rtm-run/iface/resolvconf.h"
#include "rtm-run/ipc/listener.h"
#include "rtm-run/ipc/peer.h"
#include "rtm-run/iphelper/clients.h"
#include "rtm-run/krt/kernel.h"
#include "rtm-run/tunnel/tunnels.h"
#include "rtm-run/wine/dll_check.h"
#include "rtm-run/wine/folder.h"
#include "rtm-run/wine/program.h"
#include "rtm-run/wine/wine.h"

enum {
    /* For the first table, before the user is told that none has come. */
    PATIENCE_MS = 30000
};

struct run {
    struct options options;
    struct rib rib;
    struct kernel kernel;
    struct ifaces ifaces;
    struct tables tables;
    struct clients clients;
    struct service *services[WIRE_SERVICE_COUNT];
    struct listener listeners[FOLDER_COUNT];
    struct control control;
    struct program program;
    bool expects_table;
    struct task patience; /* scheduled while the user may yet have to be told */
};

/* A socket of ours would take the number of a closed standard stream, and get what is printed. */
static void fill_standard_streams(void)
{
    int descriptor;

    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

/* Each table takes two descriptors. Wine raises its own limit in the same way. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool lacks_table(const struct run *run)
{
    return run->expects_table && !run->listeners[FOLDER_IN_TMP].was_greeted &&
           !run->listeners[FOLDER_IN_PREFIX].was_greeted;
}

static void warn_if_no_table_came(struct task *task)
{
    const struct run *run = OWNER_OF(task, struct run, patience);

    warn_of_loaded_releases();
    if (!lacks_table(run))
        return;
    say("no routing table has connected%s, so nothing is mirrored. %s If it uses IP Helper, "
        "route or netsh, run rtm-install --ip-helper.",
        run->program.finished ? "" : " yet",
        run->options.all
            ? "Does the program use rtm.dll, in instance 0, and run in this WINEPREFIX?"
            : "If a service or a program that was already running makes the routes, use --all. "
              "Otherwise: does the program use rtm.dll, in instance 0, and does a sandbox let "
              "it see WINEPREFIX and " WIRE_VARIABLE "?");
}

static void start(struct run *run, int dns_agent)
{
    const struct options *options = &run->options;
    struct mnl_socket *socket = options->dry_run ? netlink_open(0) : kernel_open_privileged();
    const struct folders *folders = folders_create(options);

    rib_init(&run->rib, options, &run->kernel.task);
    dll_links_repair(folders);
    run->expects_table = dll_check(options->command[0]) && options->command[0] && !options->quiet;
    run->services[WIRE_MIRROR] = &run->tables.service;
    run->services[WIRE_HELPER] = &run->clients.service;
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++)
        listener_open(&run->listeners[place], folders->descriptors[place], run->services);
    kernel_open(&run->kernel, socket, &run->rib);
    run->ifaces = (struct ifaces){
        .kernel = &run->kernel, .socket = netlink_open(0), .expiry.run = addresses_expire};
    dns_open(&run->ifaces, dns_agent);
    run->services[WIRE_TUNNEL] = tunnels_open(&run->ifaces, options);
    if (!options->dry_run)
        addresses_recover(run->ifaces.socket, run->kernel.owner.params.protocol);
    tables_init(&run->tables, &run->kernel);
    clients_open(&run->clients, &run->tables, &run->ifaces);
    control_open(&run->control, folders->descriptors[FOLDER_IN_PREFIX], &run->ifaces);
    peer_follow_session(&run->program.process);
    program_start(&run->program, options, folders->path, folders->descriptors[FOLDER_IN_PREFIX]);
    allow_many_descriptors();
    run->patience.run = warn_if_no_table_came;
    task_schedule(&run->patience, now_ms() + PATIENCE_MS);
}

/* A program that has been asked to stop may give any status, but must not have been killed. */
static bool has_failed(const struct program *program)
{
    if (program->signalled_at == NEVER)
        return program->exit_status != 0;
    return program->process != 0 && program->hurried && program->exit_status > EXIT_SIGNALLED;
}

/* What the tables have sent so far still counts. */
static void note_stopping(struct run *run)
{
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++)
        service_drain(&run->listeners[place].service);
    service_drain(&run->tables.service);
    if (run->options.keep || (run->rib.has_kill_switch && has_failed(&run->program)))
        offers_freeze(&run->rib);
    run->control.reporter.stopping = true;
}

/* Under --all, programs that we did not start do not keep the run alive. */
static bool is_over(const struct run *run)
{
    return run->program.finished &&
           (run->tables.service.count == 0 || run->program.forced || run->options.all);
}

static void serve(struct run *run)
{
    while (!is_over(run)) {
        loop_turn();
        if (run->program.stopping && !run->control.reporter.stopping)
            note_stopping(run);
    }
}

static void end(struct run *run)
{
    note_stopping(run);
    if (run->patience.is_scheduled && lacks_table(run) && run->program.process != 0 &&
        run->program.exit_status != EXIT_NO_WINE && run->program.exit_status != EXIT_TROUBLE)
        warn_if_no_table_came(&run->patience);
    service_close(&run->tables.service);

    const uint32_t rows = clients_undo_changes(&run->clients);

    if (rows > 0 && !run->options.all && !run->options.dry_run && !run->options.quiet &&
        run->program.signalled_at == NEVER)
        say("removed the %u route%s that the program had added, since it has ended. Under rtm-run "
            "--all, routes outlast their programs",
            rows, rows == 1 ? "" : "s");
    if (run->rib.frozen && run->rib.has_kill_switch && !run->options.quiet)
        say("the machine's default route stays out of use, and the run's routes stay in the "
            "kernel. "
            "rtm-run --flush ends that");
    service_close(run->services[WIRE_TUNNEL]);
    addresses_undo(&run->ifaces);
    dns_close(&run->ifaces);
    kernel_close(&run->kernel, ledger_has_entries(&run->clients.helper.table.ledger));
    /* Only now, so that subscribers hear what has gone, and find none of it in /proc. */
    service_close(&run->clients.service);
    control_close(&run->control);
}

int main(int count, char **arguments)
{
    static struct run run;

    run.options = options_parse(count, arguments);
    fill_standard_streams();

    const struct options *options = &run.options;
    const int dns_agent =
        options->flush || (options->allows_tunnel && !options->no_dns && !options->dry_run)
            ? resolvconf_start()
            : -1;

    privilege_reduce();
    if (run.options.flush) {
        struct mnl_socket *socket = kernel_open_privileged();

        owner_flush(socket, &run.options);
        settings_recover(socket, 0);
        addresses_recover(socket, 0);
        resolvconf_stop(dns_agent);
        mnl_socket_close(socket);
        return 0;
    }
    start(&run, dns_agent);
    serve(&run);
    end(&run);
    return run.program.exit_status;
}
