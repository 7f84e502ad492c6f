ALL_SUITES  += make
SOAK_SUITES += make
NEEDS_make   = $(PRODUCTS)
