/* What stands behind GetLastError where there is no Windows. */
#include <rtmv2.h>

#include "lib/os/posix.h"

DWORD *RtmLastErrorLocation(void)
{
    return os_last_error_location();
}
