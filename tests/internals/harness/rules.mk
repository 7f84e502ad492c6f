ALL_SUITES += harness
