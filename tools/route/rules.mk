$(foreach arch,$(ARCHS),$(eval $(call ip_program_rules,$(arch),route,$(ROUTE_SYNTAX))))

PRODUCTS += $(call on_both,route.exe)
