/*
 * The one path of every export: its question goes to the run, or without one is answered from what
 * Linux shows to anybody. `call` is the export's name, for the debug channel.
 */
#ifndef IPHLPAPI_ASK_ASK_H
#define IPHLPAPI_ASK_ASK_H

#include "iphlpapi/base/api.h"
#include "iphlpapi/base/rows.h"

/* An unknown interface is ERROR_FILE_NOT_FOUND. The rows need freeing only after NO_ERROR. */
DWORD ask(const char *call, const struct helper_message *question, struct rows *rows);
/* Likewise, but without a run the answer is empty. */
DWORD ask_only_run(const char *call, const struct helper_message *question, struct rows *rows);
DWORD ask_for_item(const char *call, const struct helper_message *question, enum helper_kind kind,
                   union helper_item *item);
/* For a verb whose answer has no items. */
DWORD ask_for_change(const char *call, const struct helper_message *question);
/* For GetIpForwardTable2 and its like. The table is the rows' block, which is NULL on failure. */
DWORD ask_for_table(const char *call, enum helper_verb verb, ADDRESS_FAMILY family,
                    struct rows *rows);

/* A private export, by which route.exe and netsh.exe learn whether changes can be made. */
BOOL WINAPI RtmWineHasRun(void);
/* Likewise, whether they are only pretended, so that none is to be stored. */
BOOL WINAPI RtmWineIsDryRun(void);

DWORD error_of(enum helper_status status);
/* Says why on the debug channel, and gives ERROR_INVALID_PARAMETER. */
DWORD refuse(const char *call, const char *reason);

#endif
