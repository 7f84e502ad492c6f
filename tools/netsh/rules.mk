# rtmsh links the parser too.
NETSH_SYNTAX = tools/netsh/syntax.c tools/netsh/options.c

NETSH_SHARED = dll/mprapi/block.c tools/common/input.c tools/common/line_reader.c

$(foreach arch,$(ARCHS),$(eval $(call ip_program_rules,$(arch),netsh,$(NETSH_SHARED))))

PRODUCTS += $(call on_both,netsh.exe)
