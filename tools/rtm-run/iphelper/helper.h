/*
 * rtm-run's side of IP Helper: it answers the questions of wire/helper.h, and tells the listeners
 * what changes. clients.h carries both to and from the programs.
 */
#ifndef RTM_RUN_IPHELPER_HELPER_H
#define RTM_RUN_IPHELPER_HELPER_H

#include "rtm-run/iphelper/listing.h"
#include "rtm-run/iphelper/settings.h"

struct helper {
    struct kernel *kernel;
    struct listeners listeners;
    struct rows rows;
    struct settings settings;
    struct links_observer links_observer;
    struct rib_observer rib_observer;
    bool observes_rib;
    bool has_ipv6;
    uint32_t forwarding_holders;
};

/* What belongs to one client. Ready when zeroed. */
struct asker {
    struct outbox outbox;
    struct listing listing;
    bool listens;
    bool holds_forwarding;
};

void helper_open(struct helper *helper, struct kernel *kernel, struct offers *offers);
/* Restores the settings, and takes the rows out of the RIB unless the run keeps its routes. */
void helper_close(struct helper *helper);

/* Whether the answer depends on the kernel's routes being in the RIB. */
bool helper_needs_routes(const struct helper_question *question);
/* It must have passed question_check. The answer is in the outbox, unless the listing goes on. */
void helper_answer(struct helper *helper, struct asker *asker,
                   const struct helper_question *question);
void helper_dismiss(struct helper *helper, struct asker *asker);

#endif
