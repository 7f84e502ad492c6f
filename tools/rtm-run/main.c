/*
 * rtm-run runs Windows programs under Wine, and is the machine's side of their routing tables.
 *
 *     rtm.dll --FIFO--> connection --> offer --> rib --> plan --> requests --netlink--> Linux
 *        ^------FIFO--- connection <-- feed <----'|^---- foreign <-- watch <--------------'
 *     rtmctl <--socket- control <----- report <---'|
 *     iphlpapi.dll <--FIFO--> clients <--> helper <-'
 *
 * One thread does it all. It does a bounded amount of each job in turn, so that none starves, and
 * never waits for a client.
 */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "rtm-run/control/control.h"
#include "rtm-run/ipc/door.h"
#include "rtm-run/ipc/spares.h"
#include "rtm-run/iphelper/clients.h"
#include "rtm-run/wine/dll_check.h"
#include "rtm-run/wine/dll_links.h"
#include "rtm-run/wine/folder.h"
#include "rtm-run/wine/privilege.h"
#include "rtm-run/wine/program.h"

enum {
    /* With more than these waiting for the kernel, the tables' FIFOs are left to fill. */
    MAX_QUEUED_CHANGES = 8192,
    /* Enough to empty a full FIFO, whose greeting is read by itself. */
    READS_TO_DRAIN = 18,
    /* For the first table, before the user is told that none has come. */
    PATIENCE_MS = 30000,
};

struct run {
    struct options options;
    struct rib rib;
    struct sources sources;
    struct offers offers;
    struct connections connections;
    struct door doors[FOLDER_COUNT];
    struct spares spares;
    struct kernel kernel;
    struct helper helper;
    struct clients clients;
    struct control control;
    struct program program;
    uint64_t end_of_patience; /* NEVER once the user has been told, or need not be */
};

/*
 * If a standard stream were closed, a socket of ours would take its number and get what is printed.
 */
static void fill_standard_streams(void)
{
    int descriptor;

    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

/* Each table takes two. Wine raises its own limit in the same way. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void start(struct run *run)
{
    const struct options *options = &run->options;
    struct mnl_socket *socket = options->dry_run ? netlink_open(0) : kernel_open_privileged();
    const struct folders *folders = folders_create(options);

    rib_init(&run->rib);
    sources_init(&run->sources, &run->rib);
    run->offers = (struct offers){.sources = &run->sources, .options = options};
    connections_init(&run->connections, &run->offers);
    dll_links_repair(folders);

    const bool expects_table = dll_check(options->command[0]);

    spares_open(&run->spares, &run->connections, folders->descriptors[FOLDER_IN_TMP],
                folders->path);
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++)
        door_open(&run->doors[place], &run->connections, folders->descriptors[place]);
    kernel_open(&run->kernel, socket, &run->offers);
    helper_open(&run->helper, &run->kernel, &run->offers);
    clients_open(&run->clients, &run->helper, &run->connections);
    control_open(&run->control, folders->descriptors[FOLDER_IN_PREFIX], &run->kernel, &run->offers);
    program_start(&run->program, options, folders->path, folders->descriptors[FOLDER_IN_PREFIX]);
    allow_many_descriptors();
    run->end_of_patience = options->command[0] && expects_table ? now_ms() + PATIENCE_MS : NEVER;
}

static void warn_if_no_table_came(struct run *run)
{
    if (run->end_of_patience != NEVER && !run->connections.has_had_any)
        say("no routing table has connected%s, so nothing is mirrored. %s If it uses IP Helper, "
            "route or netsh, run install.sh --ip-helper.",
            run->program.finished ? "" : " yet",
            run->options.all
                ? "Does the program use rtm.dll, in instance 0, and run in this WINEPREFIX?"
                : "If a service or a program that was already running makes the routes, use --all. "
                  "Otherwise: does the program use rtm.dll, in instance 0, and does a sandbox let "
                  "it see WINEPREFIX and " MIRROR_VARIABLE "?");
    run->end_of_patience = NEVER;
}

/* What the tables have sent so far still counts. */
static void note_stopping(struct run *run)
{
    for (uint32_t reads = 0; reads < READS_TO_DRAIN && connections_read(&run->connections);
         reads++) {
    }
    if (run->options.keep)
        offers_freeze(&run->offers);
    run->control.reporter.stopping = true;
}

/* True if there is more to do at once. */
static bool take_turn(struct run *run)
{
    program_poll(&run->program);
    run->connections.session = run->program.process;
    if (run->program.stopping && !run->control.reporter.stopping)
        note_stopping(run);
    if (run->rib.queue_lengths[QUEUE_CHANGES] < MAX_QUEUED_CHANGES)
        connections_read(&run->connections);
    for (enum folder_place place = 0; place < FOLDER_COUNT; place++)
        door_work(&run->doors[place]);
    clients_read(&run->clients);
    rows_expire(&run->helper.rows);
    sources_work(&run->sources);
    kernel_work(&run->kernel);
    if (run->end_of_patience <= now_ms())
        warn_if_no_table_came(run);

    const bool can_help = clients_answer(&run->clients);
    const bool can_write = connections_write(&run->connections);
    const bool can_answer = control_work(&run->control);

    return rib_reap(&run->rib) || can_help || can_write || can_answer;
}

static int time_to_wait(const struct run *run)
{
    const uint64_t deadlines[] = {
        program_deadline(&run->program),
        kernel_deadline(&run->kernel),
        door_deadline(&run->doors[FOLDER_IN_TMP]),
        door_deadline(&run->doors[FOLDER_IN_PREFIX]),
        run->sources.next_work,
        run->helper.rows.next_expiry,
        run->clients.deadline,
        run->end_of_patience,
    };
    const uint64_t now = now_ms();
    uint64_t wait = INT_MAX;

    for (size_t i = 0; i < sizeof deadlines / sizeof *deadlines; i++)
        wait = earlier(wait, deadlines[i] - earlier(deadlines[i], now));
    return (int)wait;
}

/* Under --all, programs that we did not start do not keep the run alive. */
static bool is_over(const struct run *run)
{
    return run->program.finished &&
           (run->connections.active_count == 0 || run->program.forced || run->options.all);
}

static void serve(struct run *run)
{
    struct pollfd inputs[] = {
        {.fd = run->program.signals, .events = POLLIN},
        {.fd = run->connections.readable, .events = POLLIN},
        {.fd = run->connections.writable, .events = POLLIN},
        {.fd = kernel_descriptor(&run->kernel), .events = POLLIN},
        {.fd = run->clients.poller, .events = POLLIN},
        {.fd = run->control.poller, .events = POLLIN},
    };

    for (bool is_busy = take_turn(run); !is_over(run); is_busy = take_turn(run))
        poll(inputs, sizeof inputs / sizeof *inputs, is_busy ? 0 : time_to_wait(run));
}

static void end(struct run *run)
{
    note_stopping(run);
    if (run->program.process != 0 && run->program.exit_status != EXIT_NO_WINE &&
        run->program.exit_status != EXIT_TROUBLE)
        warn_if_no_table_came(run);
    connections_close(&run->connections);
    helper_close(&run->helper);
    kernel_close(&run->kernel, &run->sources);
    /* Only now, so that listeners hear what has gone, and find none of it in /proc. */
    clients_close(&run->clients);
    control_close(&run->control);
}

int main(int count, char **arguments)
{
    static struct run run;

    run.options = options_parse(count, arguments);
    fill_standard_streams();
    privilege_reduce();
    if (run.options.flush) {
        run.kernel.socket = kernel_open_privileged();
        tenure_flush(run.kernel.socket, &run.options);
        settings_recover(run.kernel.socket, 0);
        return 0;
    }
    start(&run);
    serve(&run);
    end(&run);
    return run.program.exit_status;
}
