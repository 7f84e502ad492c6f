# What route.exe and netsh.exe share. The keeper links only the part that reads the stored routes.
STORED_ROUTES = $(addprefix tools/ip-common/,links.c reasons.c routes.c stored.c) \
    $(addprefix tools/common/,prefix.c prefix_text.c text.c wide.c)
IP_COMMON = $(wildcard tools/ip-common/*.c) $(STORED_ROUTES) tools/common/output.c

# $(call ip_program_rules,ARCH,NAME,SOURCES)
define ip_program_rules
$(BUILD)/$(1)/$(2).exe: $(call objects,$(1),$(wildcard tools/$(2)/*.c) $(IP_COMMON) $(3))
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -o $$@ $$(INPUTS) -liphlpapi -lws2_32
endef
