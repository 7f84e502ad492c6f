/* Usage: mpr_checks.exe blocks|transports|interfaces|router|silence. Here are the MprInfo calls. */
#include "mpr_checks.h"

DWORD empty[4] = {1, 16, 0, 0};
DWORD seven[10] = {1, 40, 1, 7, 4, 1, 32, 0, 0x77, 0};
DWORD eight[10] = {1, 40, 1, 8, 4, 1, 32, 0, 0x88, 0};

bool is_same(const void *block, DWORD size, const void *wanted)
{
    return block && size == ((const DWORD *)wanted)[1] && memcmp(block, wanted, size) == 0;
}

/* Holds that a call made this block, and frees it. */
#define MAKES(wanted, call, ...)                                    \
    do {                                                            \
        void *made = NULL;                                          \
        EXPECT(call(__VA_ARGS__, &made) == NO_ERROR);               \
        EXPECT(is_same(made, MprInfoBlockQuerySize(made), wanted)); \
        EXPECT(MprInfoDelete(made) == NO_ERROR);                    \
    } while (0)

/* Holds that a call is refused and clears its output. */
#define REFUSES(call, ...)                 \
    do {                                   \
        void *made = STALE;                \
        INVALID(call(__VA_ARGS__, &made)); \
        EXPECT(made == NULL);              \
    } while (0)

static BYTE data[] = {0x77, 0, 0, 0, 5, 6, 7, 8, 9};

static void check_layout(void)
{
    /* It is constant, so a call that wrote to it would crash. */
    static const DWORD two[] = {1, 72, 2, 7,    4, 1,    48,         9, 3,
                                3, 56, 0, 0x77, 0, 0x77, 0x08070605, 9, 0};
    static const DWORD set[] = {1, 64, 2, 7, 0, 1, 48, 9, 3, 3, 48, 0, 0x77, 0x08070605, 9, 0};
    static const DWORD nine[] = {1, 48, 1, 9, 3, 3, 32, 0, 0x77, 0x08070605, 9, 0};
    void *both = (void *)two;
    DWORD size = 0;
    DWORD count = 0;
    BYTE *found = NULL;

    MAKES(empty, MprInfoCreate, 1);
    MAKES(seven, MprInfoBlockAdd, empty, 7, 4, 1, data);
    MAKES(two, MprInfoBlockAdd, seven, 9, 3, 3, data);
    MAKES(two, MprInfoDuplicate, both);
    MAKES(set, MprInfoBlockSet, both, 7, 0, 1, NULL);
    MAKES(nine, MprInfoBlockRemove, both, 7);
    MAKES(seven, MprInfoBlockRemove, both, 9);
    MAKES(empty, MprInfoBlockRemove, seven, 7);
    MAKES(empty, MprInfoRemoveAll, both);

    EXPECT(MprInfoBlockFind(both, 9, &size, &count, &found) == NO_ERROR);
    EXPECT(size == 3 && count == 3 && found == (BYTE *)both + 56);
    EXPECT(MprInfoBlockFind(both, 7, &size, &count, NULL) == NO_ERROR && size == 4 && count == 1);
    EXPECT(MprInfoBlockExists(both, 7));
    EXPECT(MprInfoBlockFind(both, 8, &size, &count, &found) == ERROR_NOT_FOUND && !found);
}

static void check_refused_everywhere(void *block)
{
    REFUSES(MprInfoDuplicate, block);
    REFUSES(MprInfoRemoveAll, block);
    REFUSES(MprInfoBlockAdd, block, 8, 4, 1, data);
    REFUSES(MprInfoBlockSet, block, 7, 4, 1, data);
    REFUSES(MprInfoBlockRemove, block, 7);
    INVALID(MprInfoBlockFind(block, 7, NULL, NULL, NULL));
    EXPECT(MprInfoBlockQuerySize(block) == 0);
}

static void check_bad_blocks(void)
{
    static const struct {
        size_t word;
        DWORD value;
    } faults[] = {{0, 2}, {1, 0},          {1, 35},         {2, 2}, {2, 0x10000000},
                  {4, 9}, {5, 0x40000001}, {6, 0xFFFFFFFE}, {6, 37}};

    check_refused_everywhere(NULL);
    for (size_t i = 0; i < ARRAYSIZE(faults); i++) {
        DWORD bad[ARRAYSIZE(seven)];

        memcpy(bad, seven, sizeof bad);
        bad[faults[i].word] = faults[i].value;
        check_refused_everywhere(bad);
    }
}

static void check_bad_arguments(void)
{
    REFUSES(MprInfoCreate, 0);
    REFUSES(MprInfoCreate, 2);
    REFUSES(MprInfoBlockAdd, seven, 7, 4, 1, data);
    REFUSES(MprInfoBlockSet, seven, 8, 4, 1, data);
    REFUSES(MprInfoBlockRemove, seven, 8);
    REFUSES(MprInfoBlockAdd, seven, 8, 4, 1, NULL);
    REFUSES(MprInfoBlockSet, seven, 7, 4, 1, NULL);
    REFUSES(MprInfoBlockAdd, seven, 8, 0x10000, 0x10000, data);
    REFUSES(MprInfoBlockAdd, seven, 8, 0xFFFFFFF0, 1, data);
    REFUSES(MprInfoBlockSet, seven, 7, 0xFFFFFFFF, 0xFFFFFFFF, data);
    INVALID(MprInfoCreate(1, NULL));
    INVALID(MprInfoDuplicate(seven, NULL));
    INVALID(MprInfoRemoveAll(seven, NULL));
    INVALID(MprInfoBlockAdd(seven, 8, 4, 1, data, NULL));
    INVALID(MprInfoBlockSet(seven, 7, 4, 1, data, NULL));
    INVALID(MprInfoBlockRemove(seven, 7, NULL));
    INVALID(MprInfoDelete(NULL));
}

void check_blocks(void)
{
    check_layout();
    check_bad_blocks();
    check_bad_arguments();
}

int main(int count, char *arguments[])
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"blocks", check_blocks},
                 {"transports", check_stored_transports},
                 {"interfaces", check_stored_interfaces},
                 {"links", check_unstored_links},
                 {"running", check_running_interfaces},
                 {"router", check_calls_to_a_router},
                 {"silence", check_a_silent_router}};

    for (size_t i = 0; i < ARRAYSIZE(parts) && count == 2; i++) {
        if (strcmp(arguments[1], parts[i].name) == 0) {
            parts[i].run();
            record("checked");
        }
    }
    return 0;
}
