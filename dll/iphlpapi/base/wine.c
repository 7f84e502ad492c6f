#include "wine.h"

#include "lib/debug/channel.h"
#include "lib/os/os.h"

enum {
    BUCKETS = 1024,
    /* So that a large table on a link that Wine does not know costs one call, not one a row. */
    UNKNOWN_FOR_MS = 1000,
};

/* Wine never forgets an interface or changes its LUID. So entries stay, and need no lock. */
struct known {
    struct known *next;
    uint32_t index;
    _Atomic uint64_t luid;
    _Atomic uint64_t ask_again_at;
};

static struct known *_Atomic buckets[BUCKETS];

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
        FIND(module, GetAdaptersAddresses),
        FIND(module, GetAdaptersInfo),
        FIND(module, GetIfTable2),
        FIND(module, GetUnicastIpAddressTable),
        FIND(module, ConvertInterfaceIndexToLuid),
        FIND(module, ConvertInterfaceLuidToIndex),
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

static struct known *find(uint32_t index)
{
    struct known *known = buckets[index % BUCKETS];

    while (known && known->index != index)
        known = known->next;
    return known;
}

static void remember(uint32_t index, NET_LUID luid)
{
    struct known *known = find(index);

    if (!known) {
        known = os_alloc(sizeof *known);
        if (!known)
            return;
        known->index = index;
        while (!atomic_compare_exchange_weak(&buckets[index % BUCKETS], &known->next, known)) {
        }
    }
    known->luid = luid.Value;
    known->ask_again_at = os_coarse_tick() + UNKNOWN_FOR_MS;
}

NET_LUID luid_of(uint32_t index)
{
    const struct known *known = find(index);
    const bool is_recent = known && (known->luid != 0 || os_coarse_tick() < known->ask_again_at);
    NET_LUID luid = {.Value = is_recent ? known->luid : 0};
    const struct wine *wine = is_recent ? NULL : wine_open();

    if (wine) {
        if (wine->index_to_luid(index, &luid) != NO_ERROR)
            luid.Value = 0;
        remember(index, luid);
    }
    return luid;
}

uint32_t index_of(NET_LUID luid, uint32_t index)
{
    if (luid.Value == 0)
        return index;

    /* Wine makes a LUID of the interface's type and index. */
    const struct known *known = find(luid.Info.NetLuidIndex);
    const struct wine *wine = wine_open();
    NET_IFINDEX found;

    if (known && known->luid == luid.Value)
        return known->index;
    if (!wine || wine->luid_to_index(&luid, &found) != NO_ERROR)
        return 0;
    remember(found, luid);
    return found;
}
