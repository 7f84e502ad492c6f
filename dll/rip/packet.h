/*
 * RIPv2's packet format (RFC 2453, sections 3.6 and 4). Only this and authentication.c read a
 * datagram's bytes. They need nothing of Windows, so that they can be fuzzed natively.
 */
#ifndef RIP_PACKET_H
#define RIP_PACKET_H

#include "address.h"
#include "authentication.h"

enum {
    RIP_PORT = 520,
    RIP_INFINITY = 16,
    RIP_FAMILY_IP = 2,
};

#define RIP_GROUP 0xE0000009u /* 224.0.0.9 */

typedef enum {
    RIP_REQUEST = 1,
    RIP_RESPONSE = 2,
} Command;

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

/* Accepts only a whole RIPv2 packet that is authenticated in just this way. Keys set the stamp. */
Fault packet_parse(const uint8_t *bytes, size_t size, const Authentication *authentication,
                   Packet *packet, Stamp *stamp);

/* Returns the size, or 0 if hashing fails. Only keys use the sequence number. */
size_t packet_write(const Packet *packet, const Authentication *authentication, uint32_t sequence,
                    uint8_t bytes[RIP_MAX_DATAGRAM]);

Packet whole_table_request(void);
bool asks_for_whole_table(const Packet *request);

/* The prefix that an entry names. SUBNET, where it was heard, stands in for a missing mask. */
Fault entry_destination(const Entry *entry, Prefix subnet, Prefix *destination);

#endif
