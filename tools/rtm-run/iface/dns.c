/* Queues the changes, and stores each once the agent has made it. */
#include "rtm-run/iface/dns.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/net/prefix_text.h"
#include "rtm-run/iface/resolvconf.h"

struct change {
    struct dns_waiter *waiter; /* or NULL */
    uint32_t serial;
    struct helper_servers servers; /* of index 0 if the link has gone */
};

struct dns {
    struct ifaces *ifaces;
    int agent; /* -1 if there is none */
    struct task task;
    struct {
        ARRAY_OF(struct change);
    } changes;       /* oldest first; each client has at most one */
    bool is_waiting; /* for the reply to the first change */
};

static uint32_t place_of(const struct helper_servers *servers)
{
    return servers->service == HELPER_WINS ? FAMILY_COUNT : servers->family;
}

static bool is_empty(const struct helper_servers *servers)
{
    return servers->count == 0 && servers->domain[0] == '\0' && servers->search[0] == '\0';
}

static void log_servers(const struct dns *dns, const struct link *link,
                        const struct helper_servers *servers)
{
    char text[sizeof servers->at * 3] = "";

    for (uint32_t i = 0; i < servers->count; i++)
        text_append(text, sizeof text, " %s", address_to_text(&servers->at[i]).text);
    if (rate_limit_admit(&dns->ifaces->kernel->rate_limit))
        say("with --no-dns, the IPv%c DNS servers of %s are only stored:%s%s%s%s%s",
            servers->family == FAMILY_IPV4 ? '4' : '6', link->name, *text ? text : " none",
            *servers->domain ? "; domain " : "", servers->domain,
            *servers->search ? "; search " : "", servers->search);
}

static void send_first(struct dns *dns)
{
    const struct change *change = &dns->changes.at[0];
    const struct link *link = links_find(&dns->ifaces->kernel->links, change->servers.index);
    struct resolver_request request = {.serial = change->serial};

    for (enum family family = 0; link && is_own_link(link) && family < FAMILY_COUNT; family++)
        request.lists[family] =
            family == change->servers.family ? change->servers : link->iface->servers[family];
    /* If the agent has gone, the read that follows says so. */
    send(dns->agent, &request, sizeof request, MSG_NOSIGNAL | MSG_DONTWAIT);
    dns->is_waiting = true;
}

static void finish_first(struct dns *dns, const char *fault)
{
    const struct change first = dns->changes.at[0];
    const struct link *link = links_find(&dns->ifaces->kernel->links, first.servers.index);
    enum helper_status status = link && is_own_link(link) ? HELPER_DONE : HELPER_NO_INTERFACE;

    memmove(dns->changes.at, dns->changes.at + 1, --dns->changes.count * sizeof first);
    dns->is_waiting = false;
    if (*fault && status == HELPER_DONE) {
        if (rate_limit_admit(&dns->ifaces->kernel->rate_limit))
            say("cannot set the DNS servers of %s: %s. To see to DNS yourself, give --no-dns",
                link->name, fault);
        status = HELPER_NOT_ALLOWED;
    } else if (*fault) {
        say("cannot take back the DNS servers of a link that has gone: %s", fault);
    } else if (status == HELPER_DONE) {
        link->iface->servers[place_of(&first.servers)] = first.servers;
    }
    if (first.waiter)
        first.waiter->done(first.waiter, status);
}

static void work(struct task *task)
{
    struct dns *dns = OWNER_OF(task, struct dns, task);
    struct resolver_reply reply;
    const ssize_t size = recv(dns->agent, &reply, sizeof reply, MSG_DONTWAIT);

    if (size == sizeof reply && dns->is_waiting) {
        reply.fault[sizeof reply.fault - 1] = '\0';
        finish_first(dns, reply.fault);
    } else if (size >= 0 || errno != EAGAIN) {
        loop_unwatch(dns->agent);
        while (dns->changes.count > 0)
            finish_first(dns, "the process that runs resolvconf has ended");
    }
    if (!dns->is_waiting && dns->changes.count > 0)
        send_first(dns);
}

static void enqueue(struct dns *dns, const struct change *change)
{
    *ARRAY_ADD(&dns->changes) = *change;
    task_wake(&dns->task);
}

void dns_open(struct ifaces *ifaces, int agent)
{
    struct dns *dns = allocate(sizeof *dns);

    *dns = (struct dns){.ifaces = ifaces, .agent = agent, .task.run = work};
    if (agent >= 0)
        loop_watch(agent, EPOLLIN, &dns->task);
    ifaces->dns = dns;
}

void dns_close(struct ifaces *ifaces)
{
    if (ifaces->dns->agent >= 0)
        resolvconf_stop(ifaces->dns->agent);
}

enum helper_status dns_set(struct ifaces *ifaces, const struct helper_servers *servers,
                           struct dns_waiter *waiter)
{
    struct link *link = links_find(&ifaces->kernel->links, servers->index);

    if (!link)
        return HELPER_NO_INTERFACE;

    struct iface *iface = iface_of(link);
    struct helper_servers *stored = &iface->servers[place_of(servers)];
    const bool concerns_resolver =
        servers->service == HELPER_DNS &&
        !(is_empty(servers) && is_empty(stored) && ifaces->dns->changes.count == 0);

    if (servers->service == HELPER_DNS && !is_own_link(link) && !is_empty(servers))
        return iface_refuse(ifaces, link, "set the DNS servers of", "it is the machine's link");
    if (concerns_resolver && is_own_link(link) && ifaces->dns->agent >= 0) {
        iface->has_told_resolver = true;
        enqueue(ifaces->dns,
                &(struct change){.waiter = waiter, .serial = iface->serial, .servers = *servers});
        return HELPER_PENDING;
    }
    if (concerns_resolver && is_own_link(link) && !ifaces->kernel->rib->options->quiet)
        log_servers(ifaces->dns, link, servers);
    *stored = *servers;
    return HELPER_DONE;
}

void dns_abandon(struct ifaces *ifaces, const struct dns_waiter *waiter)
{
    for (size_t i = 0; i < ifaces->dns->changes.count; i++) {
        if (ifaces->dns->changes.at[i].waiter == waiter)
            ifaces->dns->changes.at[i].waiter = NULL;
    }
}

void dns_forget_link(struct ifaces *ifaces, const struct link *link)
{
    if (link->iface && link->iface->has_told_resolver)
        enqueue(ifaces->dns, &(struct change){.serial = link->iface->serial});
}
