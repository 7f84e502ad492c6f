/* epoll hands out the ready descriptors in turn, so a busy client starves no other. */
#include "rtm-run/base/poller.h"

#include <unistd.h>

enum {
    SERVED_PER_TURN = 16
};

int poller_create(void)
{
    const int poller = epoll_create1(EPOLL_CLOEXEC);

    if (poller < 0)
        fail("cannot wait for clients: %s", last_error());
    return poller;
}

void poller_set(int poller, int operation, int descriptor, uint32_t events, struct pollee *pollee)
{
    struct epoll_event interest = {.events = events, .data.ptr = pollee};

    if (epoll_ctl(poller, operation, descriptor, &interest) != 0)
        fail("cannot wait for a client: %s", last_error());
}

/* A child may have a copy of the descriptor for a moment, which would keep it in the poller. */
void poller_close(int poller, int descriptor)
{
    epoll_ctl(poller, EPOLL_CTL_DEL, descriptor, NULL);
    close(descriptor);
}

bool poller_serve(int poller)
{
    struct epoll_event ready[SERVED_PER_TURN];
    const int count = epoll_wait(poller, ready, SERVED_PER_TURN, 0);

    for (int i = 0; i < count; i++) {
        struct pollee *pollee = ready[i].data.ptr;

        pollee->serve(pollee);
    }
    return count > 0;
}
