#include "wine.h"

#include <string.h>

#include "lib/debug/channel.h"
#include "lib/os/os.h"

enum {
    REMEMBERED_NAMES = 256
};

#define FIND(module, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(module, #name))

/* No header declares these. */
nsi_get_table NsiAllocateAndGetTable;
nsi_free_table NsiFreeTable;

void pin_own_dll(void)
{
    static const WCHAR anchor[1]; /* any address inside the DLL names it */
    static atomic_bool is_pinned;
    HMODULE own;

    if (!is_pinned)
        is_pinned = GetModuleHandleExW(
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, anchor, &own);
}

static struct wine load(void)
{
    /* By its bare name, or it would take our place for GetModuleHandle. */
    HMODULE module = LoadLibraryW(L"iphlpapi_wine.dll");
    HMODULE nsi = GetModuleHandleW(L"nsi.dll"); /* which that imports */

    pin_own_dll();
    if (!module) {
        debug_log(LOG_CLASS_ERR, "iphlpapi",
                  "cannot load iphlpapi_wine.dll, the link to Wine's own DLL: "
                  "run rtm-install --ip-helper again");
        return (struct wine){0};
    }
    return (struct wine){
        FIND(module, GetIfTable2),
        FIND(module, GetNetworkParams),
        FIND(module, GetIpStatisticsEx),
        FIND(module, ConvertInterfaceIndexToLuid),
        FIND(module, ConvertInterfaceLuidToAlias),
        FIND(module, FreeMibTable),
        FIND(nsi, NsiAllocateAndGetTable),
        FIND(nsi, NsiFreeTable),
    };
}

const struct wine *wine_open(void)
{
    static struct os_lock lock;
    static atomic_bool loaded;
    static struct wine wine;

    if (!loaded) {
        const struct wine found = load();

        os_lock_acquire(&lock);
        if (!atomic_load(&loaded))
            wine = found;
        loaded = true;
        os_lock_release(&lock);
    }
    return wine.free_table ? &wine : NULL;
}

/*
 * Wine's public calls take a trip to a driver for each address, and nsi.dll takes one for all. Its
 * rows are the same in Wine 8 and 10, and it refuses rows of another size.
 */
bool wine_ipv4_addresses(struct rows *addresses)
{
    enum {
        ACTIVE_STORE = 1,
        UNICAST_TABLE = 10,
    };
    /* This is NPI_MS_IPV4_MODULEID, which MinGW's netiodef.h lacks. */
    static const struct {
        uint16_t size;
        uint32_t is_guid;
        GUID guid;
    } ipv4 = {
        sizeof ipv4, 1, {0xeb004a00, 0x9b1a, 0x11d4, {0x91, 0x23, 0, 0x50, 4, 0x77, 0x59, 0xbc}}};
    struct {
        NET_LUID luid;
        uint8_t address[IPV4_BYTES];
    } *keys = NULL;
    struct {
        uint32_t before[4];
        uint32_t subnet_length;
        uint32_t after[2];
    } *settings = NULL;
    const struct wine *wine = wine_open();
    DWORD count = 0;

    if (!wine || !wine->get_nsi_table ||
        wine->get_nsi_table(ACTIVE_STORE, &ipv4, UNICAST_TABLE, &keys, sizeof *keys, &settings,
                            sizeof *settings, NULL, 0, NULL, 0, &count, 0) != NO_ERROR)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rows_add(addresses, &(struct helper_address){
                                .address = address_from_bytes(FAMILY_IPV4, keys[i].address),
                                .subnet_length = (uint8_t)settings[i].subnet_length,
                                .interface_index = keys[i].luid.Info.NetLuidIndex,
                            });
    }
    wine->free_nsi_table(keys, settings, NULL, NULL);
    return !addresses->incomplete;
}

static bool ask_for_name(uint32_t index, char name[LINK_NAME_BYTES])
{
    const struct wine *wine = wine_open();
    WCHAR alias[IF_MAX_STRING_SIZE + 1];
    NET_LUID luid;

    return wine && wine->index_to_luid(index, &luid) == NO_ERROR &&
           wine->luid_to_alias(&luid, alias, ARRAYSIZE(alias)) == NO_ERROR &&
           WideCharToMultiByte(CP_UTF8, 0, alias, -1, name, LINK_NAME_BYTES, NULL, NULL) > 0;
}

/* Wine never changes the name that it has for an index, and asking costs two calls of a driver. */
bool wine_link_name(uint32_t index, char name[LINK_NAME_BYTES])
{
    static struct os_lock lock;
    static struct known_name {
        uint32_t index;
        char name[LINK_NAME_BYTES];
    } names[REMEMBERED_NAMES];
    struct known_name *known = &names[index % REMEMBERED_NAMES];

    if (index == 0 || !os_lock_acquire_unless_dead(&lock))
        return false;
    if (known->index != index)
        known->index = ask_for_name(index, known->name) ? index : 0;

    const bool is_known = known->index == index;

    memcpy(name, known->name, LINK_NAME_BYTES);
    os_lock_release(&lock);
    return is_known;
}
