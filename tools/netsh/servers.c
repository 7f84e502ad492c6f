/* The commands that change a link's DNS or WINS servers. Each writes the whole list in one call. */
#include "commands.h"
#include "link_config.h"

static size_t position_of(const struct servers *servers, const struct prefix *server)
{
    size_t position = 0;

    while (position < servers->count && !prefix_equal(&servers->at[position], server))
        position++;
    return position;
}

static void take_out(struct servers *servers, const struct prefix *server)
{
    const size_t position = position_of(servers, server);

    if (position < servers->count)
        memmove(&servers->at[position], &servers->at[position + 1],
                (--servers->count - position) * sizeof *server);
}

/* A server that is there already moves to index=, or else stays. False if the list is full. */
static bool put_in(struct servers *servers, const struct netsh_command *command)
{
    size_t position = command->given[NETSH_POSITION] ? command->value[NETSH_POSITION] - 1
                                                     : position_of(servers, &command->address);

    take_out(servers, &command->address);
    if (servers->count == MAX_SERVERS)
        return false;
    if (position > servers->count)
        position = servers->count;
    memmove(&servers->at[position + 1], &servers->at[position],
            (servers->count++ - position) * sizeof *servers->at);
    servers->at[position] = command->address;
    return true;
}

static bool edit(const struct netsh_command *command, struct servers *servers)
{
    if (command->given[NETSH_REGISTER])
        servers->registration = command->value[NETSH_REGISTER];
    if (command->whole_list || (command->verb == NETSH_SET_SERVERS &&
                                (command->given[NETSH_SERVER] || command->given[NETSH_SOURCE])))
        servers->count = 0;
    if (command->whole_list || !command->given[NETSH_SERVER])
        return true;
    if (command->verb != NETSH_DELETE_SERVERS)
        return put_in(servers, command);
    take_out(servers, &command->address);
    return true;
}

DWORD edit_servers(const struct job *job)
{
    const struct netsh_command *command = job->command;
    struct servers before;
    DWORD status = command->is_for_wins ? wins_read(job->link, &before)
                                        : dns_read(job->link, command->family, &before);
    struct servers after = before;

    if (status != NO_ERROR)
        return status;
    if (!edit(command, &after)) {
        fail(job->hint, "a list has at most %d servers", MAX_SERVERS);
        return ERROR_INVALID_PARAMETER;
    }
    status = command->is_for_wins ? wins_write(job->link, &after)
                                  : dns_write(job->link, command->family, &after);

    /* Nothing registers names, so register= alone is no reason to deny clearing an empty list. */
    if (status == ERROR_ACCESS_DENIED && before.count == 0 && after.count == 0)
        return NO_ERROR;
    if (status == ERROR_ACCESS_DENIED)
        fail(job->hint, "see rtm-run's log: only a link that the run made can have DNS servers, "
                        "and they take resolvconf or --no-dns");
    return status;
}
