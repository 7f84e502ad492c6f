/*
 * Prefixes, written as IPv4 whatever the table, so that one test serves both families. For IPv6
 * the same 32 bits follow 2001:db8::/96, and 0.0.0.0/0 stands for ::/0: order and containment
 * are the same in both.
 */
#ifndef HARNESS_PREFIXES_H
#define HARNESS_PREFIXES_H

#include "harness/expect.h"

/* Three unrelated destinations, in address order. */
#define HERE "10.0.0.0/8"
#define THERE "20.0.0.0/8"
#define YONDER "30.0.0.0/8"

/* A pointer to the prefix in the running test's family, good to the end of the block. */
#define NET(text) ((RTM_NET_ADDRESS[]){parse_prefix(text)})

RTM_NET_ADDRESS parse_prefix(const char *text);
void append_prefix(struct text *text, const RTM_NET_ADDRESS *prefix);
struct text prefix_text(const RTM_NET_ADDRESS *prefix);

/* The prefixes 100.x.y.0/24, which ascend with the number. */
struct text numbered_prefix(unsigned number);
unsigned number_of_prefix(const RTM_NET_ADDRESS *prefix);

USHORT address_bits(void);
USHORT other_family(void);

#endif
