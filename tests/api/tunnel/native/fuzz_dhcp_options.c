/* Gives rtmtap.sys any bytes as DHCP options. What it takes, rtm-run takes too. */
#undef NDEBUG
#include <assert.h>

#include "rtmtap/dhcp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct helper_message question = helper_question(HELPER_SET_SERVERS, HELPER_SERVERS);

    question.item.servers.index = 1;
    if (dhcp_read_options(data, (uint32_t)size, &question.item.servers))
        assert(!helper_check(&question.frame));
    return 0;
}
