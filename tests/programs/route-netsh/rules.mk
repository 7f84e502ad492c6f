$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/bare-launch.exe: $(call objects,$(arch),tests/programs/route-netsh/win32/bare_launch.c)))

$(BUILD)/fuzz/route_commands: $(call objects,fuzz,$(IP_SYNTAX) $(call lib,net/prefix net/prefix_text text/text))

ALL_SUITES        += route-netsh
NEEDS_route-netsh  = $(call on_both,route.exe netsh.exe iphlpapi.dll bare-launch.exe rtm.dll rtmhost.exe rtutils.dll mprapi.dll) \
                     $(BUILD)/native/rtm-run
