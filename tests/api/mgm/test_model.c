/*
 * Random calls against a naive model. After each, the entries and their outgoing lists must be the
 * model's, and the alerts so far must have left each client believing what is so.
 */
#include <stdlib.h>

#include "api/mgm/router.h"

enum {
    INDEXES = 7, /* 1 leads to the sources, and stays A's */
    NOBODY = CLIENT_COUNT,
};

static const struct flow {
    DWORD source;
    DWORD group;
} flows[] = {{ANY, ANY}, {ANY, G}, {S, G}, {T, G}, {ANY, H}, {S, H}};

#define FLOWS COUNT_OF(flows)

static struct {
    unsigned protocol[INDEXES];
    bool has_igmp[INDEXES];
    bool joined[FLOWS][INDEXES][CLIENT_COUNT];
    bool has_mfe[FLOWS];
    /* What the alerts have said. */
    bool told_to_join[FLOWS][CLIENT_COUNT];
    bool told_of_empty_list[FLOWS];
} model;

static size_t flow_number(const struct alert *alert)
{
    size_t flow = 0;

    while (flows[flow].source != alert->source || flows[flow].group != alert->group)
        flow++;
    return flow;
}

/* Each alert must be news. */
static void believe(const struct alert *alert)
{
    const bool of_list = alert->type == MFE_JOIN || alert->type == MFE_PRUNE;
    const bool news = alert->type == JOIN_ALERT || alert->type == MFE_PRUNE;
    bool *belief = of_list ? &model.told_of_empty_list[flow_number(alert)]
                           : &model.told_to_join[flow_number(alert)][alert->to];

    EXPECT(*belief != news);
    *belief = news;
}

static unsigned owner_of(DWORD index)
{
    return model.protocol[index] == NOBODY && model.has_igmp[index] ? IGMP : model.protocol[index];
}

static bool has_member(size_t flow, DWORD index)
{
    return memchr(model.joined[flow][index], 1, CLIENT_COUNT) != NULL;
}

static bool goes_out_by(size_t flow, DWORD index)
{
    for (size_t wide = 0; wide < FLOWS; wide++) {
        if (has_member(wide, index) &&
            (!flows[wide].group || flows[wide].group == flows[flow].group) &&
            (!flows[wide].source || wide == flow))
            return true;
    }
    return false;
}

static void clear_interface(DWORD index, enum who who)
{
    for (size_t flow = 0; flow < FLOWS; flow++) {
        if (goes_out_by(flow, index))
            model.has_mfe[flow] = model.told_of_empty_list[flow] = false;
    }
    for (size_t flow = 0; flow < FLOWS; flow++)
        model.joined[flow][index][who] = model.joined[flow][index][IGMP] = false;
}

static bool sits_on(enum who who, DWORD index)
{
    return who == IGMP ? model.has_igmp[index] : model.protocol[index] == who;
}

static void toggle_ownership(enum who who, DWORD index)
{
    const bool sitting = sits_on(who, index);

    if (who != IGMP && !sitting && model.protocol[index] != NOBODY) {
        FAILS(MgmTakeInterfaceOwnership(clients[who], index, 0), ERROR_ALREADY_EXISTS);
        return;
    }
    if (sitting || who != IGMP)
        clear_interface(index, who);
    if (who == IGMP)
        model.has_igmp[index] = !sitting;
    else
        model.protocol[index] = sitting ? NOBODY : who;
    (sitting ? give_up : take)(who, index);
}

static void check_flow(size_t flow)
{
    struct text wanted = {""};

    for (enum who who = B; who <= IGMP; who++) {
        bool others = false;

        for (DWORD index = 2; index < INDEXES; index++)
            others |= has_member(flow, index) && owner_of(index) != who;
        EXPECT_EQ(model.told_to_join[flow][who], others && !flows[flow].source);
    }

    bool anyone = false;

    for (DWORD index = 2; index < INDEXES; index++) {
        anyone |= has_member(flow, index);
        if (goes_out_by(flow, index))
            append_word(&wanted, "%u", (unsigned)index);
    }
    EXPECT_EQ(model.told_to_join[flow][A], anyone);
    EXPECT_EQ(has_mfe(flows[flow].source, flows[flow].group), model.has_mfe[flow]);
    if (model.has_mfe[flow]) {
        EXPECT_TEXT(outgoing(flows[flow].source, flows[flow].group), wanted.chars);
        EXPECT_EQ(model.told_of_empty_list[flow], wanted.chars[0] == '\0');
    }
}

static void take_a_step(struct random *dice)
{
    const enum who who = B + random_below(dice, 3);
    const DWORD index = 2 + random_below(dice, INDEXES - 2);
    const size_t flow = random_below(dice, FLOWS);
    const uint32_t choice = random_below(dice, 20);

    if (choice < 2) {
        toggle_ownership(who, index);
    } else if (choice < 5 && flows[flow].source) {
        model.has_mfe[flow] = true;
        send_packet(flows[flow].source, flows[flow].group, index);
    } else if (sits_on(who, index)) {
        model.joined[flow][index][who] = choice < 11;
        (choice < 11 ? add_member : delete_member)(who, flows[flow].source, flows[flow].group,
                                                   index);
    }
}

MGM_INFERRED(random_calls_agree_with_a_naive_model)
{
    const unsigned steps = getenv("SOAK") ? 300000 : 10000;
    struct random dice = {6};

    memset(&model, 0, sizeof model);
    for (DWORD index = 0; index < INDEXES; index++)
        model.protocol[index] = NOBODY;
    count_only();
    for (enum who who = A; who <= IGMP; who++) {
        if (who != A)
            give_up(who, who + 1);
        for (enum alert_type type = JOIN_ALERT; type <= MFE_PRUNE; type++)
            react_always(who, type, believe);
    }
    for (unsigned step = 0; step < steps; step++) {
        note_case("step %u", step);
        take_a_step(&dice);
        for (size_t flow = 0; flow < FLOWS; flow++)
            check_flow(flow);
    }
    for (enum alert_type type = 0; type < ALERT_TYPES; type++)
        EXPECT(alert_count(type) > 10);
}
