/*
 * rtm-run runs a Windows program under Wine, and mirrors its routes into the kernel.
 *
 *     rtm.dll --FIFO--> connection --> parser --> rib --> kernel --netlink--> Linux
 *                                                  ^------ watch <-------------'
 *
 * One thread does it all. It does a bounded amount of each job in turn, so that none starves.
 */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"
#include "dll_check.h"
#include "kernel.h"
#include "privilege.h"
#include "program.h"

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

static int time_until(uint64_t deadline)
{
    const uint64_t now = now_ms();

    return deadline <= now ? 0 : (int)earlier(deadline - now, INT_MAX);
}

/* `kernel` is NULL in a dry run. */
static void serve(struct program *program, struct wire *wire, struct kernel *kernel)
{
    struct pollfd inputs[] = {
        {.fd = program->signals, .events = POLLIN},
        {.fd = wire->descriptor, .events = POLLIN},
        {.fd = kernel ? kernel_descriptor(kernel) : -1, .events = POLLIN},
    };

    do {
        const uint64_t deadline =
            earlier(program_deadline(program), kernel ? kernel_deadline(kernel) : NEVER);

        poll(inputs, sizeof inputs / sizeof *inputs, time_until(deadline));
        program_poll(program);
        wire_read(wire);
        if (kernel)
            kernel_work(kernel);
    } while (!program->finished || (wire->active_count > 0 && !program->forced));
}

static int open_folder_of_all(void)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/drive_c/windows/rtm-run", wine_prefix());
    mkdir(path, 0700);
    snprintf(path, sizeof path, "%s/drive_c/windows/rtm-run/all", wine_prefix());
    mkdir(path, 0700);
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int main(int count, char **arguments)
{
    static struct kernel kernel;
    const struct options options = options_parse(count, arguments);
    struct rib rib = {0};
    struct wire wire;
    struct program program;

    fill_standard_streams();
    privilege_reduce();
    if (!options.dry_run)
        kernel_open(&kernel, &rib, &options);
    dll_check(options.command[0]);
    wire_open(&wire, &rib, options.dry_run);
    program_start(&program, &options, wire.folder.path, options.all ? open_folder_of_all() : -1);

    serve(&program, &wire, options.dry_run ? NULL : &kernel);

    wire_close(&wire);
    if (!options.dry_run)
        kernel_close(&kernel);
    rib_free(&rib);
    return program.exit_status;
}
