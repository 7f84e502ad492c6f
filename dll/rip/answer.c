/* Keeps a link's short queue of askers, and walks the table for the first. */
#include "answer.h"

#include "output.h"
#include "router.h"

#include <string.h>

/* However hard it is asked, a link sends about 100 packets of answers a second. */
enum {
    SHORTEST_REST_MS = 200,
    ROUTES_PER_SECOND = 2500,
};

Fault answer_later(Link *link, Endpoint asker)
{
    Answers *answers = &link->answers;
    size_t tools = 0;

    for (size_t i = 0; i < answers->count; i++) {
        Endpoint *waiting = &answers->waiting[i];

        if (waiting->port == asker.port && waiting->address == asker.address)
            return NULL;
        if (waiting->port == RIP_PORT && asker.port == RIP_PORT) {
            waiting->address = RIP_GROUP;
            return NULL;
        }
        tools += waiting->port != RIP_PORT;
    }
    /* Diagnostic tools, which ask from other ports, never take the routers' place. */
    if (asker.port != RIP_PORT && tools == MAX_ASKERS - 1)
        return "too many requests for the whole table are waiting";
    answers->waiting[answers->count++] = asker;
    return NULL;
}

static void begin_next(Answers *answers)
{
    answers->to = answers->waiting[0];
    memmove(answers->waiting, answers->waiting + 1, --answers->count * sizeof *answers->waiting);
    answers->said = 0;
    answers->cursor = announce_begin();
}

ULONGLONG answer_step(Link *link, ULONGLONG now)
{
    Answers *answers = &link->answers;

    if (!answers->cursor && answers->count > 0 && now >= answers->rest_ends)
        begin_next(answers);
    if (answers->cursor) {
        const Step step =
            output_step(answers->cursor, &(Recipients){.link = link, .to = answers->to});

        answers->said += step.said;
        if (!step.ended)
            return now;
        announce_end(&answers->cursor);
        answers->rest_ends =
            now + max(SHORTEST_REST_MS, answers->said * UINT64_C(1000) / ROUTES_PER_SECOND);
    }
    return answers->count > 0 ? max(answers->rest_ends, now) : NEVER;
}
