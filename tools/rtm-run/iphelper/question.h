/* Checks what iphlpapi.dll asks, trusting none of it, and converts the prefixes of its wire. */
#ifndef RTM_RUN_IPHELPER_QUESTION_H
#define RTM_RUN_IPHELPER_QUESTION_H

#include "lib/wire/helper.h"
#include "rtm-run/rib/route.h"

bool is_helper_greeting(const uint8_t *bytes, size_t size);
/* Gives what is wrong with it, or NULL. */
const char *question_check(const struct helper_question *question);

struct prefix prefix_from_helper(const struct helper_prefix *prefix);
struct helper_prefix prefix_to_helper(const struct prefix *prefix);

#endif
