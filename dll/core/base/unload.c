#include "core/base/unload.h"

static struct unload_hook *_Atomic newest;

void unload_hook_add(struct unload_hook *hook)
{
    if (!atomic_exchange(&hook->added, true))
        hook->next = atomic_exchange(&newest, hook);
}

void unload_hooks_run(void)
{
    for (const struct unload_hook *hook = newest; hook; hook = hook->next)
        hook->run();
}
