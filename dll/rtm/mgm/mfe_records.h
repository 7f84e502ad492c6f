/* The three records that describe a forwarding entry to a caller. */
#ifndef RTM_MGM_MFE_RECORDS_H
#define RTM_MGM_MFE_RECORDS_H

#include "rtm/mgm/mfe.h"

enum mfe_format {
    FORMAT_PLAIN,
    FORMAT_STATS,
    FORMAT_STATS_EX,
};

uint32_t mfe_record_size(const struct mfe *mfe, enum mfe_format format);
/* `record` need not be aligned. */
void mfe_write_record(const struct mfe *mfe, enum mfe_format format, uint8_t *record);
/* The flow that a record of any format names. Reads nothing else of it. */
struct flow mfe_record_flow(const MIB_IPMCAST_MFE *record);

#endif
