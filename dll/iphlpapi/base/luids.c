#include "luids.h"

#include "lib/os/os.h"

enum {
    BUCKETS = 1024,
    /* So that many rows of a link that has gone cost one question, not one a row. */
    UNKNOWN_FOR_MS = 1000,
};

/* Entries stay, and so they need no lock. */
struct known {
    struct known *next;
    uint32_t index;
    _Atomic uint64_t luid;
    _Atomic uint64_t ask_again_at;
};

static struct known *_Atomic buckets[BUCKETS];
static atomic_uint misses;

static struct known *find(uint32_t index)
{
    struct known *known = buckets[index % BUCKETS];

    while (known && known->index != index)
        known = known->next;
    return known;
}

void luid_remember(uint32_t index, NET_LUID luid)
{
    struct known *known = find(index);

    if (!known) {
        known = os_alloc(sizeof *known);
        if (!known)
            return;
        known->index = index;
        known->luid = luid.Value;
        while (!atomic_compare_exchange_weak(&buckets[index % BUCKETS], &known->next, known)) {
        }
    }
    if (luid.Value != 0)
        known->luid = luid.Value;
    known->ask_again_at = os_coarse_tick() + UNKNOWN_FOR_MS;
}

bool luid_is_settled(uint32_t index)
{
    const struct known *known = find(index);

    return known && (known->luid != 0 || os_coarse_tick() < known->ask_again_at);
}

NET_LUID luid_of(uint32_t index)
{
    const struct known *known = find(index);
    const NET_LUID luid = {.Value = known ? known->luid : 0};

    if (luid.Value == 0)
        misses++;
    return luid;
}

uint32_t luid_misses(void)
{
    return misses;
}
