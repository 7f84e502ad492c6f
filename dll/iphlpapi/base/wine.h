/* What this DLL itself takes from Wine's: the adapters, and the LUIDs of interfaces. */
#ifndef IPHLPAPI_BASE_WINE_H
#define IPHLPAPI_BASE_WINE_H

#include "api.h"

struct wine {
    __typeof__(GetAdaptersAddresses) *get_adapters_addresses;
    __typeof__(GetAdaptersInfo) *get_adapters_info;
    __typeof__(GetIfTable2) *get_if_table;
    __typeof__(GetUnicastIpAddressTable) *get_address_table;
    __typeof__(ConvertInterfaceIndexToLuid) *index_to_luid;
    __typeof__(ConvertInterfaceLuidToIndex) *luid_to_index;
    __typeof__(FreeMibTable) *free_table;
};

/*
 * NULL if Wine's DLL cannot be loaded. The first call also keeps our own loaded for good, since
 * its connection stands for the process. That takes the loader's lock, so it must be made before
 * any lock of ours is taken.
 */
const struct wine *wine_open(void);

/* 0 if Wine does not know the interface. */
NET_LUID luid_of(uint32_t index);
/* A LUID that is not 0 names the interface, or else the index does. 0 if the LUID is unknown. */
uint32_t index_of(NET_LUID luid, uint32_t index);

#endif
