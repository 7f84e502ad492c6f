/* The script in WINE, which kernel.sh writes, sends one answer of its own before it runs Wine. */
#define _GNU_SOURCE
#include "bench/kernel/native/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/meters.h"

static _Noreturn void become_program(const struct paths *paths, enum way way)
{
    const char *wine = getenv("WINE");

    if (way == IMPORTING)
        execl(paths->rtm_run, "rtm-run", "--import", paths->program, paths->routes, NULL);
    else if (way == MIRRORED)
        execl(paths->rtm_run, "rtm-run", paths->program, paths->routes, NULL);
    else if (way == FOR_ALL)
        execl(paths->rtm_run, "rtm-run", "--all", paths->program, paths->routes, NULL);
    else if (wine)
        execl(wine, wine, paths->program, paths->routes, NULL);
    _exit(EXIT_FAILURE);
}

struct program program_start(const struct paths *paths, enum way way)
{
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};

    must_hold(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "making pipes");

    const struct program program = {.pid = fork(), .orders = input[1], .answers = output[0]};

    if (program.pid == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        become_program(paths, way);
    }
    close(input[0]);
    close(output[1]);
    if (way == FOR_ALL)
        carry_out(&program, TELL_CPU_MS);
    else
        await_answer(&program);
    return program;
}

void program_end(const struct program *program)
{
    int status = -1;

    close(program->orders);
    must_hold(waitpid(program->pid, &status, 0) > 0 && status == 0, "the program's end");
    close(program->answers);
}

void give_order(const struct program *program, enum order order)
{
    must_hold(write(program->orders, &(char){(char)order}, 1) == 1, "giving an order");
}

uint32_t await_answer(const struct program *program)
{
    uint32_t answer = 0;

    must_hold(read(program->answers, &answer, sizeof answer) == sizeof answer,
              "the program's answer");
    return answer;
}

uint32_t carry_out(const struct program *program, enum order order)
{
    give_order(program, order);
    return await_answer(program);
}

void run_command(char *const words[], const char *output)
{
    posix_spawn_file_actions_t actions;
    int status = -1;
    pid_t child = 0;

    posix_spawn_file_actions_init(&actions);
    if (output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    must_hold(posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0 &&
                  waitpid(child, &status, 0) == child && status == 0,
              words[0]);
    posix_spawn_file_actions_destroy(&actions);
}

double rtm_run_cpu_seconds(const struct program *program)
{
    struct timespec used = {0};
    clockid_t clock = 0;

    must_hold(clock_getcpuclockid(program->pid, &clock) == 0 && clock_gettime(clock, &used) == 0,
              "rtm-run's clock");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

double rtm_run_resident_bytes(const struct program *program)
{
    char text[128];

    snprintf(text, sizeof text, "/proc/%d/statm", program->pid);

    FILE *file = fopen(text, "r");

    must_hold(file && fgets(text, sizeof text, file), "rtm-run's memory");
    fclose(file);
    return strtod(text + strcspn(text, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
}
