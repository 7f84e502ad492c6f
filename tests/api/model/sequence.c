#include "api/model/sequence.h"

#include "api/model/steps.h"

enum {
    OPENING_STEPS = 12,
    STEPS_BETWEEN_FULL_AUDITS = 128,
};

enum trend {
    NEUTRAL,
    BUILDS,
    CLEARS,
    TRENDS,
};

/* The first two open every sequence. */
static const struct {
    void (*take)(void);
    uint32_t weight;
    enum trend trend;
} kinds[] = {
    {step_register, 8, BUILDS},
    {step_add_hop, 16, NEUTRAL},
    {step_deregister, 2, CLEARS},
    {step_list_entities, 2, NEUTRAL},
    {step_get_methods, 1, NEUTRAL},
    {step_invoke_methods, 2, NEUTRAL},
    {step_block_methods, 1, NEUTRAL},
    {step_find_hop, 4, NEUTRAL},
    {step_delete_hop, 8, CLEARS},
    {step_edit_hop, 4, NEUTRAL},
    {step_lock_hop, 4, NEUTRAL},
    {step_add_route, 70, BUILDS},
    {step_update_route, 50, NEUTRAL},
    {step_delete_route, 50, CLEARS},
    {step_edit_route, 20, NEUTRAL},
    {step_point_at_route, 4, NEUTRAL},
    {step_describe_dest, 8, NEUTRAL},
    {step_search, 40, NEUTRAL},
    {step_walk_up, 8, NEUTRAL},
    {step_match_route, 12, NEUTRAL},
    {step_hold, 16, NEUTRAL},
    {step_lock_dest, 8, NEUTRAL},
    {step_use_slot, 8, NEUTRAL},
    {step_reference, 6, NEUTRAL},
    {step_release, 20, CLEARS},
    {step_release_several, 6, CLEARS},
    {step_create_list, 3, NEUTRAL},
    {step_insert_in_list, 12, NEUTRAL},
    {step_delete_list, 1, NEUTRAL},
    {step_open_dest_cursor, 6, NEUTRAL},
    {step_open_route_cursor, 10, NEUTRAL},
    {step_open_hop_cursor, 3, NEUTRAL},
    {step_open_list_cursor, 4, NEUTRAL},
    {step_close_cursor, 4, NEUTRAL},
    {step_fetch, 50, NEUTRAL},
    {step_fetch_all, 10, NEUTRAL},
    {step_subscribe, 6, NEUTRAL},
    {step_unsubscribe, 3, CLEARS},
    {step_mark, 14, NEUTRAL},
    {step_ignore, 8, NEUTRAL},
    {step_fetch_changes, 24, CLEARS},
    {step_pass_time, 16, NEUTRAL},
    {step_convert_address, 1, NEUTRAL},
};

enum {
    STEP_KINDS = sizeof kinds / sizeof kinds[0],
};

static uint32_t draw_kind(const uint32_t weights[STEP_KINDS], enum trend trend)
{
    uint32_t total = 0;
    uint32_t chosen = 0;

    for (uint32_t kind = 0; kind < STEP_KINDS; kind++) {
        const bool favoured = trend != NEUTRAL && kinds[kind].trend == trend;
        const uint32_t weight = weights[kind] * (favoured ? 8 : 1);

        total += weight;
        if (weight > 0 && below(total) < weight)
            chosen = kind;
    }
    return chosen;
}

/*
 * Each sequence leaves some kinds of step out and overdoes others, and has spells of building and
 * of clearing. An even mixture would never fill a table, reach a limit or empty anything.
 */
void sequence_draw(struct sequence *sequence, uint64_t seed)
{
    static const uint32_t emphases[] = {0, 1, 1, 1, 1, 1, 2, 6};
    uint32_t weights[STEP_KINDS];

    dice_seed(~seed);
    sequence->seed = seed;
    sequence->count = one_in(4) ? MAX_STEPS : 100 + below(900);
    for (uint32_t kind = 0; kind < STEP_KINDS; kind++) {
        const uint32_t emphasis = emphases[below(8)];

        weights[kind] = kinds[kind].weight * (emphasis == 0 && kinds[kind].trend ? 1 : emphasis);
    }
    for (uint32_t i = 0; i < sequence->count; i++) {
        static const enum trend spells[] = {BUILDS, NEUTRAL, CLEARS, BUILDS, NEUTRAL, CLEARS};
        const enum trend trend = spells[i * 6 / sequence->count];

        sequence->steps[i].kind = i < OPENING_STEPS ? i >= 3 : draw_kind(weights, trend);
        sequence->steps[i].seed = roll();
    }
}

static void set_up(uint64_t seed)
{
    static const char *const terrains[TERRAINS] = {"a handful of", "nested", "crowded",
                                                   "scattered"};

    dice_seed(seed);
    model.family = seed % 2 ? AF_INET : AF_INET6;
    setting.terrain = seed / 2 % TERRAINS;
    setting.base.AddressFamily = model.family;
    for (uint32_t i = 0; i < address_bits(model.family) / 8; i++)
        setting.base.AddrBits[i] = one_in(2) ? (UCHAR)roll() : 0xff * below(2);
    setting.crowded_byte = below(one_in(2) ? 4 : address_bits(model.family) / 8);
    setting.focus = below(7);
    setting.entities = one_in(8) ? MAX_ENTITIES - 1 : 1 + below(5);
    setting.timers = one_in(3) ? below(9) : below(3);
    clock_set(1000 + (roll() >> (24 + below(24))));
    SAY("an IPv%d table with %s prefixes", model.family == AF_INET ? 4 : 6,
        terrains[setting.terrain]);
}

/* A newcomer sees everyone else off. Whatever the library counted wrongly then fails to go. */
static void wind_up(void)
{
    register_entity(MAX_ENTITIES - 1, false);
    SAY("release every reference");
    for (enum kind kind = ENTITY; kind <= HOP; kind++) {
        for (uint32_t i = 0; i < model.counts[kind]; i++) {
            while (spare_references(object_at(kind, i)) > 0)
                release(witness(), object_at(kind, i));
        }
    }
    for (model_collect(); live_count(ENTITY) > 1; model_collect()) {
        audit_everything();
        deregister(witness());
    }
    while (model.counts[DEST] > 0)
        pass_time(INFINITE);
    HOLDS(model.counts[ENTITY] == 1);
    deregister(witness());
    model_collect();
}

void sequence_run(const struct sequence *sequence, uint32_t *begun)
{
    set_up(sequence->seed);
    for (uint32_t i = 0; i < sequence->count; i++) {
        const struct step *step = &sequence->steps[i];

        *begun = i + 1;
        dice_seed(step->seed);
        if (witness())
            kinds[step->kind].take();
        else
            step_register();
        model_collect();
        if (*begun % STEPS_BETWEEN_FULL_AUDITS == 0 || *begun == sequence->count)
            audit_everything();
        else
            audit_step();
    }
    wind_up();
}
