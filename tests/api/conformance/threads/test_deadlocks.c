/* Threads that would wait for each other in a circle. */
#include "harness/suite.h"

static DWORD be_refused_the_lock(const struct event *event)
{
    (void)event;
    wait_at_gate();
    EXPECT_EQ(RtmLockDestination(self, stage.dest, FALSE, TRUE), ERROR_POSSIBLE_DEADLOCK);
    stage.done++;
    return NO_ERROR;
}

/* The callback is left at the gate, about to ask for the lock that this thread holds. */
static void hold_the_lock_that_a_callback_wants(void)
{
    stage.dest = dest_of(ADD(HERE, .owner = peer));
    stage.notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    react(self, RTM_CHANGE_NOTIFICATION, be_refused_the_lock);
    OK(RtmLockDestination(peer, stage.dest, TRUE, TRUE));
    touch(THERE);
    AWAIT(stage.arrived == 1);
}

INFERRED(a_lock_holder_may_unsubscribe_while_the_callback_waits_for_that_lock)
{
    hold_the_lock_that_a_callback_wants();
    open_gate();
    settle();
    OK(RtmDeregisterFromChangeNotification(self, stage.notify));
    EXPECT_EQ(stage.done, 1);
}

static DWORD open_gate_later(void)
{
    settle();
    open_gate();
    return NO_ERROR;
}

INFERRED(a_callback_is_refused_the_lock_of_a_thread_that_waits_for_it)
{
    hold_the_lock_that_a_callback_wants();

    struct task *opener = start_task(open_gate_later);

    OK(leave(self));
    EXPECT_EQ(stage.done, 1);
    OK(finish_task(opener));
}

enum {
    RING_SIZE = 3
};

static RTM_ENTITY_HANDLE ring[RING_SIZE];

static DWORD deregister_the_next(const struct event *event)
{
    wait_at_gate();
    for (unsigned i = 0; i < RING_SIZE; i++) {
        if (ring[i] == event->recipient)
            OK(leave(ring[(i + 1) % RING_SIZE]));
    }
    stage.done++;
    return NO_ERROR;
}

INFERRED(callbacks_of_different_tables_may_deregister_each_other_in_a_ring)
{
    react(NULL, RTM_CHANGE_NOTIFICATION, deregister_the_next);
    for (unsigned i = 0; i < RING_SIZE; i++)
        ring[i] = JOIN(THIRD_PROTOCOL, .instance = (USHORT)(i + 1));
    for (unsigned i = 0; i < RING_SIZE; i++) {
        OK(RtmRegisterForChangeNotification(ring[i], UCAST, RTM_CHANGE_TYPE_ALL, NULL,
                                            &stage.notify));
        ADD(HERE, .owner = ring[i]);
    }
    AWAIT(stage.arrived == RING_SIZE);
    open_gate();
    AWAIT(stage.done == RING_SIZE);
}

static RTM_DEST_HANDLE other_dest;

/* Holds one lock, and asks for the other once both threads have come that far. */
static DWORD lock_both(RTM_DEST_HANDLE first, RTM_DEST_HANDLE second)
{
    OK(RtmLockDestination(self, first, TRUE, TRUE));
    wait_at_gate();

    const DWORD result = RtmLockDestination(self, second, TRUE, TRUE);

    if (result == NO_ERROR)
        OK(RtmLockDestination(self, second, TRUE, FALSE));
    OK(RtmLockDestination(self, first, TRUE, FALSE));
    return result;
}

static DWORD lock_forwards(void)
{
    return lock_both(stage.dest, other_dest);
}

static DWORD lock_backwards(void)
{
    return lock_both(other_dest, stage.dest);
}

INFERRED(of_two_threads_that_want_each_others_lock_one_is_refused)
{
    stage.dest = dest_of(ADD(HERE));
    other_dest = dest_of(ADD(THERE));

    struct task *forwards = start_task(lock_forwards);
    struct task *backwards = start_task(lock_backwards);

    AWAIT(stage.arrived == 2);
    open_gate();
    EXPECT_EQ(finish_task(forwards) + finish_task(backwards), NO_ERROR + ERROR_POSSIBLE_DEADLOCK);
}
