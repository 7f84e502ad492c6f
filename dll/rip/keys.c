/*
 * What signed packets need (RFC 4822): digests, our own sequence number, and our neighbours'.
 *
 * Our number must never go back, even across a restart, or neighbours would take us for a replay.
 * It is never behind the clock's seconds since 1970, which serves a new installation. But it may
 * run ahead, and a clock may be set back, so a file holds a number that we have not yet passed.
 * The registry would not do, because Wine saves it only later.
 */
#include "rip.h"

#include <bcrypt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* On Windows' drive. Under Wine, the variable ProgramData differs for a service. */
#define SEQUENCE_FILE "\\ProgramData\\rip.sequence"

enum {
    RESERVED_AT_ONCE = 4096,
    MAX_SENDERS = 1024, /* on one interface. The digest does not cover the sender's address. */
    MAX_FINGERPRINTS = 1024,
};

/*
 * The last sequence number that a neighbour sent with a key. Routers give one number to all the
 * packets of an update, so the packets that had that number are told apart by their digests.
 */
struct sender {
    struct sender *next;
    ULONG iface_index;
    ip4_addr address;
    uint32_t key_id;
    uint32_t sequence;
    uint64_t heard;    /* with any key */
    ip4_addr heard_at; /* the address of the socket that read the last good packet */
    size_t packets;    /* with that sequence number; the fingerprints are of the latest */
    uint64_t fingerprints[MAX_FINGERPRINTS];
};

static BCRYPT_ALG_HANDLE providers[LAST_ALGORITHM + 1];
static uint64_t current, reserved; /* both 0 until a packet is signed */
static bool burst_has_number;
static struct sender *senders;

bool digest_compute(const struct key *key, const uint8_t *bytes, size_t size, uint8_t *digest)
{
    static const wchar_t *const hashes[] = {
        [KEYED_MD5] = BCRYPT_MD5_ALGORITHM,
        [HMAC_SHA_256] = BCRYPT_SHA256_ALGORITHM,
        [HMAC_SHA_1] = BCRYPT_SHA1_ALGORITHM,
    };
    const bool hmac = key->algorithm != KEYED_MD5;
    BCRYPT_ALG_HANDLE *provider = &providers[key->algorithm];
    BCRYPT_HASH_HANDLE hash;

    if (!*provider && BCryptOpenAlgorithmProvider(provider, hashes[key->algorithm], NULL,
                                                  hmac ? BCRYPT_ALG_HANDLE_HMAC_FLAG : 0))
        return false;
    /* bcrypt only reads its inputs, but does not declare them const. */
    if (BCryptCreateHash(*provider, &hash, NULL, 0, hmac ? (PUCHAR)(uintptr_t)key->secret : NULL,
                         hmac ? key->size : 0, 0))
        return false;
    const bool computed = !BCryptHashData(hash, (PUCHAR)(uintptr_t)bytes, (ULONG)size, 0) &&
                          !BCryptFinishHash(hash, digest, (ULONG)digest_size(key), 0);
    BCryptDestroyHash(hash);
    return computed;
}

/* The file is one little-endian 64-bit number. The first call goes on from that number. */
static DWORD reserve_in(const char *path)
{
    HANDLE file = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    uint64_t stored = 0;
    DWORD size;

    if (file == INVALID_HANDLE_VALUE)
        return GetLastError();
    if (reserved == 0 && ReadFile(file, &stored, sizeof stored, &size, NULL) &&
        size == sizeof stored && stored < UINT64_MAX / 2)
        current = max(current, stored);

    stored = current + RESERVED_AT_ONCE;
    const bool written = SetFilePointer(file, 0, NULL, FILE_BEGIN) == 0 &&
                         WriteFile(file, &stored, sizeof stored, &size, NULL) &&
                         FlushFileBuffers(file);
    const DWORD error = written ? NO_ERROR : GetLastError();
    CloseHandle(file);
    return error;
}

static void reserve(void)
{
    char windows[MAX_PATH] = "C:", path[sizeof "C:" SEQUENCE_FILE];

    GetSystemWindowsDirectoryA(windows, MAX_PATH);
    snprintf(path, sizeof path, "%.2s%s", windows, SEQUENCE_FILE);
    const DWORD error = reserve_in(path);
    if (error)
        log_line(LOG_ERRORS,
                 "cannot write %s (error %lu): after a restart, neighbours may ignore us for "
                 "their timeout",
                 path, error);
    reserved = current + RESERVED_AT_ONCE;
}

void sequence_begin_burst(void)
{
    burst_has_number = false;
}

uint32_t sequence_number(void)
{
    if (!burst_has_number) {
        const uint64_t seconds = (uint64_t)_time64(NULL);

        current = max(current + 1, seconds);
        if (current >= reserved)
            reserve();
        burst_has_number = true;
    }
    return (uint32_t)current;
}

/* After the timeout we hold no route of the sender's, so its number no longer binds it. */
static void forget_silent_senders(uint64_t now)
{
    for (struct sender **position = &senders; *position;) {
        struct sender *sender = *position;

        if (now - sender->heard > router.settings.timeout_ms) {
            *position = sender->next;
            free(sender);
        } else {
            position = &sender->next;
        }
    }
}

static struct sender *find_or_add_sender(ULONG iface_index, ip4_addr address, uint32_t key_id)
{
    size_t others = 0;

    for (struct sender *sender = senders; sender; sender = sender->next) {
        if (sender->iface_index != iface_index)
            continue;
        if (sender->address == address && sender->key_id == key_id)
            return sender;
        others++;
    }
    struct sender *added = others < MAX_SENDERS ? malloc(sizeof *added) : NULL;
    if (added) {
        *added = (struct sender){senders, iface_index, address, .key_id = key_id};
        senders = added;
    }
    return added;
}

static bool is_still_heard_there(const struct sender *sender)
{
    for (const struct network *network = router.networks; network; network = network->next) {
        if (network->local.iface_index == sender->iface_index &&
            network->local.address == sender->heard_at)
            return true;
    }
    return false;
}

const char *replay_check(const struct binding *heard_on, ip4_addr address,
                         const struct auth_seq *seq, bool holds_routes, bool *is_copy)
{
    const uint64_t now = GetTickCount64();

    forget_silent_senders(now);
    struct sender *sender = find_or_add_sender(heard_on->iface_index, address, seq->key_id);
    *is_copy = sender && sender->heard_at != heard_on->address && is_still_heard_there(sender);
    if (!sender)
        return "there is no room to remember another neighbour's sequence number";
    if (seq->sequence < sender->sequence && (holds_routes || *is_copy))
        return "it is a replay, or the sender has restarted: its sequence number went back";
    if (seq->sequence != sender->sequence)
        sender->packets = 0;
    for (size_t i = 0; i < min(sender->packets, MAX_FINGERPRINTS); i++) {
        if (sender->fingerprints[i] == seq->fingerprint)
            return "it is a replay: the same packet has come before";
    }

    sender->sequence = seq->sequence;
    sender->fingerprints[sender->packets++ % MAX_FINGERPRINTS] = seq->fingerprint;
    sender->heard_at = heard_on->address;
    for (struct sender *each = senders; each; each = each->next) {
        if (each->iface_index == heard_on->iface_index && each->address == address)
            each->heard = now;
    }
    return NULL;
}

void keys_close(void)
{
    forget_silent_senders(NEVER);
    for (size_t i = 0; i < COUNT_OF(providers); i++) {
        if (providers[i])
            BCryptCloseAlgorithmProvider(providers[i], 0);
        providers[i] = NULL;
    }
}
