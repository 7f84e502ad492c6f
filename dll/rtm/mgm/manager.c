#include "rtm/mgm/manager.h"

#include "core/base/unload.h"
#include "rtm/mgm/group_enum.h"
#include "rtm/mgm/mfe.h"

struct slab mgm_slabs[MGM_SLAB_COUNT] = {
    [SLAB_CLIENTS] = {.kind = KIND_LAYER_OBJECT},
    [SLAB_GROUP_ENUMS] = {.kind = KIND_LAYER_OBJECT},
    [SLAB_MFES] = {.kind = KIND_LAYER_OBJECT},
    [SLAB_IFACES] = {.kind = KIND_LAYER_PART},
    [SLAB_MEMBERSHIPS] = {.kind = KIND_LAYER_PART},
    [SLAB_OIFS] = {.kind = KIND_LAYER_PART},
};
struct os_lock mgm_lock;

bool mgm_enter(void)
{
    if (!os_lock_acquire_unless_dead(&mgm_lock))
        return false;
    mfes_expire();
    return true;
}

void mgm_leave(void)
{
    os_lock_release(&mgm_lock);
}

static void abandon(void)
{
    for (struct client *client = client_after(0); client;
         client = client_after(client->serial.rank))
        group_enums_end_all(client);
    for (enum mgm_slab slab = 0; slab < MGM_SLAB_COUNT; slab++)
        slab_destroy(&mgm_slabs[slab]);
}

void mgm_watch_for_unload(void)
{
    static struct unload_hook hook = {.run = abandon};

    unload_hook_add(&hook);
}
