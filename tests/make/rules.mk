SOAK_SUITES += make
