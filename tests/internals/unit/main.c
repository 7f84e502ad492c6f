#include <stdlib.h>

#include "internals/unit/unit.h"

enum {
    HUNG_AFTER_SECONDS = 120,
};

int main(void)
{
    TCase *const cases[] = {trie_tests(), slab_tests(), container_tests(), wheel_tests()};
    Suite *suite = suite_create("core");

    for (size_t i = 0; i < sizeof cases / sizeof(TCase *); i++) {
        tcase_set_timeout(cases[i], HUNG_AFTER_SECONDS);
        suite_add_tcase(suite, cases[i]);
    }

    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);

    const int failed = srunner_ntests_failed(runner);

    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
