/*
 * Runs sequences, each in a process of its own so that a crash is a failure like any other, and
 * shrinks the first that fails.
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/model/sequence.h"
#include "api/model/trace.h"

enum {
    SPINNING_AFTER_SECONDS = 20, /* of processor time */
    SHRINKING_SECONDS = 120,
};

enum voice {
    SILENT,
    TRACED,
};

static const char usage[] = "Usage: model SEED [COUNT]   run COUNT seeds from SEED on, or one\n"
                            "       model --trace SEED   print every call of that sequence\n";

static uint32_t *steps_begun; /* shared with the child */

static _Noreturn void give_up(const char *what)
{
    perror(what);
    exit(EXIT_FAILURE);
}

static bool passes(const struct sequence *sequence, enum voice voice)
{
    int status = 0;

    fflush(stdout);

    const pid_t child = fork();

    if (child == 0) {
        if (voice == SILENT && !(freopen("/dev/null", "w", stdout) && dup2(1, 2) == 2))
            give_up("/dev/null");
        setrlimit(RLIMIT_CPU, &(struct rlimit){SPINNING_AFTER_SECONDS, SPINNING_AFTER_SECONDS});
        tracing = voice == TRACED;
        sequence_run(sequence, steps_begun);
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        give_up("fork");
    if (voice == TRACED && WIFSIGNALED(status))
        printf("  ! %s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

/* Not clock_gettime, which is the model's. */
static time_t seconds_now(void)
{
    struct timeval now;

    gettimeofday(&now, NULL);
    return now.tv_sec;
}

/* Takes out those steps, and all after the failing one, if the sequence fails without them. */
static bool take_out(struct sequence *sequence, uint32_t first, uint32_t count)
{
    static struct sequence shorter;

    shorter = *sequence;
    shorter.count -= count;
    memcpy(shorter.steps + first, sequence->steps + first + count,
           (shorter.count - first) * sizeof(struct step));
    *steps_begun = 0;
    if (passes(&shorter, SILENT))
        return false;
    *sequence = shorter;
    sequence->count = *steps_begun;
    return true;
}

static void shrink(struct sequence *sequence)
{
    const time_t deadline = seconds_now() + SHRINKING_SECONDS;

    sequence->count = *steps_begun;
    for (uint32_t before = UINT32_MAX; sequence->count < before;) {
        before = sequence->count;
        for (uint32_t run = (before + 1) / 2; run > 0; run /= 2) {
            for (uint32_t first = 0; first + run <= sequence->count && seconds_now() < deadline;) {
                if (!take_out(sequence, first, run))
                    first += run;
            }
        }
    }
}

static bool read_number(const char *digits, uint64_t *number)
{
    const size_t length = strspn(digits, "0123456789");

    *number = strtoull(digits, NULL, 10);
    return length > 0 && length < 20 && digits[length] == '\0';
}

int main(int argc, char **argv)
{
    static struct sequence sequence;
    const bool traced = argc == 3 && strcmp(argv[1], "--trace") == 0;
    uint64_t first = 0;
    uint64_t count = 1;
    uint64_t steps = 0;

    if (argc < 2 || argc > 3 || !read_number(argv[1 + traced], &first) ||
        (argc == 3 && !traced && !read_number(argv[2], &count))) {
        fputs(usage, stderr);
        return 2;
    }
    /* The model knows no delay. */
    unsetenv("RTM_NOTIFY_DELAY_MS");
    steps_begun =
        mmap(NULL, sizeof *steps_begun, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (steps_begun == MAP_FAILED)
        give_up("mmap");

    for (uint64_t passed = 0; passed < count; passed++) {
        sequence_draw(&sequence, first + passed);
        steps += sequence.count;
        if (passes(&sequence, traced ? TRACED : SILENT))
            continue;
        printf("seed %" PRIu64 " fails at step %u; to replay it: %s %" PRIu64 "\n", sequence.seed,
               *steps_begun, argv[0], sequence.seed);
        if (!traced) {
            shrink(&sequence);
            printf("shrunk to %u steps:\n", sequence.count);
            passes(&sequence, TRACED);
        }
        printf("%" PRIu64 " passed, 1 failed\n", passed);
        return EXIT_FAILURE;
    }
    printf("%" PRIu64 " steps, from seed %" PRIu64 " on\n", steps, first);
    printf("%" PRIu64 " passed, 0 failed\n", count);
    return EXIT_SUCCESS;
}
