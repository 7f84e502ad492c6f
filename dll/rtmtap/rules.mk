# rtmtap.sys, the driver of TAP adapters.

RTMTAP = $(wildcard dll/rtmtap/*.c) $(TUNNEL_CLIENT)

ENTRY_x86_64 = DriverEntry
ENTRY_i686   = _DriverEntry@8

# ntoskrnl.exe comes last, since it also has some of the C library's names.
define rtmtap_rules
$(BUILD)/$(1)/rtmtap.sys: $(call objects,$(1),$(RTMTAP))
	$$(call step,LINK) $$(CC_$(1)) -shared $$(LANGUAGE) $$(SHIPPED) $$(CFLAGS) $$(WINDOWS_LINK) \
	    -Wl,--subsystem,native,--entry,$(ENTRY_$(1)),--exclude-all-symbols -o $$@ $$(INPUTS) \
	    -lsynchronization -lmingwex -lmsvcrt -lkernel32 -lntdll -lntoskrnl
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmtap_rules,$(arch))))

PRODUCTS += $(call on_both,rtmtap.sys)
