/*
 * Wine starts the automatic services only when it starts the prefix. One that is still up, as it is
 * just after an earlier run, would be left without those that the run stopped.
 */
#ifndef RTM_KEEPER_START_H
#define RTM_KEEPER_START_H

#include <stdint.h>

/* If the prefix was up before that time, in milliseconds since 1970, starts those that are stopped.
 */
void start_services_if_up_before(uint64_t time);

#endif
