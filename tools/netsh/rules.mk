NETSH_SHARED = $(NETSH_SYNTAX) tools/common/input.c $(wildcard $(call lib,base/array router/* text/line_reader))

$(foreach arch,$(ARCHS),$(eval $(call ip_program_rules,$(arch),netsh,$(NETSH_SHARED))))

PRODUCTS += $(call on_both,netsh.exe)
