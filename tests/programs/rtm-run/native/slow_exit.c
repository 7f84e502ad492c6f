/*
 * Preloaded into Wine, it makes the 64-bit process that SLOW_TO_EXIT names hang in exit(). By then
 * the process has taken leave of Wine's server, which kills it as it would on a busy machine.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

__attribute__((destructor)) static void linger(void)
{
    const char *slow = getenv("SLOW_TO_EXIT");
    char name[16] = "";

    prctl(PR_GET_NAME, name);
    while (slow && strcmp(name, slow) == 0)
        pause();
}
