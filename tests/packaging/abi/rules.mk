ALL_SUITES += abi
NEEDS_abi   = $(call on_both,rtm.dll librtm.a librtutils.a libmprapi.a rtmsh.exe) $(BUILD)/native/librtm.a $(ARCHS:%=$(OBJ)/%/system.h.gch)
NEEDS_abi  += $(call on_both,iphlpapi.dll)
