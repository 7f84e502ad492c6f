# What route.exe and netsh.exe share. The keeper links only the part that reads the stored routes.
STORED_ROUTES = $(addprefix tools/ip-common/,ip_helper.c links.c routes.c stored.c) \
    $(call lib,base/array net/prefix net/prefix_text text/text text/wide)
IP_COMMON = $(STORED_ROUTES) tools/common/command_line.c tools/common/output.c

# The parsers of the two commands, which rtmsh links too.
ROUTE_SYNTAX = tools/ip-common/route_syntax.c
NETSH_SYNTAX = $(wildcard tools/ip-common/netsh_*.c)
IP_SYNTAX    = $(ROUTE_SYNTAX) $(NETSH_SYNTAX)

# $(call ip_program_rules,ARCH,NAME,SOURCES)
define ip_program_rules
$(BUILD)/$(1)/$(2).exe: $(call objects,$(1),$(wildcard tools/$(2)/*.c) $(IP_COMMON) $(3))
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -o $$@ $$(INPUTS) -liphlpapi -lws2_32
endef
