# rtmsh links the parser too.
NETSH_SYNTAX = tools/netsh/syntax.c tools/netsh/options.c
