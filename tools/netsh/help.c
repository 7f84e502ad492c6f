/* Help names every command that there is in a context, and in those below it. */
#include "commands.h"
#include "ip-common/program.h"

static const char *const general[] = {
    "netsh [-c CONTEXT] [COMMAND | -f FILE]",
    "",
    "Words can be shortened. Tags can be left out, if the values come in the order shown.",
    "",
    "In every context:",
    "  exec FILE, pushd [CONTEXT], popd, .., help, exit",
    NULL,
};

static const char *const interface_commands[] = {
    "In 'interface ipv4' and 'interface ipv6':",
    "  add|set route prefix=ADDRESS/LENGTH interface=NAME|INDEX [nexthop=ADDRESS]",
    "      [siteprefixlength=N] [metric=N] [publish=no|age|yes] [validlifetime=SECONDS|infinite]",
    "      [preferredlifetime=SECONDS|infinite] [store=active|persistent]",
    "  delete route prefix= interface= [nexthop=] [store=]",
    "  set interface interface= [forwarding=enabled|disabled] [mtu=N] [metric=N|automatic]",
    "  set subinterface interface= mtu=N",
    "  show route [level=normal] [store=]",
    "  show interfaces",
    NULL,
};

static const char *const routing_commands[] = {
    "In 'routing ip', for rtmhost:",
    "  add|set persistentroute dest=ADDRESS mask=MASK name=INTERFACE [nhop=ADDRESS]",
    "      [proto=static|nondod] [preference=N] [metric=N] [view=both]",
    "  add|set rtmroute dest= mask= name= [nhop=] [preference=] [metric=] [view=]",
    "  delete persistentroute|rtmroute dest= mask= name= [nhop=]",
    "  add|set preferenceforprotocol proto=NAME|ID preflevel=N",
    "  delete preferenceforprotocol proto=",
    "  show persistentroutes [name=]",
    "  show rtmroutes|rtmdestinations|preferenceforprotocol",
    NULL,
};

static void print_section(const char *const lines[])
{
    for (; *lines; lines++)
        print_line("%s", *lines);
    print_empty_line();
}

void print_help(enum netsh_context context)
{
    print_section(general);
    if (context != NETSH_ROUTING && context != NETSH_ROUTING_IP)
        print_section(interface_commands);
    if (context != NETSH_INTERFACE && context != NETSH_IPV4 && context != NETSH_IPV6)
        print_section(routing_commands);
}
