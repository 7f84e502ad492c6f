/*
 * A trip to rtm-run costs several times what a route does. So the lines of a script that only add
 * or delete one active route wait here, and go together. rtm-run takes them one by one, in order.
 */
#include "commands.h"

static struct {
    struct ip_change changes[HELPER_MOST_AHEAD];
    struct origin origins[HELPER_MOST_AHEAD];
    uint32_t count;
    bool has_failed;
} waiting;

bool ahead_take(const struct netsh_command *command, const struct origin *origin)
{
    const bool is_first = waiting.count == 0;
    struct problem ignored;
    /* The lines that wait were all read before the first of them listed the links. */
    struct job job = {.command = command, .in_batch = origin->depth > 0 || !is_first};

    if (!is_one_change(command) || command->skipped ||
        (is_first && !(check_ip_helper(&ignored) && changes_are_allowed())) ||
        snapshot_links(&job) != NO_ERROR || !job.link)
        return false;
    waiting.changes[waiting.count] = change_of(&job);
    waiting.origins[waiting.count] = *origin;
    if (++waiting.count == COUNT_OF(waiting.changes))
        ahead_send();
    return true;
}

void ahead_send(void)
{
    if (waiting.count == 0)
        return;
    ip_routes_change(waiting.changes, waiting.count);
    for (uint32_t i = 0; i < waiting.count; i++) {
        const struct ip_change *change = &waiting.changes[i];
        struct problem hint;

        hint.text[0] = '\0';
        if (change->deletes && change->status == ERROR_ACCESS_DENIED)
            refuse(change->status, &hint, HINT_NOT_OF_RUN);
        waiting.has_failed |=
            !print_outcome(change->deletes ? NETSH_DELETE_ROUTE : NETSH_ADD_ROUTE,
                           blame_missing_run(change->status, &hint), &hint, &waiting.origins[i]);
    }
    waiting.count = 0;
}

bool ahead_finish(void)
{
    ahead_send();
    return !waiting.has_failed;
}
