/*
 * RIPv2's packet format (RFC 2453, sections 3.6 and 4). This is the only code that reads a
 * datagram's bytes. It needs nothing of Windows, so that it can be fuzzed natively.
 */
#ifndef RIP_PACKET_H
#define RIP_PACKET_H

#include "address.h"

#include <stddef.h>

enum {
    RIP_PORT = 520,
    RIP_INFINITY = 16,
    RIP_FAMILY_IP = 2,
    RIP_MAX_ENTRIES = 25, /* a password takes the place of one */
    RIP_MAX_DATAGRAM = 4 + 20 * RIP_MAX_ENTRIES,
};

#define RIP_GROUP 0xE0000009u /* 224.0.0.9 */

typedef enum {
    RIP_REQUEST = 1,
    RIP_RESPONSE = 2,
} Command;

/* Padded with zeros. All zeros is no password. */
typedef struct {
    uint8_t bytes[16];
} Password;

/* The fields as they were sent: nothing in an entry is checked until entry_destination. */
typedef struct {
    uint16_t family;
    uint16_t tag;
    Address address;
    Address mask;
    Address next_hop;
    uint32_t metric;
} Entry;

typedef struct {
    Command command;
    size_t count;
    Entry entries[RIP_MAX_ENTRIES];
} Packet;

/* NULL if all is well. Otherwise the reason, in words for the log. */
typedef const char *Fault;

bool password_is_set(const Password *password);

/* Accepts only a whole RIPv2 packet that carries exactly this password, or none if it is unset. */
Fault packet_parse(const uint8_t *bytes, size_t size, const Password *password, Packet *packet);

/* The number of entries that fit beside this password. */
size_t packet_capacity(const Password *password);

/* Returns the size. The packet must be within its capacity. */
size_t packet_write(const Packet *packet, const Password *password,
                    uint8_t bytes[RIP_MAX_DATAGRAM]);

Packet whole_table_request(void);
bool asks_for_whole_table(const Packet *request);

/* The prefix that an entry names. SUBNET, where it was heard, stands in for a missing mask. */
Fault entry_destination(const Entry *entry, Prefix subnet, Prefix *destination);

#endif
