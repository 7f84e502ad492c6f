ALL_SUITES  += make
SOAK_SUITES += make
NEEDS_make   = $(PRODUCTS) $(MSVC_FILES) $(BUILD)/i686/service.exe
