/* What a program may do to forwarding and MTUs, which a run changes only under --allow. */
#ifndef RTM_RUN_IPHELPER_LINK_SETTINGS_H
#define RTM_RUN_IPHELPER_LINK_SETTINGS_H

#include "rtm-run/iphelper/alterations.h"

/* HELPER_DONE if the setting has that value, or may be given it. A refusal is also logged. */
enum helper_status settings_check(const struct settings *settings, struct setting_key key,
                                  uint32_t value);
enum helper_status settings_change(struct settings *settings, struct setting_key key,
                                   uint32_t value);

#endif
