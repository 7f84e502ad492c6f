/* The events that clients register with: those of Windows, or natively descriptors from eventfd. */
#ifndef RTMV1_SIGNALS_H
#define RTMV1_SIGNALS_H

#include "harness/expect.h"

/* It stays set until it is reset. */
HANDLE signal_create(void);
/* Expects it to be open still. */
void signal_close(HANDLE signal);
void signal_set(HANDLE signal);
void signal_reset(HANDLE signal);
/* False if it was not set within that time. */
bool signal_wait(HANDLE signal, uint32_t timeout_ms);

#endif
