/*
 * The one path of every export: its question goes to the run, or without one is answered from what
 * Linux shows to anybody. `call` is the export's name, for the debug channel.
 */
#ifndef IPHLPAPI_ASK_ASK_H
#define IPHLPAPI_ASK_ASK_H

#include "iphlpapi/base/api.h"
#include "iphlpapi/base/luids.h"
#include "iphlpapi/machine/machine.h"

/* An unknown interface is ERROR_FILE_NOT_FOUND. The rows need freeing only after NO_ERROR. */
DWORD ask(const char *call, const struct helper_message *question, struct rows *rows);
/* Writes only as many bytes as the kind's items have. */
DWORD ask_for_item(const char *call, const struct helper_message *question, enum helper_kind kind,
                   void *item);
/* For a verb whose answer has no items. */
DWORD ask_for_change(const char *call, const struct helper_message *question);
/* Likewise for up to HELPER_MOST_AHEAD that create or delete a route, which go in one trip. */
void ask_for_changes(const char *call, const struct helper_route_question questions[],
                     uint32_t count, DWORD errors[]);
/* For a verb that lists. The index counts only if the verb takes a selection. */
struct helper_message question_about(enum helper_verb verb, enum family family, uint32_t index);
DWORD ask_about(const char *call, enum helper_verb verb, enum family family, uint32_t index,
                struct rows *rows);
/* For GetIpForwardTable2 and its like. The table is the rows' block, which is NULL on failure. */
DWORD ask_for_table(const char *call, enum helper_verb verb, ADDRESS_FAMILY family,
                    struct rows *rows);
/* The verb is HELPER_LIST_LINKS or HELPER_COUNT_TRAFFIC. No link has the index 0. */
DWORD ask_for_link(const char *call, enum helper_verb verb, uint32_t index,
                   struct helper_link *link);

/* Several questions of one call, which without a run share one reading of the machine. */
struct inquiry {
    const char *call; /* the caller sets this, and zeroes the rest */
    bool is_alone;
    struct machine machine;
};

DWORD inquire(struct inquiry *inquiry, const struct helper_message *question, struct rows *rows);
DWORD inquire_about(struct inquiry *inquiry, enum helper_verb verb, enum family family,
                    uint32_t index, struct rows *rows);
void inquiry_end(struct inquiry *inquiry);

/* Makes sure that luid_of knows the item's link, if that exists. */
void learn_luid(enum helper_kind kind, const void *item);
void learn_all_luids(void);
/* A LUID that is not 0 names the interface, or else the index does. 0 if the LUID is unknown. */
uint32_t index_of(NET_LUID luid, uint32_t index);

DWORD error_of(enum helper_status status);
/* Says why on the debug channel, and gives ERROR_INVALID_PARAMETER. */
DWORD refuse(const char *call, const char *reason);
/* Refuses any family but AF_INET, AF_INET6 and AF_UNSPEC. */
DWORD check_family(const char *call, ULONG family);
/* Like `refuse`, for ERROR_NOT_SUPPORTED, or for ERROR_ACCESS_DENIED. */
DWORD decline(const char *call, const char *reason);
DWORD deny(const char *call, const char *reason);

#endif
