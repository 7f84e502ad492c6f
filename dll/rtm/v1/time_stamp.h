/* Between the core's time, which starts in 1970, and a FILETIME. */
#ifndef RTM_V1_TIME_STAMP_H
#define RTM_V1_TIME_STAMP_H

#include <rtm.h>
#include <stdint.h>

#include "lib/os/os.h"

#define V1_TICKS_PER_SECOND UINT64_C(10000000)

static inline FILETIME v1_time_stamp(uint64_t utc_time)
{
    const uint64_t ticks = utc_time + OS_FILETIME_OF_1970;

    return (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
}

static inline uint64_t v1_ticks_of(FILETIME time_stamp)
{
    return (uint64_t)time_stamp.dwHighDateTime << 32 | time_stamp.dwLowDateTime;
}

#endif
