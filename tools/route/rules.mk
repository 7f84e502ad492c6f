# rtmsh links the parser too.
ROUTE_SYNTAX = tools/route/syntax.c

$(foreach arch,$(ARCHS),$(eval $(call ip_program_rules,$(arch),route)))

PRODUCTS += $(call on_both,route.exe)
