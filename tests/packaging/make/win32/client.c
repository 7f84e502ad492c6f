/*
 * A user's program: it joins a table, says so, echoes its arguments and its input, and exits with
 * the number of its arguments.
 */
#include <windows.h>

#include <rtmv2.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    RTM_ENTITY_INFO info = {.AddressFamily = AF_INET};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    if (RtmRegisterEntity(&info, NULL, NULL, FALSE, &profile, &entity) == NO_ERROR &&
        RtmDeregisterEntity(entity) == NO_ERROR)
        printf("%u-bit client registered\n", (unsigned)(8 * sizeof entity));
    for (int i = 1; i < argc; i++)
        printf("<%s>\n", argv[i]);
    for (int byte = getchar(); byte != EOF; byte = getchar())
        putchar(byte);
    return argc - 1;
}
