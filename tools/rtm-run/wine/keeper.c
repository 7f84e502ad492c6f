#include "rtm-run/wine/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "rtm-run/wine/wine.h"

enum {
    /* However short the grace, every service is sent STOP, and that takes a moment. */
    LAST_CHANCE_MS = 1000
};

#define KEEPER_FILE "rtm-keeper.exe"

/*
 * The keeper travels inside rtm-run, which is often copied alone. tools/rtm-keeper/rules.mk tells
 * the assembler where the two builds are.
 */
#define EMBED(arch)                                                                   \
    __asm__(".pushsection .rodata\n.balign 4\n"                                       \
            "keeper_" #arch "_size: .4byte 2f - 1f\n"                                 \
            "keeper_" #arch ":\n1: .incbin \"" #arch "/" KEEPER_FILE "\"\n"           \
            "2: .popsection");                                                        \
    extern __attribute__((visibility("hidden"))) const uint32_t keeper_##arch##_size; \
    extern __attribute__((visibility("hidden"))) const uint8_t keeper_##arch[]

EMBED(x86_64);
EMBED(i686);

/* A 64-bit prefix may have no 32-bit Wine, so each kind of prefix gets its own build. */
static void write_image(int folder)
{
    const bool is_32_bit = prefix_is_32_bit();
    const size_t size = is_32_bit ? keeper_i686_size : keeper_x86_64_size;

    unlinkat(folder, KEEPER_FILE, 0); /* a run that was killed may have left one */

    const int descriptor =
        openat(folder, KEEPER_FILE, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0700);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!file || fwrite(is_32_bit ? keeper_i686 : keeper_x86_64, size, 1, file) != 1 ||
        fclose(file) != 0)
        die("cannot write %s into the Wine prefix %s: %s", KEEPER_FILE, wine_prefix(),
            last_error());
}

static const char *after(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

static void take_report(struct keeper *keeper, const char *line)
{
    const char *note = after(line, KEEPER_NOTE);
    const char *warning = after(line, KEEPER_WARNING);
    const char *running = after(line, KEEPER_RUNNING);

    if (note || warning)
        say("%s", note ? note : warning);
    if (running)
        snprintf(keeper->running, sizeof keeper->running, "%s", running);
    if (strcmp(line, KEEPER_STOPPED) == 0)
        keeper->all_stopped = true;
    if (strcmp(line, KEEPER_READY) == 0) {
        keeper->ready = true;
        task_wake(keeper->when_ready);
    }
}

static void close_reports(struct keeper *keeper)
{
    if (keeper->reports < 0)
        return;
    loop_unwatch(keeper->reports);
    close(keeper->reports);
    keeper->reports = -1;
}

/* Reads as much as a pipe holds, and no more, so that a flood starves no other task. */
static void read_reports(struct keeper *keeper)
{
    char bytes[65536];
    const ssize_t count = keeper->reports < 0 ? -1 : read(keeper->reports, bytes, sizeof bytes);

    if (count == 0)
        close_reports(keeper);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            keeper->line[keeper->line_length] = '\0';
            keeper->line_length = 0;
            take_report(keeper, keeper->line);
        } else if (keeper->line_length < sizeof keeper->line - 1) {
            keeper->line[keeper->line_length++] = bytes[i];
        }
    }
}

static void give_order(const struct keeper *keeper, enum keeper_order order)
{
    const char byte = (char)order;

    /* A keeper that has stopped listening is of no more use. keeper_ended will report its end. */
    if (write(keeper->orders, &byte, 1) != 1)
        kill(-keeper->process, SIGKILL);
}

static void run_reader(struct task *task)
{
    read_reports(OWNER_OF(task, struct keeper, reader));
}

static void order_hurry(struct task *task)
{
    give_order(OWNER_OF(task, struct keeper, hurry), KEEPER_HURRY);
}

static void give_up(struct task *task)
{
    struct keeper *keeper = OWNER_OF(task, struct keeper, give_up);

    keeper->given_up = true;
    kill(-keeper->process, SIGKILL);
}

void keeper_start(struct keeper *keeper, const char *wire_folder, int folder,
                  struct task *when_ready)
{
    static char path[] = "C:\\windows\\rtm-run\\all\\" KEEPER_FILE;
    char time[32];
    struct timespec now;
    int orders[2];
    int reports[2];

    write_image(folder);
    if (pipe2(orders, O_CLOEXEC) != 0 || pipe2(reports, O_CLOEXEC) != 0 ||
        fcntl(reports[0], F_SETFL, O_NONBLOCK) != 0)
        die("cannot start a process: %s", last_error());
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(time, sizeof time, "%" PRId64, (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000);

    char *const command[] = {path, time, NULL};
    const struct wine_job job = {
        .command = command, .wire_folder = wire_folder, .input = orders[0], .output = reports[1]};

    *keeper = (struct keeper){.process = wine_start(&job),
                              .folder = folder,
                              .orders = orders[1],
                              .reports = reports[0],
                              .when_ready = when_ready,
                              .reader.run = run_reader,
                              .hurry.run = order_hurry,
                              .give_up.run = give_up};
    loop_watch(keeper->reports, EPOLLIN, &keeper->reader);
    close(orders[0]);
    close(reports[1]);
}

/* A stuck service may delay the services that it depends on for half of the time that is left. */
void keeper_stop_services(struct keeper *keeper, uint64_t deadline)
{
    const uint64_t now = now_ms();
    const uint64_t left = deadline > now ? deadline - now : 0;

    if (keeper->process == 0)
        return;
    if (!keeper->asked)
        give_order(keeper, KEEPER_STOP);
    keeper->asked = true;
    task_hasten(&keeper->hurry, now + left / 2);
    task_hasten(&keeper->give_up, now + (left > LAST_CHANCE_MS ? left : LAST_CHANCE_MS));
}

enum keeper_end keeper_ended(struct keeper *keeper)
{
    read_reports(keeper);
    close_reports(keeper);
    close(keeper->orders);
    unlinkat(keeper->folder, KEEPER_FILE, 0);
    keeper->process = 0;
    task_schedule(&keeper->hurry, NEVER);
    task_schedule(&keeper->give_up, NEVER);
    if (keeper->all_stopped)
        return KEEPER_DONE;
    if (*keeper->running)
        say("these services did not stop when asked: %s", keeper->running);
    else if (keeper->given_up)
        say("could not make sure that the services of the Wine prefix %s have stopped",
            wine_prefix());
    else if (keeper->ready)
        say("the Wine prefix %s was shut down, or %s was killed; ending the run", wine_prefix(),
            KEEPER_FILE);
    else
        say("Wine did not start in the prefix %s, so there is nothing to serve", wine_prefix());
    return *keeper->running || keeper->given_up ? KEEPER_SERVICES_LEFT : KEEPER_LOST;
}
