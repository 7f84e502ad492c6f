/*
 * Under --all and --keep, programs outlive the run, and will not make their changes again. So each
 * change that lasts is written in the ledger as the question that would make it, and the next such
 * run takes them over if the wineserver is still the same.
 *
 * The ledger is a file of slots in the wineserver's folder. It is of use only to the release that
 * wrote it, as the programs' DLLs are.
 */
#ifndef RTM_RUN_IPHELPER_LEDGER_H
#define RTM_RUN_IPHELPER_LEDGER_H

#include "lib/base/array.h"
#include "lib/wire/helper.h"
#include "rtm-run/conf/options.h"

struct ledger_entry {
    uint64_t serial; /* orders the rows by age; 0 for other changes, which come first */
    uint64_t changed_at;
    uint32_t slot;      /* 0 for none, as in the slot's owner until it is first written */
    struct frame frame; /* the question's, which the item follows */
    union {
        struct helper_interface interface;
        struct helper_route route;
    };
};

struct ledger_entries {
    ARRAY_OF(struct ledger_entry);
};

struct ledger {
    bool is_kept;
    int file; /* -1 until there is something to write */
    uint32_t slot_count;
    struct {
        ARRAY_OF(uint32_t);
    } free_slots;
};

static inline struct frame ledger_frame(enum helper_verb verb, enum helper_kind kind)
{
    return (struct frame){(uint8_t)kind, (uint8_t)verb, helper_item_size(kind)};
}

/* Gives what there is to take over, in order. The caller keeps or erases each entry's slot. */
struct ledger_entries ledger_open(struct ledger *ledger, const struct options *options,
                                  bool inherits_routes);
void ledger_write(struct ledger *ledger, uint32_t *slot, struct ledger_entry entry);
void ledger_erase(struct ledger *ledger, uint32_t *slot);

static inline bool ledger_has_entries(const struct ledger *ledger)
{
    return ledger->slot_count > ledger->free_slots.count;
}

#endif
