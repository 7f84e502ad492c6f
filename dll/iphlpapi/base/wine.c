#include "wine.h"

#include <string.h>

#include "lib/debug/channel.h"
#include "lib/os/os.h"

enum {
    REMEMBERED_NAMES = 256
};

#define FIND(module, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(module, #name))

static struct wine load(void)
{
    static const WCHAR anchor[1]; /* any address inside the DLL names it */
    HMODULE own;
    /* By its bare name, or it would take our place for GetModuleHandle. */
    HMODULE module = LoadLibraryW(L"iphlpapi_wine.dll");

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       anchor, &own);
    if (!module) {
        debug_log(LOG_CLASS_ERR, "iphlpapi",
                  "cannot load iphlpapi_wine.dll, the link to Wine's own DLL: "
                  "run install.sh --ip-helper again");
        return (struct wine){0};
    }
    return (struct wine){
        FIND(module, GetIfTable2),
        FIND(module, GetUnicastIpAddressTable),
        FIND(module, GetNetworkParams),
        FIND(module, GetIpStatisticsEx),
        FIND(module, ConvertInterfaceIndexToLuid),
        FIND(module, ConvertInterfaceLuidToAlias),
        FIND(module, FreeMibTable),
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
