/*
 * The commands that users type, each beside its like. A time includes the command's start. The
 * Windows programs are in the current folder.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>

#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

#define SCRIPT "/tmp/script"
#define BATCH_FILE "/tmp/batch.bat"
#define OUTPUT "/tmp/output"

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    must_hold(file != NULL, path);
    return file;
}

static uint32_t count_in_output(char sought)
{
    FILE *file = open_file(OUTPUT, "r");
    uint32_t count = 0;

    for (int each; (each = getc_unlocked(file)) != EOF;)
        count += each == sought;
    fclose(file);
    return count;
}

static double time_command(char *const words[], uint32_t count)
{
    /* Freeing the last command's output is no part of this one's work. */
    unlink(OUTPUT);

    double start = seconds_now();

    run_command(words, OUTPUT);
    return lap(&start, count);
}

/* Each line has one of the table's networks between the two texts. They lie all over the table. */
static void write_script(const struct work *work, const char *before, const char *after)
{
    FILE *file = open_file(SCRIPT, "w");

    for (uint32_t i = 0; i < script_lines(work); i++) {
        const struct network *network =
            &work->networks.items[(uint64_t)i * work->count / script_lines(work)];
        const uint8_t *bytes = network->bytes;

        fprintf(file, "%s %u.%u.%u.%u/%u %s\n", before, bytes[0], bytes[1], bytes[2], bytes[3],
                network->length, after);
    }
    must_hold(fclose(file) == 0, "writing a script");
}

/* Each line's verb stands between the two texts of `before`. */
static void time_scripts(const struct work *work, const char *row, char *const command[],
                         const char *const before[2], const char *after)
{
    static const char *const verbs[] = {"add", "delete"};
    char text[64];

    for (uint32_t i = 0; i < 2; i++) {
        snprintf(text, sizeof text, "%s %s %s", before[0], verbs[i], before[1]);
        write_script(work, text, after);
        snprintf(text, sizeof text, "%s ns", verbs[i]);
        print_figure(row, text, time_command(command, script_lines(work)));
        must_hold(routes_in_kernel() == (i == 0 ? script_lines(work) : 0), "a script's routes");
    }
}

void trial_netsh(const struct paths *paths, const struct work *work)
{
    time_scripts(work, "ip -batch", (char *[]){"ip", "-batch", SCRIPT, NULL},
                 (const char *[]){"route", ""}, "dev table via 192.0.2.1 metric 256");

    const struct program program = program_start(paths, FOR_ALL);
    char script[] = "Z:" SCRIPT;

    time_scripts(work, "netsh -f, x64", (char *[]){"wine", "./netsh.exe", "-f", script, NULL},
                 (const char *[]){"interface ipv4", "route"}, "table 192.0.2.1 store=active");
    must_hold(count_in_output('\n') == script_lines(work), "a result for each line");
    program_end(&program);
}

static double time_batch_file(const char *program)
{
    FILE *file = open_file(BATCH_FILE, "w");

    for (uint32_t i = 0; i < BATCH_FILE_LINES; i++)
        fprintf(file, "@.\\%s add 10.0.%u.0 mask 255.255.255.0 198.51.100.1\r\n", program, i);
    must_hold(fclose(file) == 0, "writing a batch file");
    return time_command((char *[]){"wine", "cmd", "/c", "Z:\\tmp\\batch.bat", NULL},
                        BATCH_FILE_LINES);
}

void trial_route(const struct paths *paths)
{
    const struct program program = program_start(paths, FOR_ALL);

    print_figure("an empty program", "add ms", time_batch_file("bench-empty.exe") / 1e6);
    print_figure("route.exe, x64", "add ms", time_batch_file("route.exe") / 1e6);
    must_hold(routes_in_kernel() == BATCH_FILE_LINES, "a batch file's routes");
    program_end(&program);
}

void trial_rtmctl(const struct paths *paths, const struct networks *networks)
{
    const struct program program = start_registered(paths, FOR_ALL);

    carry_out(&program, ADD_TABLE);
    await_table(networks);
    print_figure("ip route", "JSON ns",
                 time_command((char *[]){"ip", "-j", "route", NULL}, networks->count));
    must_hold(count_in_output('{') >= networks->count, "an object for each route");
    print_figure("rtmctl show", "JSON ns",
                 time_command((char *[]){"rtmctl", "--json", "show", NULL}, networks->count));
    must_hold(count_in_output('\n') == networks->count + 2, "a line for each route");
    print_figure("ip route", "text ns",
                 time_command((char *[]){"ip", "route", NULL}, networks->count));
    print_figure("rtmctl show", "text ns",
                 time_command((char *[]){"rtmctl", "show", NULL}, networks->count));
    must_hold(count_in_output('\n') == networks->count, "a line for each route");
    unlink(OUTPUT);
    program_end(&program);
}
