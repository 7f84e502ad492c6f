$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/bare-launch.exe: $(call objects,$(arch),tests/programs/route-netsh/win32/bare_launch.c)))

$(BUILD)/fuzz/route_commands: $(call objects,fuzz,$(ROUTE_SYNTAX) $(NETSH_SYNTAX) $(addprefix tools/common/,prefix.c prefix_text.c text.c))

ALL_SUITES        += route-netsh
NEEDS_route-netsh  = $(call on_both,route.exe netsh.exe iphlpapi.dll bare-launch.exe rtm.dll rtmhost.exe rtutils.dll mprapi.dll) \
                     $(BUILD)/native/rtm-run
