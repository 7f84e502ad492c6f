/* How a check says why it refuses a packet or a setting. */
#ifndef RIP_FAULT_H
#define RIP_FAULT_H

/* NULL if all is well. Otherwise the reason: a constant, which therefore never holds a secret. */
typedef const char *Fault;

#endif
