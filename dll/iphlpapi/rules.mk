# iphlpapi.dll, which stands in for Wine's. Programs link with MinGW's own import library.

IPHLPAPI = $(wildcard dll/iphlpapi/*/*.c) $(RUN_CLIENT) $(call lib,wire/table tunnel/registry)

# The linker finds each x86 export's @N by itself. --kill-at would cut short the _Pf...@N names.
define iphlpapi_rules
$(BUILD)/$(1)/iphlpapi.dll: $(call objects,$(1),$(IPHLPAPI)) def/iphlpapi.def
	$$(call step,LINK) $$(CC_$(1)) -shared $$(LANGUAGE) $$(SHIPPED) $$(CFLAGS) $$(WINDOWS_LINK) \
	    -Wl,--enable-stdcall-fixup -o $$@ $$(INPUTS) -lsynchronization -lntdll
endef
$(foreach arch,$(ARCHS),$(eval $(call iphlpapi_rules,$(arch))))

PRODUCTS += $(call on_both,iphlpapi.dll)
