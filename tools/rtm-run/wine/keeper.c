/* Starts the keeper on two pipes, gives it its orders, and reads its reports. */
#include "rtm-run/wine/keeper.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "rtm-run/base/loop.h"
#include "rtm-run/wine/keeper_image.h"
#include "rtm-run/wine/wine.h"

enum {
    /* However short the grace, every service is sent STOP, and that takes a moment. */
    LAST_CHANCE_MS = 1000
};

void keeper_start(struct keeper *keeper, int folder)
{
    static char path[] = "C:\\windows\\rtm-run\\all\\" KEEPER_FILE;
    char time[32];
    struct timespec now;
    int orders[2];
    int reports[2];

    keeper_image_write(folder);
    if (pipe2(orders, O_CLOEXEC) != 0 || pipe2(reports, O_CLOEXEC) != 0 ||
        fcntl(reports[0], F_SETFL, O_NONBLOCK) != 0)
        die("cannot start a process: %s", last_error());
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(time, sizeof time, "%" PRId64, (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000);

    char *const command[] = {path, time, NULL};
    const struct wine_job job = {.command = command, .input = orders[0], .output = reports[1]};

    *keeper = (struct keeper){.process = wine_start(&job),
                              .folder = folder,
                              .orders = orders[1],
                              .reports = reports[0],
                              .hurry_at = NEVER,
                              .give_up_at = NEVER};
    close(orders[0]);
    close(reports[1]);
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
    if (strcmp(line, KEEPER_READY) == 0)
        keeper->ready = true;
}

static void close_reports(struct keeper *keeper)
{
    if (keeper->reports < 0)
        return;
    loop_unwatch(keeper->reports);
    close(keeper->reports);
    keeper->reports = -1;
}

/* As much as a pipe holds, and no more, so that a flood starves nobody. */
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

    /* If it has stopped listening it is of no more use, and its end gets reported. */
    if (write(keeper->orders, &byte, 1) != 1)
        kill(-keeper->process, SIGKILL);
}

void keeper_poll(struct keeper *keeper)
{
    const uint64_t now = now_ms();

    if (keeper->process == 0)
        return;
    read_reports(keeper);
    if (keeper->hurry_at <= now) {
        keeper->hurry_at = NEVER;
        give_order(keeper, KEEPER_HURRY);
    }
    if (keeper->give_up_at <= now) {
        keeper->give_up_at = NEVER;
        keeper->given_up = true;
        kill(-keeper->process, SIGKILL);
    }
}

uint64_t keeper_deadline(const struct keeper *keeper)
{
    return keeper->process == 0 ? NEVER : earlier(keeper->hurry_at, keeper->give_up_at);
}

/* A service that is stuck may hold up those that it depends on for half of the time. */
void keeper_stop_services(struct keeper *keeper, uint64_t deadline)
{
    const uint64_t now = now_ms();
    const uint64_t left = deadline > now ? deadline - now : 0;

    if (keeper->process == 0)
        return;
    if (!keeper->asked)
        give_order(keeper, KEEPER_STOP);
    keeper->asked = true;
    keeper->hurry_at = earlier(keeper->hurry_at, now + left / 2);
    keeper->give_up_at =
        earlier(keeper->give_up_at, now + (left > LAST_CHANCE_MS ? left : LAST_CHANCE_MS));
}

enum keeper_end keeper_ended(struct keeper *keeper)
{
    read_reports(keeper);
    close_reports(keeper);
    close(keeper->orders);
    unlinkat(keeper->folder, KEEPER_FILE, 0);
    keeper->process = 0;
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
    return *keeper->running || keeper->given_up ? KEEPER_UNHEEDED : KEEPER_LOST;
}
