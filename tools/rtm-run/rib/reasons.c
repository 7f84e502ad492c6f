/* A small table of texts. */
#include "rtm-run/rib/reasons.h"

#include <stdio.h>
#include <string.h>

uint8_t reasons_number(struct reasons *reasons, const char *text)
{
    uint8_t number = 0;

    while (number < reasons->count &&
           strncmp(reasons->texts[number], text, CONTROL_REASON_BYTES - 1) != 0)
        number++;
    if (number == reasons->count) {
        snprintf(reasons->texts[number], CONTROL_REASON_BYTES, "%s", text);
        if (number < UINT8_MAX)
            reasons->count++;
    }
    return number;
}
