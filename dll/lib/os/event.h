/* Events that a client waits on: those of Windows, or natively descriptors from eventfd. */
#ifndef LIB_OS_EVENT_H
#define LIB_OS_EVENT_H

#include <stdint.h>

/* 0 is none. */
typedef uintptr_t os_event;

/*
 * A second handle to the client's event, which stays right whatever the client does with its own.
 * 0 if the system refuses, as it does a closed handle.
 */
os_event os_event_share(uintptr_t clients_handle);
void os_event_close(os_event event);

/* Under Wine each is a round trip to wineserver. */
void os_event_set(os_event event);
void os_event_reset(os_event event);

#endif
