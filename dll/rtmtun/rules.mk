# rtmtun.dll, which programs load as wintun.dll, and rtmtun.exe, which tidies up after them.

RTMTUN = $(filter-out %/sweeper.c,$(wildcard dll/rtmtun/*.c)) $(TUNNEL_CLIENT)

# Wine prefers a DLL in WINEDLLPATH to a program's own only if it has this mark after its DOS header.
define rtmtun_rules
$(BUILD)/$(1)/rtmtun.dll: $(call objects,$(1),$(RTMTUN)) def/rtmtun.def
	$$(call step,LINK) $$(CC_$(1)) -shared $$(LANGUAGE) $$(SHIPPED) $$(CFLAGS) $$(WINDOWS_LINK) \
	    -Wl,--enable-stdcall-fixup -o $$@ $$(INPUTS) -lsynchronization -lntdll
	$$(Q)printf 'Wine builtin DLL' | dd of=$$@ bs=32 seek=2 conv=sync,notrunc status=none

$(BUILD)/$(1)/rtmtun.exe: $(call objects,$(1),dll/rtmtun/sweeper.c dll/rtmtun/keys.c $(call lib,tunnel/registry))
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS)
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmtun_rules,$(arch))))

PRODUCTS += $(call on_both,rtmtun.dll rtmtun.exe)
