/* One epoll descriptor for many clients, each with the function that serves it. */
#ifndef RTM_RUN_BASE_POLLER_H
#define RTM_RUN_BASE_POLLER_H

#include <sys/epoll.h>

#include "rtm-run/base/common.h"

/* A caller embeds this, and gets it back. */
struct pollee {
    void (*serve)(struct pollee *pollee);
};

#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

int poller_create(void);
/* As epoll_ctl. */
void poller_set(int poller, int operation, int descriptor, uint32_t events, struct pollee *pollee);
/* Takes the descriptor out, if it is in, and closes it. */
void poller_close(int poller, int descriptor);
/* Serves a bounded number of those that are ready. None may free another. False if none was. */
bool poller_serve(int poller);

#endif
