/* A sequence of steps. A seed decides all of it: its length, its setting and every argument. */
#ifndef MODEL_SEQUENCE_H
#define MODEL_SEQUENCE_H

#include <stdint.h>

enum {
    MAX_STEPS = 3000,
};

struct step {
    uint32_t kind;
    uint64_t seed;
};

struct sequence {
    uint64_t seed;
    uint32_t count;
    struct step steps[MAX_STEPS];
};

void sequence_draw(struct sequence *sequence, uint64_t seed);
/*
 * Once in a process, which it ends at the first difference. Any steps may have been taken out.
 * `begun` counts the steps as they begin.
 */
void sequence_run(const struct sequence *sequence, uint32_t *begun);

#endif
