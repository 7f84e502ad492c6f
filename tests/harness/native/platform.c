#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L

#include "harness/platform.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct thread {
    pthread_t id;
    void (*body)(void *);
    void *argument;
};

static void *enter_thread(void *argument)
{
    const struct thread *thread = argument;

    thread->body(thread->argument);
    return NULL;
}

struct thread *thread_start(void (*body)(void *), void *argument)
{
    struct thread *thread = malloc(sizeof *thread);

    if (!thread)
        abort();
    *thread = (struct thread){.body = body, .argument = argument};
    if (pthread_create(&thread->id, NULL, enter_thread, thread) != 0)
        abort();
    return thread;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}

uintptr_t thread_id(void)
{
    return (uintptr_t)pthread_self();
}

void sleep_ms(uint32_t duration)
{
    struct timespec span = {.tv_sec = duration / 1000, .tv_nsec = duration % 1000 * 1000000L};

    nanosleep(&span, NULL);
}

uint64_t monotonic_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void set_environment(const char *name, const char *value)
{
    if ((*value ? setenv(name, value, 1) : unsetenv(name)) != 0)
        abort();
}
