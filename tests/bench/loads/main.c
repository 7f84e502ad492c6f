/* Runs one load: bench-loads NAME [ROUTE-FILE], growth SHAPE, small, or CLIFF ROW COUNT. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/loads/loads.h"

static const struct {
    const char *name;
    void (*run)(struct work *work);
} loads[] = {
    {"subscribers", load_subscribers},
    {"churn", load_churn},
    {"marks", load_marks},
    {"timers", load_timers},
    {"readers", load_readers},
    {"stalls", load_stalls},
    {"searches", load_searches},
    {"cached", load_cached_searches},
};

static const struct {
    const char *name;
    void (*run)(const char *row, uint32_t count);
} cliffs[] = {
    {"crowded", load_crowded_destination},
    {"crowded-ip", load_crowded_ip_network},
    {"crowded-ipx", load_crowded_ipx_network},
    {"own", load_own_routes},
    {"list", load_list_deletion},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof cliffs / sizeof cliffs[0] && argc == 4; i++) {
        if (strcmp(argv[1], cliffs[i].name) == 0) {
            cliffs[i].run(argv[2], (uint32_t)strtoul(argv[3], NULL, 10));
            return EXIT_SUCCESS;
        }
    }
    if (argc == 3 && strcmp(argv[1], "growth") == 0) {
        load_growth((uint32_t)strtoul(argv[2], NULL, 10));
        return EXIT_SUCCESS;
    }
    if (argc == 2 && strcmp(argv[1], "small") == 0) {
        load_small_table();
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < sizeof loads / sizeof loads[0] && (argc == 2 || argc == 3); i++) {
        if (strcmp(argv[1], loads[i].name) != 0)
            continue;

        struct work work = work_plan(32, argc == 3 ? argv[2] : NULL);

        if (work.count > 0)
            loads[i].run(&work);
        work_free(&work);
        return EXIT_SUCCESS;
    }
    fputs("usage: bench-loads NAME [ROUTE-FILE] | growth SHAPE | small | CLIFF ROW COUNT\n",
          stderr);
    return EXIT_FAILURE;
}
