/*
 * The service of lib/wire/mirror.h. Each stream is one table of rtm.dll, and a source of routes. A
 * table that does not read what it imports has one buffer waiting for it, and no more.
 */
#ifndef RTM_RUN_IPC_TABLES_H
#define RTM_RUN_IPC_TABLES_H

#include "rtm-run/ipc/stream.h"
#include "rtm-run/krt/kernel.h"

struct tables {
    struct service service;
    struct kernel *kernel;
    struct task link_follower;
    struct mirror_links links[FAMILY_COUNT];
};

void tables_init(struct tables *tables, struct kernel *kernel);
/* Finds out who writes to the FIFO, and warns if that is in another network namespace. */
void tables_identify(const struct tables *tables, int up, struct control_table *about);

#endif
