# rtmsh links the parser too.
ROUTE_SYNTAX = tools/route/syntax.c
