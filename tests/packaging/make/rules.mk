ALL_SUITES  += make
SOAK_SUITES += make
NEEDS_make   = $(PRODUCTS) $(BUILD)/i686/service.exe
