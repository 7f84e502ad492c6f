#include "rtm/mgm/manager.h"

#include "core/base/unload.h"
#include "rtm/mgm/group_enum.h"

#define SLAB_OF(sort) .kind = KIND_LAYER_##sort, .lock = &mgm_monitor.lock

struct monitor mgm_monitor = {MONITOR_LISTS(mgm_monitor)};
struct slab mgm_slabs[MGM_SLAB_COUNT] = {
    [SLAB_CLIENTS] = {SLAB_OF(OBJECT)},   [SLAB_GROUP_ENUMS] = {SLAB_OF(OBJECT)},
    [SLAB_MFES] = {SLAB_OF(OBJECT)},      [SLAB_IFACES] = {SLAB_OF(PART)},
    [SLAB_MEMBERSHIPS] = {SLAB_OF(PART)}, [SLAB_OIFS] = {SLAB_OF(PART)},
};

static void abandon(void)
{
    os_lock_acquire(&mgm_monitor.lock);
    for (struct client *client = client_after(0); client;
         client = client_after(client->serial.rank))
        group_enums_end_all(client);
    for (enum mgm_slab slab = 0; slab < MGM_SLAB_COUNT; slab++)
        slab_destroy(&mgm_slabs[slab]);
    os_lock_release(&mgm_monitor.lock);
}

void mgm_watch_for_unload(void)
{
    static struct unload_hook hook = {.run = abandon};

    unload_hook_add(&hook);
}
