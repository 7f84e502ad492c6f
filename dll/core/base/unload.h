/* How a layer frees what it keeps outside the tables, when the library is unloaded. */
#ifndef CORE_BASE_UNLOAD_H
#define CORE_BASE_UNLOAD_H

#include <stdatomic.h>
#include <stdbool.h>

/* A static object. It runs when no other thread does, after every observer has been dismissed. */
struct unload_hook {
    void (*run)(void);
    atomic_bool added;
    struct unload_hook *next;
};

/* Needs no lock. Adding a hook again does nothing. */
void unload_hook_add(struct unload_hook *hook);
void unload_hooks_run(void);

#endif
