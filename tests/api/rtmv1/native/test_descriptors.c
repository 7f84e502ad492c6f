/* The descriptors that natively stand for events. */
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/rtmv1/clients.h"

enum {
    ROUNDS = 20000,
};

FOR_IP(INFERRED, a_descriptor_that_is_no_eventfd_is_refused)
{
    int ends[2];

    EXPECT_EQ(pipe(ends), 0);
    GIVES(RtmRegisterClient(IP, CAROL_PROTOCOL, (HANDLE)(intptr_t)ends[1], 0), NULL,
          ERROR_INVALID_PARAMETER);
}

FOR_IP(INFERRED, a_descriptor_that_counts_like_a_semaphore_is_emptied)
{
    HANDLE semaphore = (HANDLE)(intptr_t)eventfd(0, EFD_SEMAPHORE);
    struct client carol = {RtmRegisterClient(IP, CAROL_PROTOCOL, semaphore, 0), semaphore};

    PUT(alice, 1, 5);
    PUT(alice, 2, 6);
    EXPECT_TEXT(messages_of(carol), "+5 +6");
    EXPECT(!signal_wait(semaphore, 0));
    client_leave(&carol);
}

static DWORD set_and_reset_bobs_event(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        signal_set(bob.signal);
        RtmDequeueRouteChangeMessage(bob.handle, NULL, NULL, NULL);
    }
    return NO_ERROR;
}

static DWORD keep_reading_bobs_event(void)
{
    eventfd_t count;

    while (!stage.done)
        EXPECT_EQ(eventfd_read((int)(intptr_t)bob.signal, &count), 0);
    return NO_ERROR;
}

FOR_IP(INFERRED, a_dequeue_never_blocks_though_another_thread_reads_the_descriptor)
{
    struct task *reader = start_task(keep_reading_bobs_event);

    EXPECT_EQ(on_another_thread(set_and_reset_bobs_event), NO_ERROR);
    stage.done++;
    signal_set(bob.signal);
    EXPECT_EQ(finish_task(reader), NO_ERROR);
}
