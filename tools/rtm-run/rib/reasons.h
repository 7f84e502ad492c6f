/* The reasons for which routes were refused. There are few, so a dest holds only a number. */
#ifndef RTM_RUN_RIB_REASONS_H
#define RTM_RUN_RIB_REASONS_H

#include "lib/wire/control.h"
#include "rtm-run/base/common.h"

/* Empty when zeroed. */
struct reasons {
    uint8_t count;
    char texts[UINT8_MAX + 1][CONTROL_REASON_BYTES];
};

/* Once the table is full, its last place has the latest of the further reasons. */
uint8_t reasons_number(struct reasons *reasons, const char *text);

#endif
