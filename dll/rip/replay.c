/* Keeps the last sequence number that each neighbour sent with each key. */
#include "replay.h"

#include "router.h"

#include <stdlib.h>

enum {
    MAX_SENDERS = 1024, /* on one interface. The digest does not cover the sender's address. */
    MAX_FINGERPRINTS = 1024,
};

/*
 * The RFC lets a sequence number repeat, and routers give one to all the packets of an update. So
 * the packets that had the last number are told apart by their digests.
 */
typedef struct Sender {
    struct Sender *next;
    ULONG interface_index;
    Address address;
    uint8_t key_id;
    uint32_t sequence;
    ULONGLONG heard;  /* with any key */
    Address heard_at; /* the socket that read the last good packet, by its address */
    size_t packets;   /* with that sequence number; the fingerprints are of the last of them */
    uint64_t fingerprints[MAX_FINGERPRINTS];
} Sender;

static Sender *senders;

/* A neighbour that restarts may count from 0 again. It is believed once its routes have gone. */
static void forget_silent(ULONGLONG now)
{
    for (Sender **position = &senders; *position;) {
        Sender *sender = *position;

        if (now - sender->heard > router.settings.timeout_ms) {
            *position = sender->next;
            free(sender);
        } else {
            position = &sender->next;
        }
    }
}

static Sender *find_or_add(ULONG interface_index, Address address, uint8_t key_id)
{
    size_t others = 0;

    for (Sender *sender = senders; sender; sender = sender->next) {
        if (sender->interface_index != interface_index)
            continue;
        if (sender->address == address && sender->key_id == key_id)
            return sender;
        others++;
    }
    Sender *added = others < MAX_SENDERS ? calloc(1, sizeof *added) : NULL;
    if (added) {
        added->next = senders;
        added->interface_index = interface_index;
        added->address = address;
        added->key_id = key_id;
        senders = added;
    }
    return added;
}

static Fault remember(Sender *sender, const Stamp *stamp)
{
    if (stamp->sequence < sender->sequence)
        return "it is a replay, or the sender has restarted: its sequence number went back";
    if (stamp->sequence > sender->sequence)
        sender->packets = 0;
    for (size_t i = 0; i < min(sender->packets, MAX_FINGERPRINTS); i++) {
        if (sender->fingerprints[i] == stamp->fingerprint)
            return "it is a replay: the same packet has come before";
    }
    sender->sequence = stamp->sequence;
    sender->fingerprints[sender->packets++ % MAX_FINGERPRINTS] = stamp->fingerprint;
    return NULL;
}

Fault replay_check(const Link *heard_on, Address sender, const Stamp *stamp, bool *is_copy)
{
    const ULONG interface_index = heard_on->local.interface_index;
    const ULONGLONG now = GetTickCount64();

    *is_copy = false;
    forget_silent(now);
    Sender *known = find_or_add(interface_index, sender, stamp->key_id);
    if (!known)
        return "there is no room to remember another neighbour's sequence number";

    const Fault fault = remember(known, stamp);
    if (fault) {
        *is_copy = known->heard_at != heard_on->local.address;
        return fault;
    }
    known->heard_at = heard_on->local.address;
    for (Sender *each = senders; each; each = each->next) {
        if (each->interface_index == interface_index && each->address == sender)
            each->heard = now;
    }
    return NULL;
}

void replay_forget_all(void)
{
    while (senders) {
        Sender *sender = senders;

        senders = sender->next;
        free(sender);
    }
}
