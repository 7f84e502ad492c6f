ALL_SUITES  += compat
NEEDS_compat = $(call on_both,rtm.dll librtm.a rtutils.dll librtutils.a mprapi.dll libmprapi.a) $(BUILD)/native/librtm.a
NEEDS_compat += $(call on_both,iphlpapi.dll)
