#include "core/access/methods.h"

#include "core/access/wait.h"

static struct callout_subject methods_of(struct entity *entity)
{
    return (struct callout_subject){.entity = entity, .method = true};
}

bool methods_wait_if_blocked(struct table *table, const struct entity *caller,
                             struct entity *callee)
{
    /* A thread inside a method must be able to finish it, for the blocker waits for that. */
    if (!callee->methods_blocked || caller == callee ||
        callout_runs_on_this_thread(table, methods_of(callee)))
        return false;
    return wait_on_table(table, (struct wait_terms){0});
}

void methods_block(struct table *table, struct entity *entity)
{
    entity->methods_blocked = true;
    entity->pins++;
    callouts_await(table, methods_of(entity));
    entity_unpin(table, entity);
}

void methods_resume(struct table *table, struct entity *entity)
{
    entity->methods_blocked = false;
    wake_waiters(table);
}
