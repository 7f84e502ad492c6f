#include "api/rtmv1/signals.h"

#ifdef _WIN32

HANDLE signal_create(void)
{
    HANDLE signal = CreateEventA(NULL, TRUE, FALSE, NULL);

    EXPECT(signal != NULL);
    return signal;
}

void signal_close(HANDLE signal)
{
    EXPECT(CloseHandle(signal));
}

void signal_set(HANDLE signal)
{
    EXPECT(SetEvent(signal));
}

void signal_reset(HANDLE signal)
{
    EXPECT(ResetEvent(signal));
}

bool signal_wait(HANDLE signal, uint32_t timeout_ms)
{
    return WaitForSingleObject(signal, timeout_ms) == WAIT_OBJECT_0;
}

#else

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int descriptor_of(HANDLE signal)
{
    return (int)(intptr_t)signal;
}

HANDLE signal_create(void)
{
    const int descriptor = eventfd(0, 0);

    EXPECT(descriptor > 0);
    return (HANDLE)(intptr_t)descriptor;
}

void signal_close(HANDLE signal)
{
    EXPECT_EQ(close(descriptor_of(signal)), 0);
}

void signal_set(HANDLE signal)
{
    EXPECT_EQ(eventfd_write(descriptor_of(signal), 1), 0);
}

void signal_reset(HANDLE signal)
{
    eventfd_t count;

    signal_set(signal);
    EXPECT_EQ(eventfd_read(descriptor_of(signal), &count), 0);
}

bool signal_wait(HANDLE signal, uint32_t timeout_ms)
{
    return poll(&(struct pollfd){descriptor_of(signal), POLLIN, 0}, 1, (int)timeout_ms) == 1;
}

#endif
