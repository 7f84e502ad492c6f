# iphlpapi.dll, which stands in for Wine's. Programs link with MinGW's own import library.

IPHLPAPI = $(wildcard dll/iphlpapi/*.c) $(patsubst %,dll/os/%.c,sync win32 win32_fifo win32_inspect win32_log) \
    dll/wire/connect.c dll/rtm/debug/channel.c dll/rtm/debug/text.c

# The linker finds each x86 export's @N by itself. --kill-at would cut short the _Pf...@N names.
define iphlpapi_rules
$(BUILD)/$(1)/iphlpapi.dll: $(call objects,$(1),$(IPHLPAPI)) def/iphlpapi.def
	$$(call step,LINK) $$(CC_$(1)) -shared $$(LANGUAGE) $$(SHIPPED) $$(CFLAGS) $$(WINDOWS_LINK) \
	    -Wl,--enable-stdcall-fixup -o $$@ $$(INPUTS) -lsynchronization -lntdll
endef
$(foreach arch,$(ARCHS),$(eval $(call iphlpapi_rules,$(arch))))

PRODUCTS += $(call on_both,iphlpapi.dll)
