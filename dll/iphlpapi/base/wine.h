/* What this DLL itself takes from Wine's. */
#ifndef IPHLPAPI_BASE_WINE_H
#define IPHLPAPI_BASE_WINE_H

#include "api.h"
#include "linux.h"
#include "rows.h"

/* nsi.dll gives a table as four arrays: of keys, and of settings, states and constants. */
typedef DWORD WINAPI nsi_get_table(DWORD store, const void *module, DWORD table, void *keys,
                                   DWORD key_size, void *settings, DWORD settings_size,
                                   void *states, DWORD state_size, void *constants,
                                   DWORD constants_size, DWORD *count, DWORD flags);
typedef void WINAPI nsi_free_table(void *keys, void *settings, void *states, void *constants);

struct wine {
    __typeof__(GetIfTable2) *get_if_table;
    __typeof__(GetNetworkParams) *get_network_params;
    __typeof__(GetIpStatisticsEx) *get_statistics;
    __typeof__(ConvertInterfaceIndexToLuid) *index_to_luid;
    __typeof__(ConvertInterfaceLuidToAlias) *luid_to_alias;
    __typeof__(FreeMibTable) *free_table;
    nsi_get_table *get_nsi_table;
    nsi_free_table *free_nsi_table;
};

/*
 * Keeps our own DLL loaded for good, since its connection stands for the process. The first call
 * takes the loader's lock, so it must be made before any lock of ours is taken.
 */
void pin_own_dll(void);

/* Does that too, and with the same proviso. NULL if Wine's DLL cannot be loaded. */
const struct wine *wine_open(void);

/*
 * Adds a `struct helper_address` for each IPv4 address, with only the address, its subnet's length
 * and Wine's index of its link. False if Wine cannot list them.
 */
bool wine_ipv4_addresses(struct rows *addresses);

/* The name that the link had when Wine first saw it. False if Wine never has. */
bool wine_link_name(uint32_t index, char name[LINK_NAME_BYTES]);

#endif
