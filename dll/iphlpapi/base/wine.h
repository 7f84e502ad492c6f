/* What this DLL itself takes from Wine's. */
#ifndef IPHLPAPI_BASE_WINE_H
#define IPHLPAPI_BASE_WINE_H

#include "api.h"
#include "linux.h"

struct wine {
    __typeof__(GetIfTable2) *get_if_table;
    __typeof__(GetUnicastIpAddressTable) *get_address_table;
    __typeof__(GetNetworkParams) *get_network_params;
    __typeof__(GetIpStatisticsEx) *get_statistics;
    __typeof__(ConvertInterfaceIndexToLuid) *index_to_luid;
    __typeof__(ConvertInterfaceLuidToAlias) *luid_to_alias;
    __typeof__(FreeMibTable) *free_table;
};

/*
 * NULL if Wine's DLL cannot be loaded. The first call also keeps our own loaded for good, since
 * its connection stands for the process. That takes the loader's lock, so it must be made before
 * any lock of ours is taken.
 */
const struct wine *wine_open(void);

/* The name that the link had when Wine first saw it. False if Wine never has. */
bool wine_link_name(uint32_t index, char name[LINK_NAME_BYTES]);

#endif
