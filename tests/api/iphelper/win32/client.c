/*
 * iph-client.exe NAME: a puppet that makes calls of IP Helper. What it hears goes to standard
 * output.
 */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>

ADDRESS_FAMILY family_of(const char *word)
{
    if (!*word)
        return AF_UNSPEC;
    return *word == '4' ? AF_INET : AF_INET6;
}

int main(int count, char **arguments)
{
    static const struct verb *const tables[] = {route_verbs, machine_verbs, copy_verbs,
                                                link_verbs,  listing_verbs, NULL};

    if (count == 2) {
        obey_commands(arguments[1], tables);
        perror(arguments[1]);
    }
    return EXIT_FAILURE;
}
